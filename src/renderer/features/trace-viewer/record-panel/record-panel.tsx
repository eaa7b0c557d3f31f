import { ChevronLeft, ChevronRight, Clock, ListChecks, SquareTerminal } from 'lucide-react'
import type { ReactNode } from 'react'
import { formatCurlCommand } from '../../../../core/export/curl'
import { formatGrpcurlCommand } from '../../../../core/export/grpcurl'
import { hasGrpcContentType } from '../../../../core/protocol/grpc'
import type { RequestRecord } from '../../../../core/trace/format/record'
import { maskTraceData } from '../../../../core/trace/masking/export-mask'
import type { Exchange } from '../../../../core/trace/exchange'
import type { Trace } from '../../../../core/trace/trace'
import { RecordExplanation } from '../../../widgets/explain/explanation'
import { CompareVersionsButton } from '../../../widgets/explain/version-comparison'
import { FindingList } from '../../../widgets/findings/finding-list'
import {
  EmptyState,
  formatBytes,
  formatDuration,
  IconButton,
  Notice,
  SegmentedControl,
  showToast,
  showErrorToast,
} from '../../../components'
import { getCurrentLocale, useLocalize } from '../../../i18n/i18n'
import { countChunks } from '../common/record-summary'
import { isLocalCall, hasExchangeEnded } from '../../../../core/trace/exchange-status'
import { getRecordTime } from '../common/record-time'
import { ExchangeParties, TokenUsage } from '../log/event-log'
import { getRecordFindings } from '../../../state/trace-selectors/findings'
import { ContentActions, ContentFormatSelector, RecordContent } from './record-content'
import { getRecordDetails } from './record-details'
import './record-panel.css'
import { useLogText } from '../common/messages'
import { getExportMaskOptions, showMaskedCount } from '../../../widgets/export-masking/export-masking'
import { useHostSlots } from '../../../widgets/slots/host-slots'
import { useCursorSeq, useTraceView, useTraceViewStore } from '../../../state/trace-view/trace-view-context'

interface ExchangeProps {
  trace: Trace
  exchange: Exchange
  cursorSeq: number
}

function useSelectRecord(): (seq: number | undefined) => void {
  const { setSelection } = useTraceView()
  return (seq) => {
    if (seq !== undefined) setSelection({ kind: 'record', seq })
  }
}

function EventStepper({ exchange, cursorSeq, eventIndex }: ExchangeProps & { eventIndex: number }): ReactNode {
  const t = useLogText()
  const selectRecord = useSelectRecord()
  const total = countChunks(exchange, cursorSeq)
  return (
    <>
      <span className="log-number">{t('eventOf', { at: eventIndex + 1, total })}</span>
      <IconButton
        size="small"
        icon={ChevronLeft}
        label={t('previousEvent')}
        disabled={eventIndex === 0}
        onClick={() => selectRecord(exchange.chunks[eventIndex - 1])}
      />
      <IconButton
        size="small"
        icon={ChevronRight}
        label={t('nextEvent')}
        disabled={eventIndex + 1 >= total}
        onClick={() => selectRecord(exchange.chunks[eventIndex + 1])}
      />
    </>
  )
}

const commandFormatters = { curl: formatCurlCommand, grpcurl: formatGrpcurlCommand }
type Program = keyof typeof commandFormatters

async function copyCommand({ header }: Trace, request: RequestRecord, program: Program): Promise<void> {
  const { records, maskedCount } = maskTraceData(
    { header: { ...header, title: '' }, records: [request] },
    getExportMaskOptions(),
  )
  await navigator.clipboard.writeText(commandFormatters[program](records[0] as RequestRecord))
  showToast(() => useLogText.translate('copiedCurl', { program }))
  showMaskedCount(maskedCount)
}

