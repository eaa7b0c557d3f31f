// Copies each call that `baton watch` or `baton tap` records in another process to the trace of this one that caused it.
import { getProblemText } from '../../core/common/problem'
import {
  getTimestamp,
  parties,
  type ExchangeFailure,
  type RequestRecord,
  type TraceRecord,
} from '../../core/trace/format/record'
import type { HostStateStore } from '../system/state-store'
import type { CommandTraces } from '../traces/command-traces'
import type { TraceLog } from '../traces/trace-log'
import type { TraceStore } from '../traces/trace-store'
import { TraceTail } from '../traces/trace-tail'
import type { CausingTraceIndex } from './causing-trace'

const POLL_INTERVAL_MS = 50

const commandEndedFailure: ExchangeFailure = {
  cause: 'cut',
  text: {
    en: 'The command that was recording this exchange stopped before it ended.',
    zh: '这次交互尚未结束，记录它的命令就已停止。',
  },
}

interface FollowedTrace {
  tail: TraceTail
  /** Each open exchange, with the log that it is copied to, if any. */
  openExchanges: Map<string, TraceLog | undefined>
}

interface JoinerDependencies {
  traces: TraceStore
  commandTraces: CommandTraces
  state: HostStateStore
  causingTraces: CausingTraceIndex
  closeSignal: AbortSignal
}

export class CommandCallJoiner {
  readonly #dependencies: JoinerDependencies
  readonly #followedTraces = new Map<string, FollowedTrace>()
  /** The traces that have been read to their end. */
  readonly #finishedIds = new Set<string>()
  readonly #ownExchangeIds = new Set<string>()
  #pollTimer: NodeJS.Timeout | undefined
  #isStarted = false

  constructor(dependencies: JoinerDependencies) {
    this.#dependencies = dependencies
  }

  /** Call it before each request of a window. No call that was recorded before the first one can have its cause here. */
  start(): void {
    if (this.#isStarted) return
    this.#isStarted = true
    const { traces, commandTraces, state } = this.#dependencies
    commandTraces.reload()
    this.#followNewTraces()
    for (const { tail } of this.#followedTraces.values()) tail.seekToEnd()
    traces.observeExchanges((record, log) => {
      if (record.type === 'end') this.#endOwnRequest(record.id)
      else if (record.from !== parties.outside) this.#addOwnRequest(record, log)
    })
    state.subscribe((change) => {
      if (change.commandTraces) this.#readTraces()
    })
  }

  #addOwnRequest(request: RequestRecord, log: TraceLog): void {
    this.#readTraces()
    this.#ownExchangeIds.add(request.id)
    this.#dependencies.causingTraces.addOwnRequest(request, log)
  }

  /** The reducer nests a call only under an open one, so the calls that `id` caused are copied before its end record. */
  #endOwnRequest(id: string): void {
    if (!this.#ownExchangeIds.delete(id)) return
    this.#dependencies.commandTraces.reload()
    this.#readTraces()
    this.#dependencies.causingTraces.endRequest(id)
  }

  #followNewTraces(): void {
    const { traces, state } = this.#dependencies
    for (const { traceId } of state.current.commandTraces)
      if (!this.#followedTraces.has(traceId) && !this.#finishedIds.has(traceId))
        this.#followedTraces.set(traceId, { tail: new TraceTail(traces.getPath(traceId)), openExchanges: new Map() })
  }

  #readTraces(): void {
    const { state, closeSignal } = this.#dependencies
    if (closeSignal.aborted) return
    this.#followNewTraces()
    for (const [id, followedTrace] of this.#followedTraces) {
      for (const record of followedTrace.tail.readRecords()) this.#copyRecord(record, followedTrace)
      if (state.current.commandTraces.some(({ traceId, isRecording }) => traceId === id && isRecording)) continue
      this.#followedTraces.delete(id)
      this.#finishedIds.add(id)
      for (const exchangeId of followedTrace.openExchanges.keys())
        this.#failExchange(exchangeId, commandEndedFailure, followedTrace)
    }
    clearTimeout(this.#pollTimer)
    if (this.#followedTraces.size > 0) this.#pollTimer = setTimeout(() => this.#readTraces(), POLL_INTERVAL_MS).unref()
  }

  #copyRecord(record: TraceRecord, followedTrace: FollowedTrace): void {
    const { causingTraces } = this.#dependencies
    const { openExchanges } = followedTrace
    if (record.type === 'request') {
      const cause = causingTraces.addProxiedRequest(record)
      const log = cause?.isRecorded ? undefined : cause?.log
      openExchanges.set(record.id, log)
      log?.append({ ...record, parent: cause?.parent })
    } else if (record.type === 'finding') openExchanges.get(record.exchange ?? '')?.append(record)
    else if (record.type === 'response' || record.type === 'chunk') {
      const log = openExchanges.get(record.id)
      try {
        log?.assertNotFull()
        // A deleted trace keeps its later records in memory, where an endless stream would accumulate.
        if (!log?.isDetached) log?.append(record)
      } catch (error) {
        this.#failExchange(record.id, { cause: 'too-large', text: getProblemText(error) }, followedTrace)
      }
    } else if (record.type === 'end') {
      openExchanges.get(record.id)?.append(record)
      openExchanges.delete(record.id)
      causingTraces.endRequest(record.id)
    }
  }

  #failExchange(id: string, failure: ExchangeFailure, followedTrace: FollowedTrace): void {
    this.#copyRecord({ type: 'end', t: getTimestamp(), id, failure }, followedTrace)
  }
}
