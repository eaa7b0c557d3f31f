import { Download, Send, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { exportFormats } from '../../../core/export/formats'
import type { Trace } from '../../../core/trace/trace'
import { closeDialog, openDialog } from '../../state/workspace/dialogs'
import { getPreference, setPreference } from '../../state/workspace/preferences'
import { Button, IconButton, Menu, saveFile, showToast, showErrorToast } from '../../components'
import { callHost } from '../../host-client/host'
import type { ExportFormatName } from '../../host-client/trace-worker/jobs'
import { useCommands } from '../../state/workspace/commands'
import { useLocalize } from '../../i18n/i18n'
import { showMaskedCount, useExportMaskStore } from '../../widgets/export-masking/export-masking'
import { useExportMaskingText } from '../../widgets/export-masking/messages'
import { PromptDialog } from '../../widgets/prompt-dialog/prompt-dialog'
import { useTraceView, useTraceViewStore } from '../../state/trace-view/trace-view-context'
import { createExportFile, useOtlpOptions } from './export-file'
import { useExportText } from './messages'

async function saveExport(trace: Trace, formatName: ExportFormatName): Promise<void> {
  const result = await createExportFile(trace, formatName)
  if (!result) return
  const { extension, mediaType } = exportFormats[formatName]
  const words = result.title.slice(0, 60).match(/[\p{L}\p{N}]+/gu) ?? ['trace']
  saveFile(`${words.join('-')}.${extension}`, result.file, mediaType)
  showMaskedCount(result.maskedCount)
}

function openCollectorDialog(source: Trace): void {
  const t = useExportText.translate
  async function sendToCollector(url: string): Promise<void> {
    const result = await createExportFile(source, 'otlp')
    if (!result) return
    await callHost('traces.sendOtlp', { url, body: await result.file.text() })
    setPreference('otlpCollector', url)
    closeDialog()
    showToast(() => t('sent'), { tone: 'success' })
    showMaskedCount(result.maskedCount)
  }
  openDialog(
    <PromptDialog
      title={t('otlp')}
      description={t('otlpHint')}
      label={t('collector')}
      initialValue={getPreference('otlpCollector', 'http://localhost:4318/v1/traces')}
      action={t('send')}
      onSubmit={sendToCollector}
    />,
  )
}

/** `commandGroup` is the heading of the export commands in the command palette. */
export function ExportMenu({ commandGroup }: { commandGroup: string }): ReactNode {
  const t = useExportText()
  const { clearCheckedExchanges } = useTraceView()
  const localize = useLocalize()
  const maskingText = useExportMaskingText()
  const keepContent = useExportMaskStore((options) => options.keepContent)
  const { includeMessages } = useOtlpOptions()
  const trace = useTraceViewStore((viewState) => (viewState.length > 0 ? viewState.trace : undefined))
  const checkedCount = useTraceViewStore((viewState) => viewState.checkedExchangeIds.size)
  const fileItems = Object.entries(exportFormats).map(([name, format]) => ({
    label: localize(format.title),
    onSelect: () => trace && saveExport(trace, name as ExportFormatName).catch(showErrorToast),
  }))
  const otlpItem = { label: t('otlp'), icon: Send, onSelect: () => trace && openCollectorDialog(trace) }
  useCommands(
    [
      ...fileItems.map((file) => ({ ...file, icon: Download, label: t('exportAs', { format: file.label }) })),
      otlpItem,
    ].map(({ label, icon, onSelect }, index) => ({
      id: `export-${index}`,
      title: label,
      group: commandGroup,
      icon,
      disabled: !trace,
      run: onSelect,
    })),
  )
  const exportCheckedLabel = t('exportChecked', { count: checkedCount })
  return (
    <Menu
      trigger={
        checkedCount > 0 ? (
          <Button
            size="small"
            variant="primary"
            icon={Download}
            aria-label={exportCheckedLabel}
            title={exportCheckedLabel}
          >
            {checkedCount}
          </Button>
        ) : (
          <IconButton size="small" icon={Download} label={t('export')} disabled={!trace} />
        )
      }
      items={[
        ...fileItems,
        'separator',
        otlpItem,
        'separator',
        {
          label: maskingText('keepContent'),
          checked: keepContent,
          onSelect: () => useExportMaskStore.setState({ keepContent: !keepContent }),
        },
        {
          label: t('includeMessages'),
          checked: includeMessages,
          onSelect: () => useOtlpOptions.setState({ includeMessages: !includeMessages }),
        },
        checkedCount > 0 && { label: t('clearChecked'), icon: X, onSelect: clearCheckedExchanges },
      ]}
    />
  )
}
