// Sends one HTTP request through a `RecordingTransport`, and waits for its records. Nothing here depends on an agent.
import type { Exchange } from '../../trace/exchange'
import { getTimestamp } from '../../trace/format/record'
import { isEventStream } from '../../protocol/http'
import type { Trace } from '../../trace/trace'
import type { OutgoingRequest, RecordingTransport } from '../../trace/recording/transport'
import { getRedirectUrl, MAX_REDIRECTS } from '../../protocol/redirect'
import type { Finding } from '../../protocol/rules/finding'
import type { AgentEvent } from '../../protocol/model'

/** How long to read a body that is not needed to its end: a redirect's, or an unexpected event stream. */
const BODY_TIMEOUT_MS = 1000

export interface CallOptions {
  /** The flow step that the records belong to. */
  step?: string
  signal?: AbortSignal
  /** Whether to return in `auth-required` even if the agent keeps its stream open to continue the task later. */
  returnsOnAuthRequired?: boolean
  /** Whether aborting `signal` only stops following a task. By default it cancels the task at the agent. */
  detachesOnAbort?: boolean
}

export interface WaitOptions {
  timeoutMs?: number
  signal?: AbortSignal
}

/**
 * Resolves when `predicate` is truthy, `timeoutMs` has elapsed or `signal` has aborted. Give `exchangeId` if `predicate`
 * reads only that exchange, so that concurrent requests do not evaluate each other's predicates.
 */
export function waitUntil(
  trace: Trace,
  predicate: () => unknown,
  { timeoutMs, signal, exchangeId }: WaitOptions & { exchangeId?: string } = {},
): Promise<void> {
  if (predicate() || signal?.aborted) return Promise.resolve()
  return new Promise((resolve) => {
    const finish = (): void => {
      unsubscribe()
      clearTimeout(timer)
      signal?.removeEventListener('abort', finish)
      resolve()
    }
    const unsubscribe = trace.subscribe(() => predicate() && finish(), exchangeId)
    const timer = timeoutMs === undefined ? undefined : setTimeout(finish, timeoutMs)
    signal?.addEventListener('abort', finish)
  })
}

/** Waits for `exchange` to end, and aborts it when `timeoutMs` elapses or `signal` aborts. */
export async function closeExchange(
  transport: RecordingTransport,
  exchange: Exchange,
  waitOptions: WaitOptions,
): Promise<void> {
  await waitUntil(transport.trace, () => exchange.end, { ...waitOptions, exchangeId: exchange.id })
  if (!exchange.end) transport.abort(exchange.id)
  await transport.trace.waitUntil(() => exchange.end, exchange.id)
}

/**
 * Sends a request and follows its redirects. Resolves with the last exchange when it has a response or has ended, or
 * when `waitOptions` ends the wait. The host adds a credential only for the origins that it was granted to.
 */
export async function openRequest(
  transport: RecordingTransport,
  request: OutgoingRequest,
  waitOptions: WaitOptions,
  onOpen?: (exchange: Exchange) => void,
): Promise<Exchange> {
  const { trace } = transport
  let nextRequest = request
  for (let redirectCount = 0; ; redirectCount++) {
    const id = transport.open(nextRequest)
    await trace.waitUntil(() => trace.getExchange(id), id)
    const exchange = trace.getExchange(id) as Exchange
    onOpen?.(exchange)
    await waitUntil(trace, () => exchange.response ?? exchange.end, { ...waitOptions, exchangeId: id })
    const redirectUrl = exchange.response && getRedirectUrl(exchange.request, exchange.response)
    if (!redirectUrl || redirectCount === MAX_REDIRECTS || waitOptions.signal?.aborted) return exchange
    await closeExchange(transport, exchange, { timeoutMs: BODY_TIMEOUT_MS })
    nextRequest = { ...request, url: redirectUrl.href, redirectedFrom: id }
  }
}

/** Sends a request that expects a single body, and resolves when its exchange has ended. */
export async function completeRequest(
  transport: RecordingTransport,
  request: OutgoingRequest,
  waitOptions: WaitOptions,
): Promise<Exchange> {
  const exchange = await openRequest(transport, request, waitOptions)
  let { timeoutMs } = waitOptions
  if (!exchange.response) timeoutMs = 0
  else if (isEventStream(exchange.response.headers)) timeoutMs = BODY_TIMEOUT_MS
  await closeExchange(transport, exchange, { signal: waitOptions.signal, timeoutMs })
  return exchange
}

/** Returns the first event of an exchange's response, skipping heartbeats. */
export function getFirstEvent(trace: Trace, { chunks }: Exchange): AgentEvent | undefined {
  const seq = chunks.find((chunk) => trace.getSummaryAt(chunk)?.kind !== 'comment')
  return seq === undefined ? undefined : trace.getEventAt(seq)
}

/**
 * Records a finding that cannot be derived from the traffic, and waits until it is in the trace. `final` means that the
 * client has stopped following the exchange's task.
 */
export async function recordFinding(
  transport: RecordingTransport,
  finding: Finding,
  exchange?: Exchange,
  final?: true,
): Promise<void> {
  const { records } = transport.trace
  let cursor = records.length
  transport.write({ type: 'finding', t: getTimestamp(), exchange: exchange?.id, finding, final })
  await transport.trace.waitUntil(() => {
    for (; cursor < records.length; cursor++) {
      const record = records[cursor]
      if (record?.type === 'finding' && record.exchange === exchange?.id && record.finding.rule === finding.rule)
        return true
    }
    return false
  })
}
