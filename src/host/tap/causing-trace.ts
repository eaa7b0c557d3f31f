// Finds the conversation, run or other trace of this process that caused a proxied call: docs/watching.md.
import { setMostRecent } from '../../core/common/recent-entries'
import { getHeaderValue } from '../../core/protocol/http'
import { parties, type RequestRecord } from '../../core/trace/format/record'
import { parseTraceparent } from '../../core/trace/format/traceparent'
import { parseServerAddress } from '../../core/trace/server-address'
import type { TraceLog } from '../traces/trace-log'
import type { TraceStore } from '../traces/trace-store'

const MAX_RECENT_REQUESTS = 1000

type RequestFields = Omit<RequestRecord, 'type' | 't'>

export interface CausingTrace {
  log: TraceLog
  /** Unset if several calls could be the cause. */
  parent?: string
  /** Baton itself sent the request to the proxy, so `log` has its record already. */
  isRecorded: boolean
}

/** A call that a server on loopback is working on. */
interface OpenCall {
  port: number
  /** The call's id in `log`. */
  exchangeId: string
  /** Unset for the call of an outside client. */
  log?: TraceLog
}

const getUserAgent = ({ headers }: RequestFields): string => getHeaderValue(headers, 'user-agent') ?? ''

export class CausingTraceIndex {
  readonly #traces: TraceStore
  readonly #openCalls = new Map<string, OpenCall>()
  readonly #openCallsByPort = new Map<number, Set<OpenCall>>()
  /** Includes ended requests, because another process's record of one can be read after its end. */
  readonly #ownUserAgents = new Map<string, string>()

  constructor(traces: TraceStore) {
    this.#traces = traces
  }

  /** Adds a request that this process sends. */
  addOwnRequest(request: RequestFields, log: TraceLog): void {
    setMostRecent(this.#ownUserAgents, request.id, getUserAgent(request), MAX_RECENT_REQUESTS)
    this.#addOpenCall(request, request.id, log)
  }

  /** Adds a request that a proxy received, and returns its cause. `tapPort` is set for a tap of this process. */
  addProxiedRequest(request: RequestFields, tapPort?: number): CausingTrace | undefined {
    const cause = this.#findCause(request, tapPort)
    // Baton's own record has the tap's address, so the tap's record supplies the port of the agent.
    this.#addOpenCall(request, cause?.isRecorded && cause.parent ? cause.parent : request.id, cause?.log)
    return cause
  }

  endRequest(id: string): void {
    const call = this.#openCalls.get(id)
    if (call) this.#openCallsByPort.get(call.port)?.delete(call)
    this.#openCalls.delete(id)
  }

  #addOpenCall({ id, protocol, method, url }: RequestFields, exchangeId: string, log: TraceLog | undefined): void {
    const address = method === 'POST' && (protocol === 'a2a' || protocol === 'mcp') && parseServerAddress(url)
    if (!address || !address.isLoopback) return
    const call = { port: address.port, exchangeId, log }
    this.#openCalls.set(id, call)
    this.#openCallsByPort.set(call.port, (this.#openCallsByPort.get(call.port) ?? new Set()).add(call))
  }

  #findCause(request: RequestFields, tapPort: number | undefined): CausingTrace | undefined {
    const { traceId = '', spanId = '' } = parseTraceparent(request.headers) ?? {}
    const log = this.#traces.findWritable(traceId)
    if (!log) return this.#inferCause(request)
    const parentRequest = log.openRequests.get(spanId)
    // An agent may forward `traceparent` unchanged, so the span id alone does not show that Baton is the caller.
    const isRecorded =
      tapPort === undefined
        ? this.#ownUserAgents.get(spanId) === getUserAgent(request)
        : !!parentRequest && parseServerAddress(parentRequest.url)?.port === tapPort
    if (isRecorded || parentRequest) return { log, parent: spanId, isRecorded }
    // An instrumented agent keeps the trace id, and sends the id of its own span.
    const inferredCause = this.#inferCause(request)
    if (inferredCause?.log === log) return inferredCause
    const ownRequests = [...log.openRequests.values()].filter(({ from }) => from === parties.client)
    return { log, parent: ownRequests.length === 1 ? ownRequests[0]?.id : undefined, isRecorded }
  }

  /** Returns a trace only if all the calls that the sender's process is working on belong to it. */
  #inferCause({ callerPorts = [] }: RequestFields): CausingTrace | undefined {
    const calls = callerPorts.values().flatMap((port) => this.#openCallsByPort.get(port) ?? [])
    const firstCall = calls.next().value
    if (!firstCall?.log || firstCall.log.isDetached) return undefined
    let parent: string | undefined = firstCall.exchangeId
    for (const { log, exchangeId } of calls) {
      if (log !== firstCall.log) return undefined
      if (exchangeId !== parent) parent = undefined
    }
    return { log: firstCall.log, parent, isRecorded: false }
  }
}
