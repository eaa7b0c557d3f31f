import { useEffect, useEffectEvent } from 'react'

/** While `isEnabled`, passes a file that is dropped anywhere to `onFile`, instead of the window's own drop handler. */
export function useFileDrop(onFile: (file: File) => void, isEnabled = true): void {
  const handleDrop = useEffectEvent((event: DragEvent) => {
    const file = event.dataTransfer?.files[0]
    if (!file || !isEnabled) return
    event.preventDefault()
    onFile(file)
  })
  useEffect(() => {
    const controller = new AbortController()
    addEventListener('drop', (event) => handleDrop(event), { capture: true, signal: controller.signal })
    return () => controller.abort()
  }, [])
}
