import { useState, type ReactNode } from 'react'
import type { CustomAgent } from '../../../core/host-api/custom-agent'
import { FormDialog, saveFile, showToast, Switch } from '../../components'
import { callHost } from '../../host-client/host'
import { closeDialog, openDialog } from '../../state/workspace/dialogs'
import { useAgentTransferText } from './transfer-messages'

function ExportAgentDialog({ id, custom }: { id: string; custom: CustomAgent }): ReactNode {
  const t = useAgentTransferText()
  const [includesFiles, setIncludesFiles] = useState(false)
  const [keepContent, setKeepContent] = useState(false)
  const hasFiles = !!custom.tables?.length || !!custom.notesDirectory
  async function exportAgent(): Promise<void> {
    const { text, maskedCount } = await callHost('customAgents.export', { id, includesFiles, keepContent })
    // An id has only the ASCII letters of the name, so that of a Chinese name is random.
    const fileStem = /^\p{ASCII}*$/u.test(custom.name) ? id : custom.name
    saveFile(`${fileStem}.json`, text, 'application/json')
    if (maskedCount > 0) showToast(() => useAgentTransferText.translate('masked', { count: maskedCount }))
  }
  return (
    <FormDialog
      title={t('exportTitle', { name: custom.name })}
      description={t('exportDescription')}
      action={t('export')}
      onSubmit={exportAgent}
      onClose={closeDialog}
    >
      {hasFiles && (
        <Switch
          label={t('includeFiles')}
          hint={t('includeFilesHint')}
          checked={includesFiles}
          onValue={setIncludesFiles}
        />
      )}
      <Switch label={t('keepContent')} hint={t('keepContentHint')} checked={keepContent} onValue={setKeepContent} />
    </FormDialog>
  )
}

export const openExportAgentDialog = (id: string, custom: CustomAgent): void =>
  openDialog(<ExportAgentDialog id={id} custom={custom} />)
