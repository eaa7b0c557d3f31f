import { X, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { IconButton } from '../../../components'
import { useCustomAgentText } from './messages'

interface SourceCardProps {
  icon: LucideIcon
  title: string
  onRemove(): void
  children: ReactNode
}

/** The frame of one reply, table, directory of notes or MCP server in the form. */
export function SourceCard({ icon: Icon, title, onRemove, children }: SourceCardProps): ReactNode {
  const t = useCustomAgentText()
  return (
    <div className="source-card" role="group" aria-label={title}>
      <Icon />
      <div className="stack">{children}</div>
      <IconButton size="small" icon={X} label={t('remove', { name: title })} onClick={onRemove} />
    </div>
  )
}
