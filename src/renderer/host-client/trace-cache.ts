// The host stores the traces. The window keeps a reference-counted replica of each trace that it uses.
// A caller of `createTrace` or `acquireTrace` must call `releaseTrace`; a store retains the traces that it holds.
import { FRAME_HEADER_BYTES, parseFrameHeader } from '../../core/host-api/socket'
import { limits } from '../../core/common/limits'
import { createExchangeId, createTraceHeader } from '../../core/trace/format/record'
import type { TraceHeader, TraceKind } from '../../core/trace/format/record'
import { Trace } from '../../core/trace/trace'
import type { RecordingTransport } from '../../core/trace/recording/transport'
import { createRecordDecoder } from './record-decoder'
import { callSocket, subscribeToTrace, traceSubscriptions } from './socket'

/** How long a trace with no references stays open, so that displaying it again does not load it again. */
export const TRACE_IDLE_TIMEOUT_MS = 60_000

export interface TraceReplica {
  offset: number
  transport: RecordingTransport
  decodeRecords(bytes: Uint8Array): void
  referenceCount: number
  idleTimer?: ReturnType<typeof setTimeout>
  loading?: { bytes: number; resolve(): void }
}

const replicas = traceSubscriptions as Map<string, TraceReplica>
const pendingLoads = new Map<string, Promise<RecordingTransport>>()
const claimedRunIds = new Set<string>()
let onExchangeOpened: ((trace: Trace, exchangeId: string) => void) | undefined

/** Sets the function that is called for each exchange that this window opens. */
export function setExchangeListener(listener: typeof onExchangeOpened): void {
  onExchangeOpened = listener
}

function restartIdleTimer(replica: TraceReplica): void {
  clearTimeout(replica.idleTimer)
  if (replica.referenceCount === 0) replica.idleTimer = setTimeout(closeIdleReplica, TRACE_IDLE_TIMEOUT_MS, replica)
}

export function closeReplica({ transport, idleTimer }: TraceReplica): void {
  const { id } = transport.trace.header
  clearTimeout(idleTimer)
  replicas.delete(id)
  void callSocket('trace.close', { id })
}

function closeIdleReplica(replica: TraceReplica): void {
  const { header, exchanges } = replica.transport.trace
  if (claimedRunIds.has(header.id) || exchanges.some(({ end }) => !end)) return restartIdleTimer(replica)
  closeReplica(replica)
}

/** Does nothing when `trace` has been closed, even if its id has been opened again since. */
function changeReferenceCount(trace: Trace, change: 1 | -1): void {
  const replica = replicas.get(trace.header.id)
  if (replica?.transport.trace !== trace) return
  replica.referenceCount += change
  restartIdleTimer(replica)
}

export const retainTrace = (trace: Trace): void => changeReferenceCount(trace, 1)

/**
 * After the last release the trace is closed, once it has sent nothing for `TRACE_IDLE_TIMEOUT_MS`. A claimed run or
 * an unfinished exchange keeps it open.
 */
export const releaseTrace = (trace: Trace): void => changeReferenceCount(trace, -1)

/** The new replica has one reference. */
export function createReplica(header: TraceHeader): TraceReplica {
  const { id } = header
  const trace = new Trace(header)
  const recordActivity = (): void => {
    if (replicas.get(id) === replica) restartIdleTimer(replica)
  }
  const transport: RecordingTransport = {
    trace,
    open({ body, ...request }) {
      const exchange = createExchangeId()
      recordActivity()
      // The host rejects a body longer than `limits.messageBytes`, so one extra character is enough to send.
      void callSocket('relay.send', {
        id,
        exchange,
        request: { ...request, body: body?.slice(0, limits.messageBytes + 1) },
      })
      onExchangeOpened?.(trace, exchange)
      return exchange
    },
    abort: (exchange) => void callSocket('relay.abort', { exchange }),
    write(record) {
      recordActivity()
      void callSocket('trace.append', { id, record })
    },
  }
  const replica: TraceReplica = { offset: 0, transport, decodeRecords: createRecordDecoder(trace), referenceCount: 1 }
  subscribeToTrace(id, replica)
  return replica
}

export function handleFrame(frame: Uint8Array): void {
  const { id, offset } = parseFrameHeader(String.fromCharCode(...frame.subarray(0, FRAME_HEADER_BYTES)))
  const replica = replicas.get(id)
  // A frame with any other offset belongs to an earlier replica of this trace.
  if (!replica || offset !== replica.offset) return
  const bytes = frame.subarray(FRAME_HEADER_BYTES)
  replica.offset += bytes.length
  replica.decodeRecords(bytes)
  if (replica.loading && replica.offset >= replica.loading.bytes) replica.loading.resolve()
}

/** The host stores the trace from its first record, unless `scratch` is set. The caller owns one reference. */
export function createTrace(kind: TraceKind, title: string, { scratch = false } = {}): RecordingTransport {
  const header = createTraceHeader(kind, title)
  void callSocket('trace.create', { header, scratch })
  return createReplica(header).transport
}

/** Resolves once `replica` has the first `bytes` of its trace. It supports one caller at a time. */
export async function waitForBytes(replica: TraceReplica, bytes: number): Promise<void> {
  if (replica.offset < bytes)
    await new Promise<void>((resolve) => {
      replica.loading = { bytes, resolve }
    })
  replica.loading = undefined
}

/** Waits for the `bytes` that the host has stored, then asks it to end the exchanges that have no live connection. */
export async function syncReplica(replica: TraceReplica, bytes: number): Promise<void> {
  const { trace } = replica.transport
  await waitForBytes(replica, bytes)
  const exchanges = trace.exchanges.filter(({ end }) => !end).map((exchange) => exchange.id)
  if (exchanges.length === 0) return
  const { t } = trace.records.at(-1) ?? trace.header
  await callSocket('trace.endExchanges', { id: trace.header.id, offset: replica.offset, t, exchanges })
}

async function loadTrace(id: string): Promise<RecordingTransport> {
  const { header, bytes } = await callSocket('trace.find', { id })
  const replica = createReplica(header)
  await syncReplica(replica, bytes).finally(() => releaseTrace(replica.transport.trace))
  return replica.transport
}

/** Resolves with every stored record, and receives later ones. The caller owns one reference, unless it rejects. */
export async function acquireTrace(id: string): Promise<RecordingTransport> {
  let pendingTransport = pendingLoads.get(id) ?? replicas.get(id)?.transport
  if (!pendingTransport) {
    pendingTransport = loadTrace(id).finally(() => pendingLoads.delete(id))
    pendingLoads.set(id, pendingTransport)
  }
  const transport = await pendingTransport
  retainTrace(transport.trace)
  return transport
}

export function renameOpenTrace({ id, title }: { id: string; title: string }): void {
  const trace = replicas.get(id)?.transport.trace
  if (trace) trace.header.title = title.trim()
}

/** Returns false while another window or process holds the claim on the trace's run. */
export async function claimRun(id: string): Promise<boolean> {
  const isGranted = await callSocket('run.claim', { id })
  if (isGranted) claimedRunIds.add(id)
  return isGranted
}

export function releaseRun(id: string): void {
  claimedRunIds.delete(id)
  void callSocket('run.release', { id })
}
