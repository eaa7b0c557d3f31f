import { useEffect, useState, type ReactNode } from 'react'
import { readObject } from '../../../core/common/json-fields'
import { verifyCard, type SignatureCheck } from '../../../core/client/discovery/signature'
import { tryParseJson, type JsonObject } from '../../../core/common/json'
import type { RecordingTransport } from '../../../core/trace/recording/transport'
import { Button, Field, Notice, TextArea } from '../../components'
import { useLocalize } from '../../i18n/i18n'
import { PendingRequest } from '../../widgets/agent/pending-request'
import { useCardText } from './messages'
import { Section } from '../../components/section'

/** Verifies only on a click, because verification can fetch a key from a URL that the card specifies. */
function SignatureVerifier({ transport, json }: { transport: RecordingTransport; json: JsonObject }): ReactNode {
  const t = useCardText()
  const localize = useLocalize()
  const [keyText, setKeyText] = useState('')
  const [results, setResults] = useState<SignatureCheck[]>([])
  const [pendingController, setPendingController] = useState<AbortController>()
  useEffect(() => () => pendingController?.abort(), [pendingController])
  const key = readObject(tryParseJson(keyText.trim()))
  const isKeyInvalid = keyText.trim() !== '' && !key
  async function verifySignatures(): Promise<void> {
    const controller = new AbortController()
    setResults([])
    setPendingController(controller)
    // `verifyCard` rejects only when it is aborted. Every other failure is one of its results.
    setResults(await verifyCard(transport, json, key, controller.signal).catch(() => []))
    setPendingController(undefined)
  }
  return (
    <>
      <Field label={t('key')} hint={t('keyHint')} error={isKeyInvalid ? t('invalidKey') : undefined}>
        <TextArea mono value={keyText} onValue={setKeyText} />
      </Field>
      <Button size="small" busy={!!pendingController} disabled={isKeyInvalid} onClick={verifySignatures}>
        {t('verify')}
      </Button>
      {pendingController && (
        <PendingRequest onCancel={() => pendingController.abort()}>{t('verifying')}</PendingRequest>
      )}
      {results.map(({ valid, text }, index) => (
        <Notice key={index} tone={valid ? 'success' : 'danger'}>
          {localize(text)}
        </Notice>
      ))}
    </>
  )
}

export function SignatureSection({
  signed,
  ...card
}: {
  signed: boolean
  transport: RecordingTransport
  json: JsonObject
}): ReactNode {
  const t = useCardText()
  return (
    <Section title={t('signature')}>
      <p className="muted">{t(signed ? 'signed' : 'unsigned')}</p>
      {signed && <SignatureVerifier {...card} />}
    </Section>
  )
}
