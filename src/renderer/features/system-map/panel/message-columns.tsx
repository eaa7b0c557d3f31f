// The two sides of a call: for an edge its request and reply, and for a node what it received and what it passed on.
import { useMemo, type ReactNode } from 'react'
import type { Exchange } from '../../../../core/trace/exchange'
import {
  getSentReply,
  getSentRequest,
  hasUnlinkedCalls,
  listNestedCalls,
  listReceivedMessages,
  listSentMessages,
  MAX_NESTED_CALLS,
  type CallMessage,
  type SentMessage,
} from '../../../../core/trace/system-map/call-messages'
import type { Trace } from '../../../../core/trace/trace'
import { Notice, usePartyName } from '../../../components'
import { Section } from '../../../components/section'
import { useCursorSeq } from '../../../state/trace-view/trace-view-context'
import { useMapText } from '../common/messages'
import { ComparisonNotice } from './comparison-notice'
import { MessageCard } from './message-card'

interface CallProps {
  trace: Trace
  exchange: Exchange
}

const getMessageKey = ({ exchange, side }: CallMessage): string => `${exchange.id} ${side}`

/** Returns the paths in `source` that one of `sentMessages` dropped or changed. */
const listLostPaths = (source: CallMessage, sentMessages: SentMessage[]): string[] =>
  sentMessages.flatMap(({ comparison }) =>
    comparison && getMessageKey(comparison.source) === getMessageKey(source)
      ? comparison.differences.map(({ path }) => path)
      : [],
  )

/** The cursor, limited to the last record of the call, so that later traffic does not make the panel read it again. */
function useCallCursorSeq({ endSeq = Infinity, task, children }: Exchange): number {
  const taskEndSeq = task?.exchanges.at(-1)?.endSeq ?? (task ? Infinity : 0)
  const childEndSeq = children.reduce((last, child) => Math.max(last, child.endSeq ?? Infinity), 0)
  return Math.min(useCursorSeq(), Math.max(endSeq, taskEndSeq, task?.lastSeq ?? 0, childEndSeq))
}

interface MessageColumnsProps {
  titles: [input: string, output: string]
  inputs: SentMessage[]
  outputs: SentMessage[]
}

function MessageColumns({ titles, inputs, outputs }: MessageColumnsProps): ReactNode {
  const t = useMapText()
  const getPartyName = usePartyName()
  function formatTitle({ side, exchange }: CallMessage, direction: 'From' | 'To'): string {
    const isCallerNamed = (side === 'request') === (direction === 'From')
    return t(`${side}${direction}`, { name: getPartyName(isCallerNamed ? exchange.caller : exchange.callee) })
  }
  return (
    <div className="map-columns">
      {[...inputs, ...outputs].map((message) => (
        <ComparisonNotice
          key={getMessageKey(message)}
          title={formatTitle(message, inputs.includes(message) ? 'From' : 'To')}
          comparison={message.comparison}
        />
      ))}
      <Section title={titles[0]}>
        {inputs.map((message) => (
          <MessageCard
            key={getMessageKey(message)}
            title={formatTitle(message, 'From')}
            message={message}
            highlightedPaths={listLostPaths(message, outputs)}
          />
        ))}
      </Section>
      <Section title={titles[1]}>
        {outputs.map((message) => (
          <MessageCard key={getMessageKey(message)} title={formatTitle(message, 'To')} message={message} />
        ))}
      </Section>
    </div>
  )
}

export function EdgeCallMessages({ trace, exchange }: CallProps): ReactNode {
  const t = useMapText()
  const cursorSeq = useCallCursorSeq(exchange)
  const request = useMemo(() => getSentRequest(trace, exchange), [trace, exchange])
  const reply = useMemo(() => getSentReply(trace, exchange, cursorSeq), [trace, exchange, cursorSeq])
  return <MessageColumns titles={[t('input'), t('output')]} inputs={[request]} outputs={[reply]} />
}

export function NodeCallMessages({ trace, exchange }: CallProps): ReactNode {
  const t = useMapText()
  const cursorSeq = useCallCursorSeq(exchange)
  const messages = useMemo(
    () => ({
      inputs: listReceivedMessages(trace, exchange, cursorSeq),
      outputs: listSentMessages(trace, exchange, cursorSeq),
    }),
    [trace, exchange, cursorSeq],
  )
  return (
    <>
      {listNestedCalls(exchange, cursorSeq).length > MAX_NESTED_CALLS && (
        <p className="muted">{t('omittedCalls', { count: MAX_NESTED_CALLS })}</p>
      )}
      {hasUnlinkedCalls(trace, exchange, cursorSeq) && <Notice tone="accent">{t('unlinkedCalls')}</Notice>}
      <MessageColumns titles={[t('received'), t('passedOn')]} {...messages} />
    </>
  )
}
