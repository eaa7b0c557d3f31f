/** Opens the system's file dialog. `onFiles` is not called if the user cancels it. */
export function pickFiles(onFiles: (files: File[]) => void, options: { multiple?: boolean; accept?: string }): void {
  const fileInput = Object.assign(document.createElement('input'), { type: 'file', ...options })
  fileInput.addEventListener('change', () => onFiles([...(fileInput.files ?? [])]))
  fileInput.click()
}
