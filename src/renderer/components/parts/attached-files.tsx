import { File as FileIcon, X } from 'lucide-react'
import { useRef, useState, type ReactNode } from 'react'
import { limits } from '../../../core/common/limits'
import { getProblemText } from '../../../core/common/problem'
import type { FilePart } from '../../../core/protocol/model'
import { formatBytes, IconButton } from '..'
import { localizeText } from '../../i18n/i18n'
import { removeFile, type ComposerDraftState } from './composer-draft'
import { getDecodedSize, readFilePart } from './file-part'
import { usePartsText } from './messages'
import './parts.css'

/** Base64 encodes three bytes as four characters. */
const MAX_FILE_BYTES = limits.messageBytes * 0.75

const getFileSize = ({ bytes = '' }: FilePart): number => getDecodedSize(bytes)

interface FileAttachment {
  /** A hidden element that the caller must render. */
  fileInput: ReactNode
  isReading: boolean
  openFileChooser(): void
  attachFiles(fileList: FileList | null): Promise<void>
}

/** Reads files into the draft. `setProblem` receives the reason if they cannot be attached. */
export function useFileAttachment(
  [draft, setDraft]: ComposerDraftState,
  setProblem: (problem?: string) => void,
): FileAttachment {
  const t = usePartsText()
  const [pendingReadCount, setPendingReadCount] = useState(0)
  const inputRef = useRef<HTMLInputElement>(null)

  async function attachFiles(fileList: FileList | null): Promise<void> {
    const addedFiles = [...(fileList ?? [])]
    const sizes = [...draft.files.map(getFileSize), ...addedFiles.map((file) => file.size)]
    const totalSize = sizes.reduce((sum, size) => sum + size, 0)
    if (totalSize >= MAX_FILE_BYTES)
      return setProblem(t('tooLarge', { limit: formatBytes(MAX_FILE_BYTES), size: formatBytes(totalSize) }))
    setProblem(undefined)
    setPendingReadCount((count) => count + 1)
    try {
      const addedParts = await Promise.all(addedFiles.map(readFilePart))
      setDraft((currentDraft) => ({ ...currentDraft, files: [...currentDraft.files, ...addedParts] }))
    } catch (error) {
      setProblem(localizeText(getProblemText(error)))
    }
    setPendingReadCount((count) => count - 1)
  }

  const fileInput = (
    <input
      ref={inputRef}
      type="file"
      multiple
      hidden
      onChange={({ target }) => {
        void attachFiles(target.files)
        target.value = ''
      }}
    />
  )
  return { fileInput, isReading: pendingReadCount > 0, openFileChooser: () => inputRef.current?.click(), attachFiles }
}

export function AttachedFiles({ draftState: [draft, setDraft] }: { draftState: ComposerDraftState }): ReactNode {
  const t = usePartsText()
  return draft.files.map((file, index) => (
    <div key={index} className="row composer-file">
      <FileIcon />
      <span className="truncate">{file.filename}</span>
      <span className="muted grow">{formatBytes(getFileSize(file))}</span>
      <IconButton
        size="small"
        icon={X}
        label={t('remove', { name: file.filename })}
        onClick={() => setDraft((currentDraft) => removeFile(currentDraft, index))}
      />
    </div>
  ))
}
