import { useState, type ReactNode } from 'react'
import { createInvalidProblem } from '../../../core/common/problem'
import type { AgentEntry } from '../../../core/host-api/agent-entry'
import { parseHeaderLine } from '../../../core/protocol/header-line'
import type { HeaderList } from '../../../core/protocol/http'
import { isPublicHeader } from '../../../core/trace/masking/credential-names'
import type { OutgoingRequest } from '../../../core/trace/recording/transport'
import { parseJson } from '../../../core/common/json'
import { Field, FormDialog, TextArea } from '../../components'
import { emptyDraft } from '../../components/parts/composer-draft'
import { sendConversationRequest } from '../../state/conversations/conversation-actions'
import { updateConversation } from '../../state/conversations/conversation-store'
import { clearDraft, getDraft, setDraft, type DraftKey } from '../../state/drafts/draft-store'
import { closeDialog } from '../../state/workspace/dialogs'
import { RestoredDraftNotice } from '../../widgets/drafts/restored-draft-notice'
import { useConversationText } from './messages'

interface RequestFields {
  headerText: string
  body: string
}

const toRequestFields = ({ headers, body = '{}' }: OutgoingRequest): RequestFields => ({
  headerText: headers.map((header) => header.join(': ')).join('\n'),
  body: JSON.stringify(parseJson(body), null, 2),
})

/** Any header that is not on the allowlist may hold a credential, which must not be stored in a draft. */
const removePrivateHeaders = (headerText: string): string =>
  headerText
    .split('\n')
    .filter((line) => isPublicHeader(parseHeaderLine(line)?.[0] ?? ''))
    .join('\n')

function parseHeaderText(headerText: string): HeaderList {
  return headerText.split('\n').flatMap((line, index): HeaderList => {
    if (!line.trim()) return []
    const header = parseHeaderLine(line)
    if (header) return [header]
    throw createInvalidProblem(
      `Header line ${index + 1} is not in the form “Name: value”.`,
      `请求头第 ${index + 1} 行不是“名称: 值”的形式。`,
    )
  })
}

/** Edits the headers and the body of `request`, which has not been sent. The body is sent even if it is invalid. */
export function RawRequestDialog({ entry, request }: { entry: AgentEntry; request: OutgoingRequest }): ReactNode {
  const t = useConversationText()
  const draftKey: DraftKey = ['agent', entry.id, 'raw-request']
  const [isRestored] = useState(() => getDraft(draftKey) !== undefined)
  const [fields, setFields] = useState(() => getDraft<RequestFields>(draftKey) ?? toRequestFields(request))

  function updateFields(change: Partial<RequestFields>): void {
    const { headerText, body } = { ...fields, ...change }
    setFields({ headerText, body })
    setDraft(draftKey, { headerText: removePrivateHeaders(headerText), body })
  }

  async function sendRequest(): Promise<void> {
    await sendConversationRequest(entry, { ...request, headers: parseHeaderText(fields.headerText), body: fields.body })
    clearDraft(draftKey)
    // A restored request was built from an earlier message, so the composer's text has not been sent.
    if (!isRestored) updateConversation(entry.id, { draft: emptyDraft })
  }

  return (
    <FormDialog
      size="large"
      title={t('rawRequest')}
      description={t('rawRequestHint')}
      action={t('sendRequest')}
      onSubmit={sendRequest}
      onCancel={() => clearDraft(draftKey)}
      onClose={closeDialog}
    >
      <RestoredDraftNotice draftKey={draftKey} />
      <code>
        <strong>{request.method}</strong> {request.url}
      </code>
      <Field label={t('requestHeaders')}>
        <TextArea mono rows={2} value={fields.headerText} onValue={(headerText) => updateFields({ headerText })} />
      </Field>
      <Field label={t('requestBody')}>
        <TextArea mono rows={8} value={fields.body} onValue={(body) => updateFields({ body })} />
      </Field>
    </FormDialog>
  )
}
