import { ZoomIn } from 'lucide-react'
import { useState, type CSSProperties, type ReactNode } from 'react'
import type { Trace } from '../../../../core/trace/trace'
import { formatDuration, formatShortDuration, IconButton, usePartyName } from '../../../components'
import { hasExchangeEnded } from '../../../../core/trace/exchange-status'
import { getRecordTime } from '../common/record-time'
import { getExchangeFindings } from '../../../state/trace-selectors/findings'
import { FindingCountBadge } from '../common/badges'
import { InferredBadge } from '../common/inferred-badge'
import type { RowLayout } from '../rows/rows'
import { getSelectedSeq } from '../common/selection'
import { useLogText } from '../common/messages'
import { TreeList, type RowProps } from '../rows/tree-list'
import { getExchangeSpan, getAxisTicks, type TimeSpan } from './span'
import { useWaterfallText } from './messages'
import { useTraceViewStore } from '../../../state/trace-view/trace-view-context'
import './waterfall.css'

const waterfallLayout: RowLayout = {
  getPlacement: (_trace, _seq, exchange) => (exchange ? 'exchange' : 'none'),
  startsOpen: () => true,
}

const toPercent = (time: number, { start, end }: TimeSpan): string => `${(100 * time) / Math.max(end - start, 1)}%`

function WaterfallRow({ trace, row, cursorSeq, axis }: RowProps & { axis: TimeSpan }): ReactNode {
  const t = useWaterfallText()
  const getPartyName = usePartyName()
  const exchange = row.rowNode.exchange!
  const { start, firstEventTime, end } = getExchangeSpan(trace, exchange, cursorSeq)
  const failed = hasExchangeEnded(exchange, cursorSeq) && (exchange.error ?? exchange.end?.failure)
  return (
    <>
      <span className="log-summary" style={{ '--depth': row.depth } as CSSProperties} title={exchange.label}>
        <strong className="truncate">{getPartyName(exchange.callee)}</strong>
        <code className="log-preview truncate">{exchange.label}</code>
        <InferredBadge exchange={exchange} />
        <FindingCountBadge findings={getExchangeFindings(trace, exchange, cursorSeq)} />
      </span>
      <span className="waterfall-track" title={t('legend')}>
        <span
          className="waterfall-bar"
          data-tone={failed ? 'danger' : exchange.call ? 'accent' : 'neutral'}
          style={{ left: toPercent(start - axis.start, axis), width: toPercent(end - start, axis) }}
        >
          {firstEventTime !== undefined && <span style={{ width: toPercent(end - firstEventTime, { start, end }) }} />}
        </span>
      </span>
      <span className="log-number">
        <span className="sr-only">{t('first')}</span>
        {firstEventTime === undefined ? '–' : formatShortDuration(firstEventTime - start)}
      </span>
      <span className="log-number">
        <span className="sr-only">{t('total')}</span>
        {formatShortDuration(end - start)}
      </span>
    </>
  )
}

export function WaterfallView({ trace }: { trace: Trace }): ReactNode {
  const t = useWaterfallText()
  const label = useLogText()('waterfall')
  const [zoomed, setZoomed] = useState(false)
  const lastSeq = useTraceViewStore((viewState) => viewState.length - 1)
  const selection = useTraceViewStore((viewState) => viewState.selection)
  const selected = trace.getExchangeAt(getSelectedSeq(trace, selection, lastSeq) ?? -1)
  // The axis covers the whole recording, so that its scale is constant during a replay.
  const fullSpan = {
    start: trace.exchanges[0]?.request.t ?? getRecordTime(trace, 0),
    end: getRecordTime(trace, lastSeq),
  }
  const axis = zoomed && selected ? getExchangeSpan(trace, selected, lastSeq) : fullSpan
  return (
    <>
      <div className="waterfall-row view-heading">
        <span className="row">
          <span className="grow">{t('exchange')}</span>
          <IconButton
            size="small"
            icon={ZoomIn}
            label={t('zoom')}
            disabled={!selected}
            aria-pressed={axis !== fullSpan}
            onClick={() => setZoomed(!zoomed)}
          />
        </span>
        <span className="waterfall-track">
          {getAxisTicks(Math.max(axis.end - axis.start, 1)).map((tick) => (
            <span key={tick} className="waterfall-tick" style={{ left: toPercent(tick, axis) }}>
              {formatDuration(tick)}
            </span>
          ))}
        </span>
        <span className="log-number">{t('first')}</span>
        <span className="log-number">{t('total')}</span>
      </div>
      <TreeList
        trace={trace}
        label={label}
        layout={waterfallLayout}
        rowRem={1.5}
        renderRow={(props) => ({ className: 'waterfall-row', children: <WaterfallRow {...props} axis={axis} /> })}
      />
    </>
  )
}
