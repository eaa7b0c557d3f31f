import { Pencil } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { replaceRequestBody } from '../../../../core/trace/format/edited-body'
import { declareUtf8, getRequestBody, getResendHeaders, isBinaryChunk } from '../../../../core/trace/format/body'
import type { RequestRecord } from '../../../../core/trace/format/record'
import { parseHeaderLine } from '../../../../core/protocol/header-line'
import type { HeaderList } from '../../../../core/protocol/http'
import type { Trace } from '../../../../core/trace/trace'
import { insertEnteredValues } from '../../../../core/trace/masking/request-placeholders'
import type { OutgoingRequest, RecordingTransport } from '../../../../core/trace/recording/transport'
import { Button, Dialog, Field, TextArea, TextInput, showErrorToast, IconButton } from '../../../components'
import { createTrace, releaseTrace } from '../../../host-client/trace-cache'
import { checkConnection } from '../../../host-client/check-connection'
import { clearDraft, type DraftKey } from '../../../state/drafts/draft-store'
import { RestoredDraftNotice } from '../../../widgets/drafts/restored-draft-notice'
import { seekTo } from '../../../state/replay/player'
import { setSelection, showTrace, getActiveTrace, getActiveView } from '../../../state/workspace/active-view'
import { useLogText } from '../common/messages'
import { useHostStore } from '../../../host-client/host'
import { isCookieUse, listMissingValues, MaskedValueFields } from './masked-value-fields'
import { formatRawText } from './raw-text'
import { formatJsonBody, useResendFields } from '../../../state/drafts/resend-draft'
import { useResendText } from './resend-messages'

const BINARY_PREVIEW_BYTES = 64

/** Sends the body of `edited` in the encoding of `recorded`. If that cannot be done, it is sent and declared as UTF-8. */
function applyRecordedEncoding(edited: OutgoingRequest, recorded: RequestRecord): OutgoingRequest {
  const { base64, charset } = replaceRequestBody(recorded, edited.body)
  const headers = recorded.charset && !charset ? declareUtf8(edited.headers) : edited.headers
  return { ...edited, headers, base64, charset }
}

/** Records resent requests. A request resent from its trace is appended to it; any other starts a new trace. */
let resendTransport: RecordingTransport | undefined

async function resendRequest(source: Trace, request: OutgoingRequest): Promise<void> {
  if (resendTransport?.trace !== source) {
    if (resendTransport) releaseTrace(resendTransport.trace)
    resendTransport = createTrace('resend', source.header.title)
  }
  const transport = resendTransport
  const { trace } = transport
  const id = transport.open(request)
  showTrace(trace)
  seekTo(getActiveView(), Infinity)
  await trace.waitUntil(() => trace.getExchange(id))
  if (getActiveTrace() === trace) setSelection({ kind: 'record', seq: trace.getExchange(id)!.seq })
}

interface ResendDialogProps {
  trace: Trace
  request: RequestRecord
  onClose(): void
}

function ResendDialog({ trace, request, onClose }: ResendDialogProps): ReactNode {
  const t = useLogText()
  const resendText = useResendText()
  const [recordedFields] = useState(() => ({
    method: request.method,
    url: request.url,
    headerText: getResendHeaders(request)
      .map((header) => header.join(': '))
      .join('\n'),
    body: formatJsonBody(request.body ?? ''),
  }))
  const draftKey: DraftKey = ['trace', trace.header.id, 'resend', request.id]
  const [{ method, url, headerText, body }, updateFields] = useResendFields(draftKey, recordedFields)
  const [enteredValues, setEnteredValues] = useState<Record<string, string>>({})
  const agents = useHostStore((host) => host.agents)

  const recordedBody = getRequestBody(request)
  const isBinary = isBinaryChunk(recordedBody)
  const invalidLineNumber = headerText.split('\n').findIndex((line) => line.trim() && !parseHeaderLine(line)) + 1
  const parsedUrl = URL.parse(url.trim())
  const errors = {
    method: /^[a-z]+$/i.test(method.trim()) ? undefined : t('badMethod'),
    url: /^https?:$/.test(parsedUrl?.protocol ?? '') ? undefined : t('badUrl'),
    headers: invalidLineNumber ? t('badHeader', { line: invalidLineNumber }) : undefined,
  }
  const editedRequest: OutgoingRequest = {
    protocol: request.protocol,
    to: parsedUrl && parsedUrl.origin !== URL.parse(request.url)?.origin ? parsedUrl.host : request.to,
    method: method.trim().toUpperCase(),
    url: url.trim(),
    headers: headerText.split('\n').flatMap((line): HeaderList => {
      const header = parseHeaderLine(line)
      return header ? [header] : []
    }),
    body: (body === recordedFields.body ? request.body : body) || undefined,
  }
  const missingValues = listMissingValues(
    editedRequest,
    agents.find(({ id }) => id === editedRequest.to),
  )
  const invalid =
    Object.values(errors).some(Boolean) ||
    missingValues.some((use) => !isCookieUse(use) && !enteredValues[use.placeholder])

  function discardDraft(): void {
    clearDraft(draftKey)
    onClose()
  }

  function handleSubmit(): void {
    if (invalid || !checkConnection()) return
    const resend = {
      enteredValues: missingValues.map(({ name, placeholder }) => ({
        name,
        value: enteredValues[placeholder] ?? '',
        isUncertain: true,
      })),
    }
    const completedRequest = applyRecordedEncoding(insertEnteredValues(editedRequest, enteredValues), request)
    resendRequest(trace, { ...completedRequest, resend }).catch(showErrorToast)
    discardDraft()
  }

  const footer = (
    <>
      <Button onClick={discardDraft}>{t('cancel')}</Button>
      <Button variant="primary" type="submit" disabled={invalid}>
        {t('send')}
      </Button>
    </>
  )
  return (
    <Dialog
      size="large"
      title={t('resend')}
      description={resendText('hint')}
      {...{ onClose, footer }}
      onSubmit={handleSubmit}
    >
      <RestoredDraftNotice draftKey={draftKey} />
      <div className="resend-address">
        <Field label={t('method')} error={errors.method}>
          <TextInput mono value={method} onValue={(value) => updateFields({ method: value })} />
        </Field>
        <Field label={t('url')} error={errors.url}>
          <TextInput mono value={url} onValue={(value) => updateFields({ url: value })} />
        </Field>
      </div>
      <Field label={t('requestHeaders')} hint={t('headersHint')} error={errors.headers}>
        <TextArea mono rows={3} value={headerText} onValue={(value) => updateFields({ headerText: value })} />
      </Field>
      <MaskedValueFields uses={missingValues} values={enteredValues} onChange={setEnteredValues} />
      <Field label={t('body')} hint={isBinary ? resendText('binaryBodyHint') : undefined}>
        <TextArea
          mono
          rows={5}
          readOnly={isBinary}
          value={isBinary ? formatRawText([recordedBody], BINARY_PREVIEW_BYTES).text : body}
          onValue={(value) => updateFields({ body: value })}
        />
      </Field>
    </Dialog>
  )
}

export function ResendButton({ trace, request }: Omit<ResendDialogProps, 'onClose'>): ReactNode {
  const t = useLogText()
  const connected = useHostStore((host) => host.connected)
  const [isOpen, setOpen] = useState(false)
  return (
    <>
      {connected && <IconButton size="small" icon={Pencil} label={t('resend')} onClick={() => setOpen(true)} />}
      {isOpen && <ResendDialog trace={trace} request={request} onClose={() => setOpen(false)} />}
    </>
  )
}
