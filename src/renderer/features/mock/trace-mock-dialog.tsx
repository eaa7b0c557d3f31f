// "Mock this agent" on a trace.
import { Drama } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { createInvalidProblem } from '../../../core/common/problem'
import { groupMessagesByAgent, isMessageExchange, isReplayable } from '../../../core/trace/mock-exchanges'
import type { Trace } from '../../../core/trace/trace'
import { FormDialog, resolvePartyName, Switch } from '../../components'
import { callHost, useHostStore } from '../../host-client/host'
import { useTraceViewStore } from '../../state/trace-view/trace-view-context'
import type { Command } from '../../state/workspace/commands'
import { closeDialog, openDialog } from '../../state/workspace/dialogs'
import { useMockText } from './messages'

function TraceMockDialog({ trace }: { trace: Trace }): ReactNode {
  const t = useMockText()
  const agents = useHostStore((host) => host.agents)
  const [messagesByAgent] = useState(() => groupMessagesByAgent(trace))
  const [selectedIds, setSelectedIds] = useState(() => [...messagesByAgent.keys()])

  function toggleAgent(id: string, isSelected: boolean): void {
    const otherIds = selectedIds.filter((otherId) => otherId !== id)
    setSelectedIds(isSelected ? [...otherIds, id] : otherIds)
  }

  async function addMocks(): Promise<void> {
    if (selectedIds.length === 0) throw createInvalidProblem(t('noSelection'), t('noSelection'))
    for (const id of selectedIds) await callHost('mocks.add', { id, traceId: trace.header.id })
  }

  return (
    <FormDialog
      size="small"
      title={t(messagesByAgent.size > 1 ? 'mockAgents' : 'mockAgent')}
      description={t('about')}
      action={t('create')}
      onSubmit={addMocks}
      onClose={closeDialog}
    >
      {Array.from(messagesByAgent, ([id, messages]) => (
        <Switch
          key={id}
          label={resolvePartyName([...agents, ...trace.partyNames], id)}
          hint={t('messageCount', { count: messages.length })}
          checked={selectedIds.includes(id)}
          onValue={(isSelected) => toggleAgent(id, isSelected)}
        />
      ))}
    </FormDialog>
  )
}

/** It is enabled only for a trace in which a real agent has answered a message. */
export function useMockTraceCommand(group: string): Command {
  const title = useMockText()('mockAgent')
  const mockableTrace = useTraceViewStore(({ trace }) =>
    trace?.exchanges.some((exchange) => exchange.end && isMessageExchange(exchange) && isReplayable(exchange))
      ? trace
      : undefined,
  )
  const run = (): unknown => mockableTrace && openDialog(<TraceMockDialog trace={mockableTrace} />)
  return { id: 'mock-trace', title, group, icon: Drama, disabled: !mockableTrace, run }
}
