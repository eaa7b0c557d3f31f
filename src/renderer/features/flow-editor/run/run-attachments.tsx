import { Paperclip } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { Button, Field, Notice, Popover, TextArea } from '../../../components'
import { AttachedFiles, useFileAttachment } from '../../../components/parts/attached-files'
import { usePartsText } from '../../../components/parts/messages'
import { useMessageDraft } from '../../../state/drafts/message-draft'
import { getAttachmentsKey } from '../../../state/flows/run-input'
import { useRunText } from './messages'

/** Edits the files and the data part that follow the text of a run's input. */
export function RunAttachments({ flowId }: { flowId: string }): ReactNode {
  const t = useRunText()
  const partsText = usePartsText()
  const draftState = useMessageDraft(getAttachmentsKey(flowId))
  const [draft, updateDraft] = draftState
  const [problem, setProblem] = useState<string>()
  const { fileInput, openFileChooser, isReading } = useFileAttachment(draftState, setProblem)
  const partCount = draft.files.length + (draft.data?.trim() ? 1 : 0)
  const trigger = (
    <Button
      variant="ghost"
      className={partCount > 0 ? undefined : 'icon-button'}
      icon={Paperclip}
      title={t('attachments')}
    >
      <span className="sr-only">{t('attachments')} </span>
      {partCount > 0 && partCount}
    </Button>
  )
  return (
    <Popover label={t('attachments')} trigger={trigger}>
      <div className="stack run-attachments">
        {problem && <Notice tone="danger">{problem}</Notice>}
        <AttachedFiles draftState={draftState} />
        {fileInput}
        <Button icon={Paperclip} busy={isReading} onClick={openFileChooser}>
          {partsText('attach')}
        </Button>
        <Field label={partsText('dataPart')} hint={t('attachmentsHint')}>
          <TextArea
            mono
            rows={3}
            placeholder={'{ "key": "value" }'}
            value={draft.data ?? ''}
            onValue={(data) => updateDraft((currentDraft) => ({ ...currentDraft, data: data || undefined }))}
          />
        </Field>
      </div>
    </Popover>
  )
}
