import { Play } from 'lucide-react'
import type { ReactNode } from 'react'
import type { AgentEntry } from '../../../core/host-api/agent-entry'
import { Button, Notice, showErrorToast } from '../../components'
import { callHost } from '../../host-client/host'
import { useLocalize } from '../../i18n/i18n'
import { ApprovalNotice } from './approval-notice'
import { useAgentText } from './messages'

/** Always false for a remote agent, whose status is unknown without a request, and while a mock answers. */
export const isAgentStopped = ({ kind, status, mock }: AgentEntry): boolean =>
  kind !== 'remote' && status !== 'running' && !mock?.url

export function NotRunningNotice({ entry }: { entry: AgentEntry }): ReactNode {
  const t = useAgentText()
  const localize = useLocalize()
  const { id, problem, pendingPermissions } = entry
  if (pendingPermissions) return <ApprovalNotice entry={entry} />
  const startButton = (
    <Button
      size="small"
      variant="primary"
      icon={Play}
      onClick={() => callHost('agents.start', { id }).catch(showErrorToast)}
    >
      {t('start')}
    </Button>
  )
  return (
    <Notice tone={problem ? 'danger' : 'neutral'} title={t('stopped')} action={startButton}>
      {problem ? localize(problem) : t('stoppedHint')}
    </Notice>
  )
}
