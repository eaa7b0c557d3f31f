// The trace of a command that records until it is stopped. It continues in a new log when its own is deleted or too large.
import type { TraceHeader, TraceKind } from '../../core/trace/format/record'
import type { CommandTraces } from './command-traces'
import type { TraceLog, TraceLogListener } from './trace-log'
import type { TraceStore } from './trace-store'

export interface LiveTrace {
  /** The header of the first log. */
  header: TraceHeader
  getLog(): TraceLog
  /** `listener` receives the records of every log. */
  subscribe(listener: TraceLogListener): () => void
}

interface LiveTraceOptions {
  kind: TraceKind
  title: string
  /** Stops recording at the limit of one trace, for a copy that must fit in one file. */
  isSingleFile: boolean
}

export function createLiveTrace(
  traces: TraceStore,
  commandTraces: CommandTraces,
  { kind, title, isSingleFile }: LiveTraceOptions,
): LiveTrace {
  const listeners = new Set<TraceLogListener>()
  function subscribeToLog(log: TraceLog): void {
    const unsubscribe = log.subscribe(() => {
      unsubscribe()
      commandTraces.announce(log.header.id)
    })
    log.subscribe((records, bytes) => listeners.forEach((listener) => listener(records, bytes)))
  }
  const getLog = traces.createRollingLog(kind, title, {
    maxBytes: isSingleFile ? Infinity : undefined,
    onCreate: subscribeToLog,
  })
  return {
    header: getLog().header,
    getLog,
    subscribe(listener) {
      listeners.add(listener)
      return () => void listeners.delete(listener)
    },
  }
}
