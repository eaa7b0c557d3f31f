// Asks the learner which agent an alias stands for. No agent is contacted until they have answered.
import { Pencil, Plus } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { AgentEntry } from '../../../core/host-api/agent-entry'
import { Button, Field, ProblemNotice, Select, useAsyncAction } from '../../components'
import { callHost, useHostStore } from '../../host-client/host'
import { useLocalize } from '../../i18n/i18n'
import { findAgentByReference } from './agent-reference'
import { openCustomAgentDialog } from '../../state/workspace/dialogs'
import { bindAlias } from './lesson-store'
import { useLessonText } from './messages'
import type { StepAlias } from './step-aliases'
import { useRootClass } from './use-root-class'

/** The value of the option that connects the alias's URL. No agent's id contains a colon. */
const CONNECT_OPTION = ':connect'

function getSuggestedOption(agents: AgentEntry[], { aliasName, alias }: StepAlias): string {
  if (alias.url) return findAgentByReference(agents, alias.url)?.id ?? CONNECT_OPTION
  const agent = agents.find(({ id }) => id === aliasName) ?? agents.findLast(({ kind }) => kind === 'custom')
  return agent?.id ?? ''
}

export function AgentSelector(props: StepAlias): ReactNode {
  const { aliasName, alias, boundId } = props
  const t = useLessonText()
  const localize = useLocalize()
  const agents = useHostStore((host) => host.agents)
  const [selectedOption, setSelectedOption] = useState<string>()
  const { busy, problem, start } = useAsyncAction()
  useRootClass('lesson-hides-run-bar', boundId === undefined)
  const suggestedOption = getSuggestedOption(agents, props)
  const value = selectedOption ?? boundId ?? suggestedOption
  const options = agents.map(({ id, name }) => ({ value: id, label: localize(name) }))
  if (suggestedOption === CONNECT_OPTION) options.unshift({ value: CONNECT_OPTION, label: t('newConnection') })
  if (!value) options.unshift({ value: '', label: t('noAgent') })
  const isConnecting = value === CONNECT_OPTION
  const url = isConnecting ? alias.url : agents.find(({ id, kind }) => id === value && kind === 'remote')?.url

  async function confirmAgent(): Promise<void> {
    const name = localize(alias.name)
    const { id } = isConnecting && url ? await callHost('agents.saveRemote', { url, name }) : { id: value }
    bindAlias(aliasName, id)
  }
  function createAgent(): void {
    setSelectedOption(undefined)
    openCustomAgentDialog()
  }
  return (
    <div className="stack lesson-agent">
      <Field label={localize(alias.name)} hint={url}>
        <Select value={value} options={options} onValue={setSelectedOption} />
      </Field>
      {value !== boundId && (
        <div className="row">
          <Button size="small" variant="primary" disabled={!value} busy={busy} onClick={() => start(confirmAgent)}>
            {t(isConnecting ? 'connectAgent' : 'useAgent')}
          </Button>
          {!alias.url && !boundId && (
            <Button size="small" icon={Plus} onClick={createAgent}>
              {t('createAgent')}
            </Button>
          )}
        </div>
      )}
      {value === boundId && agents.some(({ id, kind }) => id === boundId && kind === 'custom') && (
        <Button size="small" icon={Pencil} onClick={() => openCustomAgentDialog(boundId)}>
          {t('editAgent')}
        </Button>
      )}
      <ProblemNotice problem={problem} />
    </div>
  )
}
