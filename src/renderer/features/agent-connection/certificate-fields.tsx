import { FileKey, X } from 'lucide-react'
import { useRef, useState, type ReactNode } from 'react'
import { MAX_CERTIFICATE_FILE_BYTES } from '../../../core/host-api/client-certificate'
import { encodeBase64 } from '../../../core/common/bytes'
import { Button, Field, IconButton, TextInput, showErrorToast } from '../../components'
import type { CertificateDraft, ChosenFile } from './credential-draft'
import { useConnectText } from './messages'

interface FileFieldProps {
  label: string
  hint: string
  file?: ChosenFile
  onFile(file: ChosenFile | undefined): void
}

function FileField({ label, hint, file, onFile }: FileFieldProps): ReactNode {
  const t = useConnectText()
  const inputRef = useRef<HTMLInputElement>(null)
  const [error, setError] = useState<string>()
  async function readFile(input: HTMLInputElement): Promise<void> {
    const [chosenFile] = input.files ?? []
    // Otherwise choosing the same file again would cause no change event.
    input.value = ''
    if (!chosenFile) return
    const isTooLarge = chosenFile.size > MAX_CERTIFICATE_FILE_BYTES
    setError(isTooLarge ? t('certificateTooLarge', { name: chosenFile.name }) : undefined)
    if (!isTooLarge) onFile({ name: chosenFile.name, base64: encodeBase64(await chosenFile.bytes()) })
  }
  return (
    <Field label={label} hint={hint} error={error}>
      <div className="certificate-file row" role="group" aria-label={label}>
        <input ref={inputRef} type="file" hidden onChange={(event) => readFile(event.target).catch(showErrorToast)} />
        <Button icon={FileKey} onClick={() => inputRef.current?.click()}>
          <span className="truncate">{file?.name ?? t('chooseFile')}</span>
        </Button>
        {file && <IconButton icon={X} label={t('removeFile')} onClick={() => onFile(undefined)} />}
      </div>
    </Field>
  )
}

interface CertificateFieldsProps {
  certificate: CertificateDraft
  onCertificate(certificate: CertificateDraft): void
}

export function CertificateFields({ certificate, onCertificate }: CertificateFieldsProps): ReactNode {
  const t = useConnectText()
  return (
    <div className="credential-fields certificate-fields">
      {(['certificateFile', 'keyFile'] as const).map((field) => (
        <FileField
          key={field}
          label={t(field)}
          hint={t(`${field}Hint`)}
          file={certificate[field]}
          onFile={(file) => onCertificate({ ...certificate, [field]: file })}
        />
      ))}
      <Field label={t('passphrase')}>
        <TextInput
          type="password"
          autoComplete="new-password"
          value={certificate.passphrase ?? ''}
          onValue={(passphrase) => onCertificate({ ...certificate, passphrase })}
        />
      </Field>
    </div>
  )
}
