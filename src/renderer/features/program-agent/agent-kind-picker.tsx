import { FolderCode } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button, SegmentedControl } from '../../components'
import { useProgramAgentText } from './messages'

const agentKinds = ['custom', 'file', 'command'] as const
export type NewAgentKind = (typeof agentKinds)[number]

interface AgentKindPickerProps {
  value: NewAgentKind
  onValue(kind: NewAgentKind): void
  onNewProject(): void
}

export function AgentKindPicker({ onNewProject, ...controlProps }: AgentKindPickerProps): ReactNode {
  const t = useProgramAgentText()
  const options = agentKinds.map((kind) => ({ value: kind, label: t(`kind-${kind}`) }))
  return (
    <div className="row">
      <SegmentedControl label={t('kind')} options={options} {...controlProps} />
      <span className="grow" />
      <Button size="small" variant="ghost" icon={FolderCode} onClick={onNewProject}>
        {t('newProject')}
      </Button>
    </div>
  )
}
