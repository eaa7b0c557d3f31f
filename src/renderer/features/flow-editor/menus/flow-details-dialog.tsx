import { useState, type ReactNode } from 'react'
import { Button, Dialog, Field, TextArea, TextInput } from '../../../components'
import { useComponentText } from '../../../components/messages'
import { checkConnection } from '../../../host-client/check-connection'
import { clearDraft, useDraft, type DraftKey } from '../../../state/drafts/draft-store'
import { RestoredDraftNotice } from '../../../widgets/drafts/restored-draft-notice'
import { editFlow, useEditorStore } from '../../../state/flows/editor-store'
import { localizeToCurrentLanguage } from '../model/flow-actions'
import { openFlow } from '../../../state/flows/flow-sync'
import { closeDialog, openDialog } from '../../../state/workspace/dialogs'
import { useCanvasText } from '../common/messages'

type FieldName = 'name' | 'description' | 'example'

export function openFlowDetails(id: string): void {
  openFlow(id)
  openDialog(<FlowDetailsDialog />)
}

function FlowDetailsDialog(): ReactNode {
  const t = useCanvasText()
  const getCommonText = useComponentText()
  const [flowId] = useState(useEditorStore.getState().flowId)
  const draftKey: DraftKey = ['flow', flowId, 'details']
  // Only the edited fields are in the draft, because another window may change the others.
  const [editedFields, setEditedFields] = useDraft<Partial<Record<FieldName, string>>>(draftKey, {})
  const savedFlow = localizeToCurrentLanguage(useEditorStore((editor) => editor.flow))
  const fields = {
    name: savedFlow.name,
    description: savedFlow.description ?? '',
    example: savedFlow.example ?? '',
    ...editedFields,
  }
  const [name, description, example] = [fields.name, fields.description, fields.example].map((text) => text.trim())
  function discardDraft(): void {
    clearDraft(draftKey)
    closeDialog()
  }
  function saveDetails(): void {
    if (!name || !checkConnection()) return
    const values = { name, description: description || undefined, example: example || undefined }
    const changes = Object.entries(values).filter(([key]) => key in editedFields)
    editFlow((flow) => ({ ...localizeToCurrentLanguage(flow), ...Object.fromEntries(changes) }))
    discardDraft()
  }
  const bindField = (key: FieldName): { value: string; onValue(value: string): void } => ({
    value: fields[key],
    onValue: (value) => setEditedFields({ ...editedFields, [key]: value }),
  })
  const footer = (
    <>
      <Button onClick={discardDraft}>{getCommonText('cancel')}</Button>
      <Button type="submit" variant="primary" disabled={!name}>
        {t('save')}
      </Button>
    </>
  )
  return (
    <Dialog title={t('details')} size="small" onClose={closeDialog} onSubmit={saveDetails} footer={footer}>
      <div className="stack">
        <RestoredDraftNotice draftKey={draftKey} />
        <Field label={t('name')}>
          <TextInput {...bindField('name')} />
        </Field>
        <Field label={t('description')} hint={t('descriptionHint')}>
          <TextArea rows={2} {...bindField('description')} />
        </Field>
        <Field label={t('example')}>
          <TextArea rows={2} {...bindField('example')} />
        </Field>
      </div>
    </Dialog>
  )
}
