// The WebSocket between the window and the host. Text frames carry calls and state as JSON, and binary frames carry
// the bytes of trace files.
import type { RunRecord } from '../trace/format/run-record'
import type { Problem } from '../common/problem'
import type { LocalizedText } from '../common/localized-text'
import type { FindingRecord, TraceHeader } from '../trace/format/record'
import type { OutgoingRequest } from '../trace/recording/transport'
import type { HostCalls, HostState } from './contract'

/**
 * The window sends this name, the launch token and its id as subprotocols, because `Sec-WebSocket-Protocol` is the only
 * header that a page can set on a WebSocket.
 */
export const SOCKET_PROTOCOL = 'baton'

/** A file to import is sent with PUT, because the browser then reads it without using the window's thread. */
export const IMPORT_PATH = '/imports/'

/** The calls that the window's host client makes internally, to replicate traces and relay requests. */
export interface TraceCalls {
  'trace.create'(trace: { header: TraceHeader; scratch: boolean }): void
  'trace.find'(trace: { id: string }): { header: TraceHeader; bytes: number }
  'trace.close'(trace: { id: string }): void
  /** Allows one upload of a native trace file to `IMPORT_PATH` + `id`. Nothing is stored before `import.finish`. */
  'import.start'(trace: { id: string }): void
  /** Waits until the trace can be followed. It throws if the import fails before that. */
  'import.waitForHeader'(trace: { id: string }): TraceHeader
  /** Call it after the upload. It returns the size of the masked trace, or throws the reason why the import failed. */
  'import.getSize'(trace: { id: string }): number
  /** Stores the trace. The result is a notice if the file is missing its end. */
  'import.finish'(trace: { id: string }): LocalizedText | undefined
  'import.discard'(trace: { id: string }): void
  /** Ends the exchanges that were open at `offset` and that no process is still serving. */
  'trace.endExchanges'(open: { id: string; offset: number; t: number; exchanges: string[] }): void
  'run.claim'(trace: { id: string }): boolean
  'run.release'(trace: { id: string }): void
  'relay.send'(params: { id: string; exchange: string; request: OutgoingRequest }): void
  'relay.abort'(params: { exchange: string }): void
  'trace.append'(entry: { id: string; record: FindingRecord | RunRecord }): void
}

export type SocketCalls = HostCalls & TraceCalls
export type CallName = keyof SocketCalls
export type CallParams<Name extends CallName> = Parameters<SocketCalls[Name]>[0]
export type CallResult<Name extends CallName> = ReturnType<SocketCalls[Name]>

/** The host's implementations of the calls in `Name`. */
export type CallHandlers<Name extends CallName> = {
  [Each in Name]: (params: CallParams<Each>) => CallResult<Each> | Promise<CallResult<Each>>
}

/** `n` is a sequence number, so a call that is resent after a reconnect gets its reply without running twice. */
export interface SocketCall {
  n: number
  name: CallName
  params: unknown
}

export interface WindowBatch {
  calls: SocketCall[]
  /** The window has received the reply to every call whose `n` is less than this. */
  answered: number
  /** The traces that the host should stream, each from a byte offset. */
  follow: [id: string, offset: number][]
}

export interface SocketReply {
  n: number
  result?: unknown
  problem?: { text: LocalizedText; kind: Problem['kind'] }
}

export interface HostBatch {
  replies: SocketReply[]
  state: Partial<HostState>
}

/** A binary frame is a trace's id and a byte offset in hex, then the bytes at that offset. */
export const FRAME_HEADER_BYTES = 44

export const formatFrameHeader = (id: string, offset: number): string => id + offset.toString(16).padStart(12, '0')

export const parseFrameHeader = (frameHeader: string): { id: string; offset: number } => ({
  id: frameHeader.slice(0, 32),
  offset: Number.parseInt(frameHeader.slice(32), 16),
})
