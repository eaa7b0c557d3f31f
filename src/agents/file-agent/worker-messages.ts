// The messages between `AgentWorker` and its thread, which runs resources/agent-worker.ts.
import type { Stats } from 'node:fs'

export type FileVersion = Pick<Stats, 'ino' | 'size' | 'mtimeMs' | 'ctimeMs'>

export interface SourceLocation {
  path: string
  /** Starts at 1. */
  line: number
}

export interface CodeError {
  message: string
  location?: SourceLocation
}

export interface OutputQuota {
  outputCount: number
  /** The size of the outputs as JSON. */
  byteCount: number
}

/** Values cross the thread boundary as JSON text, because `structuredClone` rejects a raw JSON number. */
export type HostMessage =
  | { type: 'ping' }
  | { type: 'start'; turnId: number; turnJson: string; quota: OutputQuota }
  /** Accepts the outputs so far, and resumes `answer` until an output with `isSuspended`. */
  | { type: 'next'; turnId: number }
  /** Asks for the location of the `yield` at which `answer` is suspended. */
  | { type: 'locate'; turnId: number }
  | { type: 'end'; turnId: number; isAborted: boolean }
  | { type: 'earlier-tasks'; turnId: number; tasksJson?: string; errorMessage?: string }

/** A response to `next` or `locate`. */
export type TurnResponse =
  /** Unless `isSuspended` is set, another response follows without a request. */
  | { type: 'output'; outputJson: string; isSuspended: boolean }
  | { type: 'quota-exceeded' }
  | { type: 'done'; hasReturnValue: boolean }
  | { type: 'not-generator' }
  | { type: 'error'; error: CodeError }
  | { type: 'location'; location?: SourceLocation }

/**
 * A turn's id and the `outputJson` of an output without `isSuspended`. A string crosses the thread boundary about ten
 * times faster than an object.
 */
export type CompactOutput = `${number} ${string}`

export type WorkerMessage =
  | { type: 'pong' }
  /** Sent before the file is read. `version` is undefined for an import that does not exist. */
  | { type: 'file'; path: string; version?: FileVersion }
  /** `definitionJson` is the default export, with `true` in place of each function. */
  | { type: 'loaded'; definitionJson: string; hasAnswerFunction: boolean }
  | { type: 'crashed'; error: CodeError }
  | { type: 'get-earlier-tasks'; turnId: number }
  | { type: 'response'; turnId: number; response: TurnResponse }
