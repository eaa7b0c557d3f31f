import { Settings2 } from 'lucide-react'
import type { ReactNode } from 'react'
import type { AgentEntry } from '../../../core/host-api/agent-entry'
import { IconButton, showErrorToast, Switch } from '../../components'
import { callHost } from '../../host-client/host'
import { openMockDialog } from '../../state/workspace/dialogs'
import { useMockText } from './messages'
import './mock.css'

/** It is displayed only for an agent that has a mock. */
export function MockSwitch({ entry: { id, mock } }: { entry: AgentEntry }): ReactNode {
  const t = useMockText()
  if (!mock) return null
  const content = mock.messageCount > 0 ? t('messageCount', { count: mock.messageCount }) : t('cardOnly')
  return (
    <div className="mock-switch">
      <Switch
        label={t('useMock')}
        hint={`${content} · ${t(mock.speed)}`}
        checked={!!mock.url}
        onValue={(isEnabled) => callHost('mocks.configure', { id, isEnabled }).catch(showErrorToast)}
      />
      <IconButton size="small" icon={Settings2} label={t('settings')} onClick={() => openMockDialog(id)} />
    </div>
  )
}
