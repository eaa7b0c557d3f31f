import type { ReactNode } from 'react'
import type { AgentEntry } from '../../../core/host-api/agent-entry'
import { Notice } from '../../components'
import { useLocalize } from '../../i18n/i18n'
import { useProgramAgentText } from './messages'
import './program-agent.css'

/** Shows the load error or crash of an agent file. Its server keeps running, so it has no "stopped" notice. */
export function CodeErrorNotice({ entry: { program, status, problem } }: { entry: AgentEntry }): ReactNode {
  const t = useProgramAgentText()
  const localize = useLocalize()
  if (!program || status !== 'running' || !problem) return undefined
  return (
    <div className="code-error">
      <Notice tone="danger" title={t('codeError')}>
        <p className="code-error-cause">{localize(problem)}</p>
        <p>{t('codeErrorHint')}</p>
      </Notice>
    </div>
  )
}
