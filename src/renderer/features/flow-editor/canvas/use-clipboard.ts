// The editor's clipboard handlers. They are active while the canvas has the focus.
import { useEffect } from 'react'
import { showErrorToast } from '../../../components'
import { isCanvasFocused } from '../../../widgets/canvas/canvas-shortcuts'
import { serializeSelection, deleteElements, pasteFlowText } from '../model/edit-actions'
import { useCanvasStore } from '../model/flow-view-store'

function handleCopy(event: ClipboardEvent): void {
  const text = isCanvasFocused() && !getSelection()?.toString() && serializeSelection()
  if (!text) return
  event.preventDefault()
  event.clipboardData?.setData('text/plain', text)
  if (event.type === 'cut' && !useCanvasStore.getState().readOnly) deleteElements()
}

function handlePaste(event: ClipboardEvent): void {
  const text = event.clipboardData?.getData('text/plain')
  if (!text || !isCanvasFocused() || useCanvasStore.getState().readOnly) return
  event.preventDefault()
  try {
    pasteFlowText(text)
  } catch (error) {
    showErrorToast(error)
  }
}

export function useCanvasClipboard(): void {
  useEffect(() => {
    const controller = new AbortController()
    document.addEventListener('copy', handleCopy, controller)
    document.addEventListener('cut', handleCopy, controller)
    document.addEventListener('paste', handlePaste, controller)
    return () => controller.abort()
  }, [])
}
