import { Download } from 'lucide-react'
import type { ReactNode } from 'react'
import { CopyButton, IconButton, saveFile } from '../../components'
import { useTaskText } from './messages'

/** The buttons that copy `text`, and save it as a Markdown file. */
export function TextActions({ text, filename }: { text: string; filename: string }): ReactNode {
  const t = useTaskText()
  if (!text) return null
  return (
    <>
      <CopyButton text={text} label={t('copy')} />
      <IconButton
        size="small"
        icon={Download}
        label={t('save')}
        onClick={() => saveFile(filename, text, 'text/markdown')}
      />
    </>
  )
}
