import { FolderCode } from 'lucide-react'
import { useCommands } from '../../state/workspace/commands'
import { openDialog } from '../../state/workspace/dialogs'
import { AgentProjectDialog } from './agent-project-dialog'
import { useAgentProjectText } from './messages'

export const openAgentProjectDialog = (): void => openDialog(<AgentProjectDialog />)

export function useAgentProjectCommand(): void {
  const t = useAgentProjectText()
  useCommands([
    { id: 'agents.newProject', title: t('command'), group: t('group'), icon: FolderCode, run: openAgentProjectDialog },
  ])
}
