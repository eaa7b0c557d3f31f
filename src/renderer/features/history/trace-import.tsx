import { FileUp } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import { createPortal } from 'react-dom'
import { getProblemText } from '../../../core/common/problem'
import { runWithProgress, showToast } from '../../components'
import { pickFiles } from '../../components/pick-files'
import { importTraceFile } from '../../host-client/trace-import'
import { localizeText } from '../../i18n/i18n'
import { revealStoredTrace } from '../../state/history/stored-traces'
import { readCardSource } from '../../state/agents/card-file'
import { openCardEditor } from '../../state/workspace/dialogs'
import { useHistoryText } from './messages'

async function importFiles(files: File[]): Promise<void> {
  const t = useHistoryText.translate
  for (const file of files)
    try {
      const cardSource = await readCardSource(file)
      if (cardSource) {
        openCardEditor(cardSource)
        continue
      }
      const result = await runWithProgress(
        () => t('reading', { name: file.name }),
        (options) => importTraceFile(file, options),
      )
      // Cancelling one file also cancels those after it.
      if (!result) return
      const { id, notice } = result
      await revealStoredTrace(id)
      if (notice)
        showToast(() => t('fileMessage', { name: file.name, reason: localizeText(notice) }), { tone: 'warning' })
    } catch (error) {
      showToast(() => t('fileMessage', { name: file.name, reason: localizeText(getProblemText(error)) }), {
        tone: 'danger',
      })
    }
}

export function openTraceFilePicker(): void {
  pickFiles((files) => void importFiles(files), { multiple: true })
}

/** A component that handles the drag itself, as the composer does for attachments, calls `preventDefault`. */
const isUnhandledFileDrag = (event: DragEvent): boolean =>
  !event.defaultPrevented && Boolean(event.dataTransfer?.types.includes('Files'))

/** Imports files that are dropped anywhere in the window. */
export function TraceDropTarget(): ReactNode {
  const t = useHistoryText()
  const [isDragOver, setDragOver] = useState(false)
  useEffect(() => {
    const controller = new AbortController()
    const { signal } = controller
    function handleDrag(event: DragEvent): void {
      const isAccepted = isUnhandledFileDrag(event)
      setDragOver(isAccepted && event.type === 'dragover')
      if (!isAccepted) return
      event.preventDefault()
      if (event.type === 'drop') void importFiles([...event.dataTransfer!.files])
    }
    for (const type of ['dragover', 'drop'] as const) addEventListener(type, handleDrag, { signal })
    function handleDragLeave({ relatedTarget }: DragEvent): void {
      // `relatedTarget` is null when the pointer leaves the window.
      if (!relatedTarget) setDragOver(false)
    }
    addEventListener('dragleave', handleDragLeave, { signal })
    return () => controller.abort()
  }, [])
  if (!isDragOver) return null
  return createPortal(
    <div className="drop-target">
      <strong className="row">
        <FileUp />
        {t('drop')}
      </strong>
    </div>,
    document.body,
  )
}
