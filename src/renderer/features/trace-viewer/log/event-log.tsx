import { ArrowLeft, ArrowRight, Check, ChevronRight } from 'lucide-react'
import { memo, type CSSProperties, type MouseEvent, type ReactNode } from 'react'
import type { Exchange } from '../../../../core/trace/exchange'
import type { Trace } from '../../../../core/trace/trace'
import { formatBytes, formatShortDuration, usePartyName } from '../../../components'
import { hasExchangeEnded } from '../../../../core/trace/exchange-status'
import { formatElapsedTime } from '../common/record-time'
import { FindingCountBadge } from '../common/badges'
import { ExchangeStatusBadge } from '../../../widgets/exchange/exchange-status-badge'
import { isMockExchange } from '../../../../core/trace/mock-exchanges'
import { MockBadge } from '../../../widgets/mock/mock-badge'
import { InferredBadge } from '../common/inferred-badge'
import { getRowPlacement } from '../../../state/trace-selectors/row-placement'
import { summarizeRow } from '../rows/row-labels'
import './event-log.css'
import type { RowLayout } from '../rows/rows'
import { useLogText } from '../common/messages'
import { TreeList, type RowProps } from '../rows/tree-list'
import { useTraceViewStore, useTraceView } from '../../../state/trace-view/trace-view-context'

const logLayout: RowLayout = {
  getPlacement: getRowPlacement,
  startsOpen: ({ call, parent, request }) =>
    call ? call.operation !== 'card' : !parent && request.protocol === 'http',
}

// Rows render in every frame, and React skips an element whose identity has not changed.
const expandIcon = <ChevronRight />
const responseIcon = <ArrowLeft className="log-response-icon" />
const RequestIcon = memo(ArrowRight)

/** Returns a handler that runs `action` without selecting the row. */
function isolateClick(action: () => void): (event: MouseEvent) => void {
  return (event) => {
    event.stopPropagation()
    action()
  }
}

const stopPropagation = (event: MouseEvent): void => event.stopPropagation()

/** It is not focusable: Space on the selected row toggles it. */
function ExportCheckbox({ id }: { id: string }): ReactNode {
  const t = useLogText()
  const { toggleExchangeChecked } = useTraceView()
  const isChecked = useTraceViewStore((viewState) => viewState.checkedExchangeIds.has(id))
  return (
    <span
      className="log-checkbox"
      role="checkbox"
      aria-checked={isChecked}
      aria-label={t('selectForExport')}
      title={t('selectForExport')}
      onClick={isolateClick(() => toggleExchangeChecked(id))}
      onDoubleClick={stopPropagation}
    >
      {isChecked && <Check />}
    </span>
  )
}

export function ExchangeParties({ exchange }: { exchange: Exchange }): ReactNode {
  const t = useLogText()
  const getPartyName = usePartyName()
  return (
    <span className="log-parties">
      <span className="truncate">{getPartyName(exchange.caller)}</span>
      <RequestIcon role="img" aria-label={t('to')} />
      <strong className="truncate">{getPartyName(exchange.callee)}</strong>
      <InferredBadge exchange={exchange} />
      {isMockExchange(exchange) && <MockBadge kind="answered" />}
    </span>
  )
}

export function TokenUsage({ exchange, cursorSeq }: { exchange: Exchange; cursorSeq: number }): ReactNode {
  const t = useLogText()
  if (!exchange.tokens || !hasExchangeEnded(exchange, cursorSeq)) return null
  return (
    <span className="log-count" title={t('tokensHint')}>
      {t('tokens', exchange.tokens)}
    </span>
  )
}

function LogRow({ trace, row, tree, cursorSeq, toggle }: RowProps): ReactNode {
  const t = useLogText()
  const { name, count, getPreview, outcome, getByteCount, findings } = summarizeRow(trace, row, tree, cursorSeq)
  const exchange = row.kind === 'exchange' ? row.rowNode.exchange : undefined
  const ended = exchange && hasExchangeEnded(exchange, cursorSeq)
  return (
    <>
      {exchange ? <ExportCheckbox id={exchange.id} /> : <span />}
      <time className="log-number mono">{formatElapsedTime(trace, row.seq)}</time>
      <span className="log-summary" style={{ '--depth': row.depth } as CSSProperties}>
        <span className="log-expander" onClick={toggle && isolateClick(toggle)} onDoubleClick={stopPropagation}>
          {toggle && expandIcon}
        </span>
        {exchange ? <ExchangeParties exchange={exchange} /> : responseIcon}
        <code className="log-name truncate">{name}</code>
        {count && <span className="log-count">{t('events', { count })}</span>}

        <span className="log-preview truncate">{getPreview()}</span>
        <FindingCountBadge findings={findings} />
      </span>
      <span className="log-outcome">
        {ended && exchange.tokens && outcome?.kind === 'status' ? (
          <TokenUsage exchange={exchange} cursorSeq={cursorSeq} />
        ) : (
          outcome && <ExchangeStatusBadge outcome={outcome} isStatic={!exchange || ended} />
        )}
      </span>
      <span className="log-number">{getByteCount && formatBytes(getByteCount())}</span>
      <span className="log-number log-duration">
        {ended && formatShortDuration(exchange.end!.t - exchange.request.t)}
      </span>
    </>
  )
}

export function EventLog({ trace }: { trace: Trace }): ReactNode {
  const t = useLogText()
  return (
    <TreeList
      trace={trace}
      label={t('eventLog')}
      layout={logLayout}
      rowRem={1.5}
      renderRow={(props) => ({
        className: `log-row log-${props.row.kind} ${props.row.depth === 0 ? 'log-top-level' : ''}`,
        children: <LogRow {...props} />,
      })}
    />
  )
}