function ExchangeActions({ trace, exchange: { task, request } }: ExchangeProps): ReactNode {
  const t = useLogText()
  const { setSelection } = useTraceView()
  const { ResendButton } = useHostSlots()
  const program = hasGrpcContentType(request.headers) ? 'grpcurl' : 'curl'
  return (
    <>
      {!isLocalCall(request) && (
        <>
          <IconButton
            size="small"
            icon={SquareTerminal}
            label={t('copyCurl', { program })}
            onClick={() => copyCommand(trace, request, program).catch(showErrorToast)}
          />
          <ResendButton trace={trace} request={request} />
        </>
      )}
      {task && (
        <IconButton
          size="small"
          icon={ListChecks}
          label={t('showTask')}
          onClick={() => setSelection({ kind: 'task', key: task.key })}
        />
      )}
    </>
  )
}

const timeFormatOptions = { hour: '2-digit', minute: '2-digit', second: '2-digit', fractionalSecondDigits: 3 } as const

function ExchangeRecord({ seq, ...exchangeProps }: ExchangeProps & { seq: number }): ReactNode {
  const t = useLogText()
  const localize = useLocalize()
  const selectRecord = useSelectRecord()
  const { trace, exchange, cursorSeq } = exchangeProps
  const { responseSeq = Infinity } = exchange
  const details = getRecordDetails(trace, exchange, seq, cursorSeq)
  const time = getRecordTime(trace, seq)
  const failure = hasExchangeEnded(exchange, cursorSeq) && details.eventIndex === undefined && exchange.end?.failure
  const sides = responseSeq <= cursorSeq ? (['request', 'response'] as const) : (['request'] as const)
  return (
    <div className="record-panel">
      <div>
        <div className="row">
          <h3 className="grow mono">{exchange.label}</h3>
          <CompareVersionsButton exchange={exchange} />
        </div>
        <div className="row">
          <ExchangeParties exchange={exchange} />
          <ExchangeActions {...exchangeProps} />
        </div>
      </div>
      <FindingList findings={details.findings} />
      {failure && <Notice tone={failure.cause === 'aborted' ? 'neutral' : 'danger'}>{localize(failure.text)}</Notice>}
      <RecordExplanation seq={details.bodySeq ?? seq} />
      <div className="row record-controls">
        <SegmentedControl
          label={t('side')}
          options={sides.map((value) => ({ value, label: t(value) }))}
          value={details.eventIndex === undefined ? details.side : 'event'}
          onValue={(side) => selectRecord(side === 'request' ? exchange.seq : responseSeq)}
        />
        <ContentFormatSelector side={details.side} />
      </div>
      <div>
        <div className="row">
          <code className="grow">{details.startLine}</code>
          {details.eventIndex === undefined ? (
            <TokenUsage exchange={exchange} cursorSeq={cursorSeq} />
          ) : (
            <EventStepper {...exchangeProps} eventIndex={details.eventIndex} />
          )}
        </div>
        <div className="row">
          <span className="log-preview">
            {new Date(time).toLocaleTimeString(getCurrentLocale(), { ...timeFormatOptions, hour12: false })}
            {seq !== exchange.seq && ` · ${t('afterRequest', { time: formatDuration(time - exchange.request.t) })}`}
            {` · ${formatBytes(details.byteCount)}`}
          </span>
          <ContentActions exchange={exchange} details={details} />
        </div>
        <RecordContent trace={trace} exchange={exchange} details={details} />
      </div>
    </div>
  )
}

/** Displays record `seq` of the enclosing view's trace. The parent supplies padding and scrolling. */
export function RecordPanel({ seq }: { seq: number }): ReactNode {
  const t = useLogText()
  const trace = useTraceViewStore((viewState) => viewState.trace)
  const exchange = trace?.getExchangeAt(seq)
  const cursorSeq = useCursorSeq()
  if (!trace || seq > cursorSeq)
    return (
      <EmptyState icon={Clock} title={t('notYet')}>
        {t('notYetHint')}
      </EmptyState>
    )
  if (!exchange) return <FindingList findings={getRecordFindings(trace, seq)} />
  return <ExchangeRecord trace={trace} exchange={exchange} cursorSeq={cursorSeq} seq={seq} />
}
