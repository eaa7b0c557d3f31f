import { Fragment, type ReactNode } from 'react'
import { readToolConfirmation } from '../../../core/protocol/tool-confirmation'
import type { ToolPart } from '../../../core/protocol/tool-parts'
import type { TaskHistory } from '../../../core/trace/task-history'
import { PartsView } from '../../components/parts/parts-view'
import { ToolPartList } from '../../components/parts/tool-part-view'
import { useConversationText } from './messages'

/** Returns the tool parts from `firstSeq` up to, but not including, `endSeq`. Returns undefined if there are none. */
export function sliceToolParts({ toolLog }: TaskHistory, firstSeq: number, endSeq: number): ToolPart[] | undefined {
  const entries = toolLog.entries.filter(({ seq }) => seq >= firstSeq && seq < endSeq)
  return entries.length > 0 ? entries.map(({ toolPart }) => toolPart) : undefined
}

/** The first `messageCount` messages of a task, each after the tool calls that preceded it. */
export function TurnMessages({
  taskHistory,
  messageCount,
}: {
  taskHistory: TaskHistory
  messageCount: number
}): ReactNode {
  const t = useConversationText()
  const entries = taskHistory.messages.slice(0, messageCount)
  const confirmations = entries
    .flatMap(({ message }) => message.parts)
    .flatMap((part) => readToolConfirmation(part) ?? [])
  return entries.map(({ seq, message: { role, parts } }, index) => {
    const toolParts = sliceToolParts(taskHistory, entries[index - 1]?.seq ?? 0, seq)
    return (
      <Fragment key={index}>
        {toolParts && <ToolPartList toolParts={toolParts} />}
        <div className="turn-message" data-role={role}>
          <span className="sr-only">{role === 'user' && t('you')}</span>
          <PartsView parts={parts} confirmations={confirmations} />
        </div>
      </Fragment>
    )
  })
}
