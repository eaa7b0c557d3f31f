// The calls that a server is working on, each of which can be the cause of a later call.
import { isFinished, isWaiting } from '../protocol/model'
import type { Exchange } from './exchange'
import type { ServerAddress } from './server-address'

export interface ActiveCall {
  exchange: Exchange
  address: ServerAddress
  traceId?: string
  /** The top-level exchange that this one is nested in, or this one. */
  root: Exchange
}

/** A larger set counts as ambiguous without being read, which makes the cost of a request constant. */
const MAX_CANDIDATES = 64
const MAX_BACKGROUND_CALLS = 16

function hasRunningTask({ task }: Exchange): boolean {
  const state = task?.statuses.at(-1)?.state
  return state !== undefined && !isFinished(state) && !isWaiting(state)
}

export class ActiveCalls {
  readonly #calls = new Map<Exchange, ActiveCall>()
  /** The key `undefined` has the calls without a `traceparent`. */
  readonly #callsByTraceId = new Map<string | undefined, Set<ActiveCall>>()
  /** Exchanges that have ended while their task continues, oldest first. */
  readonly #backgroundExchanges = new Set<Exchange>()

  add(call: ActiveCall): void {
    this.#calls.set(call.exchange, call)
    const calls = this.#callsByTraceId.get(call.traceId) ?? new Set()
    this.#callsByTraceId.set(call.traceId, calls.add(call))
  }

  endExchange(exchange: Exchange): void {
    if (!this.#calls.has(exchange)) return
    this.#backgroundExchanges.add(exchange)
    this.#removeFinishedCalls()
  }

  /** Returns the calls that can have caused a request with `traceId`, or undefined if there are too many. */
  findCandidates(traceId: string | undefined): ActiveCall[] | undefined {
    this.#removeFinishedCalls()
    const tracedCalls = traceId === undefined ? undefined : this.#callsByTraceId.get(traceId)
    if (!tracedCalls) return this.#calls.size > MAX_CANDIDATES ? undefined : [...this.#calls.values()]
    const untracedCalls = this.#callsByTraceId.get(undefined) ?? new Set()
    if (tracedCalls.size + untracedCalls.size > MAX_CANDIDATES) return undefined
    // The server of an earlier call without a `traceparent` may have started this trace.
    const firstSeq = tracedCalls.values().next().value?.exchange.seq ?? 0
    return [...untracedCalls.values().filter(({ exchange }) => exchange.seq < firstSeq), ...tracedCalls]
  }

  #removeFinishedCalls(): void {
    for (const exchange of this.#backgroundExchanges) {
      const call = this.#calls.get(exchange)
      if (!call || (hasRunningTask(exchange) && this.#backgroundExchanges.size <= MAX_BACKGROUND_CALLS)) continue
      this.#backgroundExchanges.delete(exchange)
      this.#calls.delete(exchange)
      const calls = this.#callsByTraceId.get(call.traceId)
      calls?.delete(call)
      if (!calls?.size) this.#callsByTraceId.delete(call.traceId)
    }
  }
}
