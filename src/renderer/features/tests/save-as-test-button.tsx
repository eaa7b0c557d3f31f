import { FlaskConical } from 'lucide-react'
import type { ReactNode } from 'react'
import { maskTraceForExport } from '../../../core/export/mask-trace'
import type { Trace } from '../../../core/trace/trace'
import { IconButton, showErrorToast } from '../../components'
import { useHostStore } from '../../host-client/host'
import { getCurrentLanguage } from '../../i18n/i18n'
import { useTraceViewStore } from '../../state/trace-view/trace-view-context'
import { useCommands } from '../../state/workspace/commands'
import { closeDialog, openDialog } from '../../state/workspace/dialogs'
import { getExportMaskOptions, showMaskedCount } from '../../widgets/export-masking/export-masking'
import { PromptDialog } from '../../widgets/prompt-dialog/prompt-dialog'
import { createTestFile } from './file-actions'
import { useTestText } from './messages'
import { openTestEditor } from './test-dialogs'

async function openSaveDialog(source: Trace): Promise<void> {
  const t = useTestText.translate
  const { writeTestFile } = await import('../../../core/testing/generation/write-test-file')
  const { agents, flows } = useHostStore.getState()
  const { trace, maskedCount } = maskTraceForExport(source, getExportMaskOptions())
  const text = writeTestFile(trace, { language: getCurrentLanguage(), agents, flows })
  async function saveTest(name: string): Promise<void> {
    const fileName = await createTestFile(name, text, source.header.id)
    closeDialog()
    showMaskedCount(maskedCount)
    await openTestEditor(fileName)
  }
  openDialog(
    <PromptDialog
      title={t('saveAsTest')}
      description={t('saveAsTestHint')}
      label={t('name')}
      initialValue={trace.header.title}
      action={t('save')}
      onSubmit={saveTest}
    />,
  )
}

/** Saves the trace on screen. It is shown once that trace has a message. */
export function SaveAsTestButton({ commandGroup }: { commandGroup: string }): ReactNode {
  const label = useTestText()('saveAsTest')
  const source = useTraceViewStore(({ trace }) => (trace?.tasks.length || trace?.runRecords.length ? trace : undefined))
  const saveAsTest = (): unknown => source && openSaveDialog(source).catch(showErrorToast)
  useCommands([
    { id: 'save-as-test', title: label, group: commandGroup, icon: FlaskConical, disabled: !source, run: saveAsTest },
  ])
  return source && <IconButton size="small" icon={FlaskConical} label={label} onClick={saveAsTest} />
}
