import { useState, type ReactNode } from 'react'
import type { AgentEntry } from '../../../core/host-api/agent-entry'
import { sliceThroughSeq } from '../../../core/trace/seq'
import { parties } from '../../../core/trace/format/record'
import type { Trace } from '../../../core/trace/trace'
import { Button } from '../../components'
import { AuthenticationNotice } from './authentication-notice'
import { CallRow, ListTasksResult } from './transcript-call'
import { getConversationTasks } from '../../state/conversations/conversation-tasks'
import { useConversationText } from './messages'
import { Turn } from './transcript-task'
import { useCursorSeq } from '../../state/trace-view/trace-view-context'

const INITIAL_ENTRY_COUNT = 30

/** The conversation in `trace`, up to the cursor of the view. */
export function Transcript({
  trace,
  agentId,
  entry,
}: {
  trace: Trace
  agentId: string
  entry?: AgentEntry
}): ReactNode {
  const t = useConversationText()
  const cursorSeq = useCursorSeq()
  const [visibleCount, setVisibleCount] = useState(INITIAL_ENTRY_COUNT)
  const turns = sliceThroughSeq(getConversationTasks(trace, agentId), cursorSeq).map((taskHistory) => ({
    seq: taskHistory.seq,
    element: (
      <Turn
        key={`task ${taskHistory.key}`}
        trace={trace}
        taskHistory={taskHistory}
        cursorSeq={cursorSeq}
        entry={entry}
      />
    ),
  }))
  const calls = sliceThroughSeq(trace.exchanges, cursorSeq)
    .filter(({ request, call, task }) => request.from === parties.client && !task && call && call.operation !== 'card')
    .map((exchange) => {
      const CallComponent = exchange.call?.operation === 'list' ? ListTasksResult : CallRow
      return {
        seq: exchange.seq,
        element: (
          <CallComponent key={exchange.id} trace={trace} exchange={exchange} cursorSeq={cursorSeq} entry={entry} />
        ),
      }
    })
  const entries = [...turns, ...calls].sort((a, b) => a.seq - b.seq)
  return (
    <>
      {entries.length > visibleCount && (
        <Button size="small" onClick={() => setVisibleCount(visibleCount * 3)}>
          {t('showEarlier')}
        </Button>
      )}
      {entries.slice(-visibleCount).map(({ element }) => element)}
      {entry && <AuthenticationNotice trace={trace} entry={entry} />}
    </>
  )
}
