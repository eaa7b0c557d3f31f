import { ArrowUp, Braces, Paperclip, Tags } from 'lucide-react'
import { useState, type DragEvent, type ReactNode } from 'react'
import { getProblemText } from '../../../core/common/problem'
import { isJsonEqual } from '../../../core/common/three-way-merge'
import { IconButton, Notice, TextArea } from '..'
import { localizeText } from '../../i18n/i18n'
import { AttachedFiles, useFileAttachment } from './attached-files'
import {
  convertDraftToMessage,
  emptyDraft,
  hasContent,
  type ComposerDraft,
  type ComposerDraftState,
  type MessageContent,
} from './composer-draft'
import { ComposerMetadata } from './composer-metadata'
import './parts.css'
import { usePartsText } from './messages'

export { emptyDraft }

interface ComposerProps {
  /** If it rejects, the error is displayed and the draft is kept. */
  onSend(message: MessageContent): unknown
  placeholder?: string
  /** Disables sending only. The user can still type. */
  disabled?: boolean
  draftState: ComposerDraftState
  /** More controls, beside Send. */
  children?: ReactNode
}

/** The editor for a message with text, files, a data part and metadata. */
export function Composer({ onSend, placeholder, disabled, draftState, children }: ComposerProps): ReactNode {
  const t = usePartsText()
  const [draft, setDraft] = draftState
  const [problem, setProblem] = useState<string>()
  const [sending, setSending] = useState(false)
  const { fileInput, isReading, openFileChooser, attachFiles } = useFileAttachment(draftState, setProblem)
  const canSend = !disabled && !sending && !isReading && hasContent(draft)

  function updateDraft(change: Partial<ComposerDraft>): void {
    setProblem(undefined)
    setDraft((currentDraft) => ({ ...currentDraft, ...change }))
  }

  function handleDrop(event: DragEvent): void {
    if (!event.dataTransfer.files.length) return
    event.preventDefault()
    // The window's own drop handler would import the file as a trace.
    event.stopPropagation()
    void attachFiles(event.dataTransfer.files)
  }

  async function sendDraft(): Promise<void> {
    if (!canSend) return
    setSending(true)
    setProblem(undefined)
    try {
      await onSend(convertDraftToMessage(draft))
      // Another composer with the same draft, such as one in another window, can have changed it during the send.
      setDraft((currentDraft) => (isJsonEqual(currentDraft, draft) ? emptyDraft : currentDraft))
    } catch (error) {
      setProblem(localizeText(getProblemText(error)))
    }
    setSending(false)
  }

  return (
    <div className="stack">
      {problem && (
        <Notice tone="danger" onDismiss={() => setProblem(undefined)}>
          {problem}
        </Notice>
      )}
      <div className="composer" onDrop={handleDrop}>
        <TextArea
          aria-label={t('message')}
          placeholder={placeholder ?? t('placeholder')}
          readOnly={sending}
          value={draft.text}
          onValue={(text) => updateDraft({ text })}
          onSubmit={sendDraft}
        />
        {draft.data !== undefined && (
          <TextArea
            mono
            // A restored data part must not take the focus.
            autoFocus={draft.data === ''}
            rows={2}
            aria-label={t('dataPart')}
            placeholder={'{ "key": "value" }'}
            readOnly={sending}
            value={draft.data}
            onValue={(data) => updateDraft({ data })}
          />
        )}
        <AttachedFiles draftState={draftState} />
        {draft.metadata !== undefined && <ComposerMetadata draft={draft} readOnly={sending} onChange={updateDraft} />}
        <div className="row composer-bar">
          {fileInput}
          <IconButton size="small" icon={Paperclip} label={t('attach')} onClick={openFileChooser} />
          <IconButton
            size="small"
            icon={Braces}
            label={t('addData')}
            aria-pressed={draft.data !== undefined}
            onClick={() => updateDraft({ data: draft.data === undefined ? '' : undefined })}
          />
          <IconButton
            size="small"
            icon={Tags}
            label={t('addMetadata')}
            aria-pressed={draft.metadata !== undefined}
            onClick={() =>
              updateDraft({
                metadata: draft.metadata === undefined ? '' : undefined,
                textMetadata: undefined,
                dataMetadata: undefined,
                fileMetadata: undefined,
              })
            }
          />
          <div className="row grow">{children}</div>
          <IconButton
            size="small"
            variant="primary"
            icon={ArrowUp}
            label={t('send')}
            busy={sending || isReading}
            disabled={!canSend}
            onClick={sendDraft}
          />
        </div>
      </div>
    </div>
  )
}
