import type { ReactNode } from 'react'
import type { SecurityScheme } from '../../../core/protocol/card/security'
import type { AgentEntry } from '../../../core/host-api/agent-entry'
import { Button, Disclosure, Field, Select, TextArea, TextInput, showErrorToast } from '../../components'
import { callHost } from '../../host-client/host'
import { CertificateFields } from './certificate-fields'
import {
  listDraftsForScheme,
  methodFields,
  toSchemeFieldName,
  type CredentialDraft,
  type CredentialFieldName,
} from './credential-draft'
import { useConnectText } from './messages'

const secretFields: CredentialFieldName[] = ['key', 'token', 'password', 'clientSecret']
const methods = Object.keys(methodFields) as (keyof typeof methodFields)[]

interface CredentialFieldsProps {
  draft: CredentialDraft
  onDraft(draft: CredentialDraft): void
  schemes?: SecurityScheme[]
  agent?: AgentEntry
}

function CardSchemes({ draft, onDraft, schemes = [] }: CredentialFieldsProps): ReactNode {
  const t = useConnectText()
  const schemeDrafts = schemes.flatMap((scheme) =>
    listDraftsForScheme(scheme).map((prefill) => ({ id: scheme.id, prefill })),
  )
  // Several schemes can lead to the same sign-in dialog.
  const distinctDrafts = new Map(schemeDrafts.map((entry) => [JSON.stringify(entry.prefill), entry]))
  const unsupportedSchemeIds = schemes
    .map(({ id }) => id)
    .filter((id) => !schemeDrafts.some((entry) => entry.id === id))
  return (
    <>
      {schemeDrafts.length > 0 && (
        <div className="row wrap">
          <span className="field-hint">{t('cardSchemes')}</span>
          {Array.from(
            distinctDrafts,
            ([key, { id, prefill }]) =>
              prefill.method && (
                <Button key={key} size="small" title={id} onClick={() => onDraft({ ...draft, ...prefill })}>
                  {t(prefill.method)} {prefill.keyName}
                </Button>
              ),
          )}
        </div>
      )}
      {unsupportedSchemeIds.length > 0 && (
        <p className="field-hint">{t('unsupportedSchemes', { schemes: unsupportedSchemeIds.join(', ') })}</p>
      )}
    </>
  )
}

function GrantedOrigins({ agent: { id, url, credential } }: { agent: AgentEntry }): ReactNode {
  const t = useConnectText()
  const grantedOrigins = credential?.origins.filter((origin) => origin !== URL.parse(url)?.origin) ?? []
  return grantedOrigins.map((origin) => (
    <div key={origin} className="row">
      <code className="grow truncate">{origin}</code>
      <Button
        size="small"
        aria-label={`${t('withdraw')} ${origin}`}
        onClick={() => callHost('agents.withdrawOrigin', { id, origin }).catch(showErrorToast)}
      >
        {t('withdraw')}
      </Button>
    </div>
  ))
}

/** The fields of the selected method. With `keep`, they edit the saved credential, whose secrets are not displayed. */
function SchemeInputs({ draft, onDraft, agent }: CredentialFieldsProps): ReactNode {
  const t = useConnectText()
  const saved = draft.method === 'keep' ? agent?.credential : undefined
  const method = saved?.type ?? draft.method
  if (method === 'none' || method === 'keep') return null

  const getSavedText = (field: string): string | undefined => saved?.publicFields[toSchemeFieldName(field)]
  function getText(field: CredentialFieldName | 'in'): string {
    return (saved ? (draft.editedFields[field] ?? getSavedText(field)) : draft[field]) ?? ''
  }
  function setText(field: CredentialFieldName | 'in', text: string): void {
    if (saved) onDraft({ ...draft, editedFields: { ...draft.editedFields, [field]: text } })
    else onDraft({ ...draft, [field]: text })
  }
  const locationOptions = (['header', 'query', 'cookie'] as const).map((value) => ({ value, label: t(value) }))
  return (
    <>
      {method === 'api-key' && (
        <Field label={t('in')}>
          <Select value={getText('in')} options={locationOptions} onValue={(location) => setText('in', location)} />
        </Field>
      )}
      {methodFields[method].map((field) => (
        <Field key={field} label={t(field)} hint={field === 'tokenUrl' && t('tokenUrlHint')}>
          <TextInput
            {...(secretFields.includes(field) && { type: 'password', autoComplete: 'new-password' })}
            value={getText(field)}
            placeholder={saved && getSavedText(field) === undefined ? t('secretSaved') : undefined}
            onValue={(text) => setText(field, text)}
          />
        </Field>
      ))}
    </>
  )
}

/** A client certificate is the whole credential, or an addition to another method. */
function CertificateSection({ draft, onDraft }: CredentialFieldsProps): ReactNode {
  const t = useConnectText()
  const fields = (
    <CertificateFields
      certificate={draft.certificate}
      onCertificate={(certificate) => onDraft({ ...draft, certificate })}
    />
  )
  if (draft.method === 'certificate') return fields
  return (
    <Disclosure title={t('certificate')} note={draft.certificate.certificateFile?.name}>
      {fields}
    </Disclosure>
  )
}

/** `children` are displayed directly below the secret's field, before the optional fields. */
export function CredentialFields({ children, ...props }: CredentialFieldsProps & { children?: ReactNode }): ReactNode {
  const { draft, onDraft, agent } = props
  const saved = agent?.credential
  const t = useConnectText()
  const { method } = draft
  const isEditable = method !== 'none' && method !== 'keep'
  // A hosted agent has no provider, and serves no TLS.
  const isHosted = !!agent && agent.kind !== 'remote'
  const availableMethods = methods.filter((name) => !isHosted || (name !== 'sign-in' && name !== 'certificate'))
  function getMethodHint(): string | undefined {
    if (method === 'sign-in') return t('signInHint')
    if (method !== 'keep' || !saved) return undefined
    const hasExtraCertificate = saved.hasCertificate && saved.type !== 'certificate'
    return t(hasExtraCertificate ? 'sentWithCertificateTo' : 'sentTo', { origins: saved.origins.join(', ') })
  }
  const options = [
    ...(saved ? [{ value: 'keep' as const, label: t('keep', { type: t(saved.type) }) }] : []),
    ...(['none', ...availableMethods] as const).map((value) => ({ value, label: t(value) })),
  ]
  return (
    <>
      <CardSchemes {...props} />
      <div className="credential-fields">
        <Field label={t('method')} hint={getMethodHint()}>
          <Select value={method} options={options} onValue={(next) => onDraft({ ...draft, method: next })} />
        </Field>
        <SchemeInputs {...props} />
      </div>
      {children}
      {method === 'keep' && agent && <GrantedOrigins agent={agent} />}
      {isEditable && !isHosted && <CertificateSection {...props} />}
      {isEditable && (
        <Field label={t(method === 'headers' ? 'headers' : 'extraHeaders')} hint={t('headersHint')}>
          <TextArea mono value={draft.headers ?? ''} onValue={(headers) => onDraft({ ...draft, headers })} />
        </Field>
      )}
    </>
  )
}
