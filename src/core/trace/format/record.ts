// The trace format: docs/trace-format.md.
import type { Finding } from '../../protocol/rules/finding'
import type { RunRecord } from './run-record'
import type { LocalizedText } from '../../common/localized-text'
import type { HeaderList } from '../../protocol/http'

/** Format 2 only adds records and optional fields, so one schema reads both formats, and a format 1 trace can be continued. */
export const TRACE_VERSION = 2

export const traceKinds = ['run', 'conversation', 'incoming', 'tap', 'watch', 'check', 'resend', 'import'] as const
export type TraceKind = (typeof traceKinds)[number]

export interface TraceHeader {
  format: 'baton-trace'
  version: 1 | typeof TRACE_VERSION
  /** 32 hex digits: the trace id in `traceparent`. */
  id: string
  kind: TraceKind
  title: string
  t: number
}

export const trafficProtocols = ['a2a', 'model', 'search', 'mcp', 'http'] as const
export type TrafficProtocol = (typeof trafficProtocols)[number]

/** The parties that are not agents. Every other party is named by an agent's id or a host. */
export const parties = {
  client: 'client',
  outside: 'outside',
  /** Never recorded. The reducer uses it when several parties can have sent a call. */
  unknown: 'unknown',
  model: 'model',
  search: 'search',
  tools: 'tools',
} as const

interface ExchangeRecordBase {
  /** Milliseconds since 1970, with a fraction. */
  t: number
  /** 16 hex digits: the span id in `traceparent`. */
  id: string
}

/** Set only when a body's bytes are not the UTF-8 encoding of its decoded text. */
export interface OriginalBytes {
  base64?: string
  /** The encoding that the text was decoded with, unless it is UTF-8. */
  charset?: string
}

export interface RequestRecord extends ExchangeRecordBase, OriginalBytes {
  type: 'request'
  /** The exchange that caused this one. */
  parent?: string
  protocol: TrafficProtocol
  from: string
  /** The IP address and port of an outside caller's connection. */
  callerAddress?: string
  /** The TCP ports that the caller's process listens on, if that process could be found. */
  callerPorts?: number[]
  /** The student who called a shared agent. */
  studentName?: string
  to: string
  /** The flow step that sent it. */
  step?: string
  method: string
  url: string
  headers: HeaderList
  body?: string
}

export interface ResponseRecord extends ExchangeRecordBase {
  type: 'response'
  status: number
  headers: HeaderList
}

/** One SSE event, one line of a JSON Lines stream, one gRPC message, or a whole body. Concatenated, they are the response body. */
export interface ChunkRecord extends ExchangeRecordBase, OriginalBytes {
  type: 'chunk'
  text: string
}

export const failureCauses = [
  'refused',
  'dns',
  'tls',
  'proxy',
  'connect-timeout',
  'idle-timeout',
  'cut',
  'too-large',
  'aborted',
  'other',
] as const

/** Why an exchange did not end normally. `aborted` means that the caller closed the connection. */
export interface ExchangeFailure {
  cause: (typeof failureCauses)[number]
  text: LocalizedText
}

export interface EndRecord extends ExchangeRecordBase {
  type: 'end'
  failure?: ExchangeFailure
  /** The trailers of a gRPC call. */
  trailers?: HeaderList
}

/** A finding that cannot be derived from the recorded traffic, such as a fallback that the client chose. */
export interface FindingRecord {
  type: 'finding'
  t: number
  exchange?: string
  finding: Finding
  /** The client stopped following the exchange's task for this reason, before the task had settled. */
  final?: boolean
}

export type TraceRecord = RequestRecord | ResponseRecord | ChunkRecord | EndRecord | FindingRecord | RunRecord

/** The contents of a trace file, before they are reduced. */
export interface TraceData {
  header: TraceHeader
  records: TraceRecord[]
}

export const getTimestamp = (): number => Math.round((performance.timeOrigin + performance.now()) * 1000) / 1000

export const createTraceId = (): string => crypto.randomUUID().replaceAll('-', '')
/** The last two groups of a UUID have 16 hex digits. */
export const createExchangeId = (): string => crypto.randomUUID().slice(19).replace('-', '')

export const createTraceHeader = (kind: TraceKind, title: string): TraceHeader => ({
  format: 'baton-trace',
  version: TRACE_VERSION,
  id: createTraceId(),
  kind,
  title,
  t: getTimestamp(),
})
