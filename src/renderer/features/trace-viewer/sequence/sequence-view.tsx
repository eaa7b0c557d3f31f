import { ArrowRightToLine } from 'lucide-react'
import type { CSSProperties, ReactNode } from 'react'
import { isMockExchange } from '../../../../core/trace/mock-exchanges'
import { isStudentParty } from '../../../../core/trace/students'
import type { Trace } from '../../../../core/trace/trace'
import { getTaskLinks } from '../../../state/trace-selectors/task-links'
import { Badge, usePartyName } from '../../../components'
import { formatElapsedTime } from '../common/record-time'
import { TokenUsage } from '../log/event-log'
import { getRecordFindings } from '../../../state/trace-selectors/findings'
import { FindingCountBadge } from '../common/badges'
import { ExchangeStatusBadge } from '../../../widgets/exchange/exchange-status-badge'
import { MockBadge } from '../../../widgets/mock/mock-badge'
import { InferredBadge } from '../common/inferred-badge'
import { getPartyIndex, type PartyIndex } from '../common/parties'
import { isStream } from '../../../../core/trace/exchange-summary'
import { getRowPlacement } from '../../../state/trace-selectors/row-placement'
import { summarizeRow } from '../rows/row-labels'
import type { RowLayout } from '../rows/rows'
import { useLogText } from '../common/messages'
import { TreeList, type RowProps } from '../rows/tree-list'
import { useTraceViewStore } from '../../../state/trace-view/trace-view-context'
import './sequence.css'

const sequenceLayout: RowLayout = {
  // A stream's headers need no arrow, since each of its events has one.
  getPlacement(trace, seq, exchange) {
    if (!exchange) return 'none'
    return exchange.responseSeq === seq && isStream(exchange) ? 'exchange' : getRowPlacement(trace, seq, exchange)
  },
  startsOpen: () => true,
}

function usePartyIndex(trace: Trace): PartyIndex {
  const student = useTraceViewStore(({ filter }) => filter.student)
  // The index is modified in place, so its size is what signals a new party.
  useTraceViewStore(() => getPartyIndex(trace, student).laneByParty.size)
  return getPartyIndex(trace, student)
}

function SequenceArrow({ trace, row, tree, cursorSeq }: RowProps): ReactNode {
  const t = useLogText()
  const getPartyName = usePartyName()
  const { laneByParty, lanes } = usePartyIndex(trace)
  const exchange = row.rowNode.exchange!
  const { name, count, outcome, findings } = summarizeRow(trace, row, tree, cursorSeq)
  const isRequest = row.kind === 'exchange'
  const isSuccess = outcome?.kind === 'status' && outcome.status < 300
  const isPlainHttpResponse = isSuccess && !isRequest && !exchange.call
  const { caller, callee, request } = exchange
  const [source, target] = isRequest ? [caller, callee] : [callee, caller]
  const [start, end] = [source, target].map((party) => laneByParty.get(party) ?? 0) as [number, number]
  const isCallerLaneShared = isStudentParty(caller) && lanes[0]!.length > 1
  const handoffs =
    exchange.task?.seq === row.seq
      ? getTaskLinks(trace, exchange.task, cursorSeq).filter(({ relation }) => relation === 'handedFrom')
      : []
  return (
    <>
      <time className="log-number mono">{formatElapsedTime(trace, row.seq)}</time>
      <span className="sr-only">{`${getPartyName(source)} ${t('to')} ${getPartyName(target)}`}</span>
      <span
        className="sequence-arrow"
        data-direction={
          trace.records[row.seq]?.type === 'finding' || start === end ? 'none' : end > start ? 'right' : 'left'
        }
        data-reply={!isRequest}
        data-protocol={request.protocol}
        style={{ '--first': Math.min(start, end), '--span': Math.abs(end - start) } as CSSProperties}
      >
        <span className="sequence-label">
          {isCallerLaneShared && (
            <strong className="sequence-caller truncate" title={getPartyName(caller)} aria-hidden>
              {getPartyName(caller)}
            </strong>
          )}
          <code className="truncate">{isPlainHttpResponse ? outcome.label : name}</code>
          {isRequest && <InferredBadge exchange={exchange} />}
          {isRequest && isMockExchange(exchange) && <MockBadge kind="answered" />}
          {count && <span className="log-count">× {count.toLocaleString()}</span>}
          {!isRequest && <TokenUsage exchange={exchange} cursorSeq={cursorSeq} />}
          {!isRequest && outcome && !isSuccess && <ExchangeStatusBadge outcome={outcome} isStatic />}
          {handoffs.length > 0 && (
            <Badge tone="accent" icon={ArrowRightToLine}>
              {t('handoffFrom', { name: handoffs.map(({ other }) => getPartyName(other.to)).join(', ') })}
            </Badge>
          )}
          <FindingCountBadge findings={isRequest ? getRecordFindings(trace, row.seq) : findings} />
        </span>
      </span>
    </>
  )
}

export function SequenceView({ trace }: { trace: Trace }): ReactNode {
  const t = useLogText()
  const getPartyName = usePartyName()
  const laneNames = usePartyIndex(trace).lanes.map((parties) =>
    parties.length > 1 ? t('studentCount', { count: parties.length }) : getPartyName(parties[0]!),
  )
  return (
    <div className="sequence" style={{ '--lanes': laneNames.length } as CSSProperties}>
      <div className="sequence-lanes view-heading">
        {laneNames.map((laneName, lane) => (
          <strong key={lane} className="truncate" title={laneName}>
            {laneName}
          </strong>
        ))}
      </div>
      <TreeList
        flat
        trace={trace}
        label={t('sequence')}
        layout={sequenceLayout}
        rowRem={1.875}
        renderRow={(props) => ({ className: 'sequence-row', children: <SequenceArrow {...props} /> })}
      />
    </div>
  )
}
