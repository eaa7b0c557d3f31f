// Chooses one call of an edge or a node, and displays its status.
import { ChevronLeft, ChevronRight, CircleX } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Exchange } from '../../../../core/trace/exchange'
import { hasExchangeEnded } from '../../../../core/trace/exchange-status'
import { getCallStatus } from '../../../../core/trace/system-map/call-status'
import { countEntries } from '../../../../core/trace/system-map/edge-summary'
import { isCauseInferred } from '../../../../core/trace/exchange-summary'
import type { Trace } from '../../../../core/trace/trace'
import { Badge, formatDuration, IconButton } from '../../../components'
import { useCursorSeq } from '../../../state/trace-view/trace-view-context'
import { ExchangeStatusBadge } from '../../../widgets/exchange/exchange-status-badge'
import { useMapText } from '../common/messages'

interface CallStepperProps {
  trace: Trace
  calls: readonly Exchange[]
  /** The displayed one of `calls`. */
  exchange: Exchange
  failedCalls?: Exchange[]
  onSelect(callSeq: number): void
}

export function CallStepper({ trace, calls, exchange, failedCalls = [], onSelect }: CallStepperProps): ReactNode {
  const t = useMapText()
  const cursorSeq = useCursorSeq()
  const count = countEntries(calls, cursorSeq)
  const position = countEntries(calls, exchange.seq)
  const failedCall = failedCalls.findLast(({ seq }) => seq < exchange.seq) ?? failedCalls.at(-1)
  // The buttons wrap around, because a disabled button would lose the keyboard focus.
  const selectOffset = (offset: number): void => onSelect(calls[(position - 1 + offset + count) % count]!.seq)
  return (
    <>
      {count > 1 && (
        <div className="map-stepper row">
          <IconButton size="small" icon={ChevronLeft} label={t('previousCall')} onClick={() => selectOffset(-1)} />
          <span>{t('callPosition', { position, count })}</span>
          <IconButton size="small" icon={ChevronRight} label={t('nextCall')} onClick={() => selectOffset(1)} />
          {failedCall && (
            <IconButton
              size="small"
              icon={CircleX}
              label={t('previousFailure')}
              onClick={() => onSelect(failedCall.seq)}
            />
          )}
        </div>
      )}
      <div className="row wrap">
        <code>{exchange.label}</code>
        <ExchangeStatusBadge outcome={getCallStatus(trace, exchange, cursorSeq)} />
        {hasExchangeEnded(exchange, cursorSeq) && (
          <span className="muted">{formatDuration(exchange.end!.t - exchange.request.t)}</span>
        )}
        {isCauseInferred(exchange) && <Badge title={t('inferredHint')}>{t('inferred')}</Badge>}
      </div>
    </>
  )
}
