// Decides the caller, the callee and the parent of each exchange, from the records before it: docs/watching.md.
import { toLocalizedText } from '../common/localized-text'
import { readCard } from '../protocol/card/card'
import type { JsonObject } from '../common/json'
import type { Call } from '../protocol/model'
import type { Exchange, ExchangeCause } from './exchange'
import { parties, type RequestRecord, type TraceKind } from './format/record'
import type { NamedAgent } from './party-names'
import { ActiveCalls, type ActiveCall } from './active-calls'
import { createLink, linkByElimination, linkToKnownCaller, type Link, type ProxiedCall } from './cause-rules'
import { getClientKey, OutsideCallers } from './outside-callers'
import { parseServerAddress } from './server-address'
import { isNamedByAddress, ServerParties } from './server-parties'
import { readModelName } from './service-names'
import { getStudentParty } from './students'
import { parseTraceparent } from './format/traceparent'

export class CauseIndex {
  readonly #servers = new ServerParties()
  readonly #outsideCallers = new OutsideCallers()
  readonly #studentNames = new Set<string>()
  readonly #activeCalls = new ActiveCalls()
  readonly #roots = new Map<Exchange, Exchange>()
  /** The outside callers and the agents that they have sent a message to. */
  readonly #entryPoints = new Set<string>()
  readonly #canInfer: boolean
  #names: NamedAgent[] | undefined

  /** A hosted agent's own calls are recorded with their parent, so its `incoming` calls never cause each other. */
  constructor(traceKind: TraceKind) {
    this.#canInfer = traceKind !== 'incoming'
  }

  /** Returns the same array until a name changes. */
  listNames(): readonly NamedAgent[] {
    this.#names ??= [
      ...this.#servers
        .getNames()
        .entries()
        .map(([id, name]) => ({ id, name: toLocalizedText(name) })),
      ...this.#outsideCallers.listNames(),
      ...Array.from(this.#studentNames, (name) => ({ id: getStudentParty(name), name: toLocalizedText(name) })),
    ]
    return this.#names
  }

  resolveCause(request: RequestRecord, call: Call | undefined, recordedParent: Exchange | undefined): ExchangeCause {
    const callee = this.#servers.resolveCallee(request, call, parseServerAddress(request.url))
    if (request.from !== parties.outside) return { callee, ...createLink(request.from, { parent: recordedParent }) }
    if (request.studentName) return { callee, ...createLink(this.#resolveStudent(request.studentName)) }
    const proxiedCall = { request, callee, recordedParent, ...parseTraceparent(request.headers) }
    const link = this.#canInfer && request.callerAddress ? this.#inferLink(proxiedCall) : undefined
    if (link) return { callee, ...link }
    const caller = this.#resolveOutsideCaller(request, call)
    if (call?.message) this.#entryPoints.add(`${getClientKey(request)} ${callee}`)
    return { callee, ...createLink(caller, { parent: recordedParent }) }
  }

  addExchange(exchange: Exchange): void {
    const { request, call, label, parent } = exchange
    const root = (parent && this.#roots.get(parent)) ?? exchange
    this.#roots.set(exchange, root)
    if (request.protocol === 'model' && isNamedByAddress(request)) this.addServiceName(exchange, readModelName(request))
    const startsWork = call ? call.message && call.operation !== 'notify' : label.startsWith('tools/call')
    const address = startsWork && parseServerAddress(request.url)
    if (address) this.#activeCalls.add({ exchange, address, root, traceId: parseTraceparent(request.headers)?.traceId })
  }

  addCard(exchange: Exchange, cardJson: JsonObject): void {
    this.#servers.addCard(exchange, readCard(cardJson, exchange.request.url).card)
    this.#names = undefined
  }

  addServiceName(exchange: Exchange, name: string | undefined): void {
    if (name && this.#servers.addServiceName(exchange, name)) this.#names = undefined
  }

  endExchange(exchange: Exchange): void {
    this.#activeCalls.endExchange(exchange)
  }

  #resolveStudent(name: string): string {
    if (!this.#studentNames.has(name)) this.#names = undefined
    this.#studentNames.add(name)
    return getStudentParty(name)
  }

  #resolveOutsideCaller(request: RequestRecord, call: Call | undefined): string {
    const previousCount = this.#outsideCallers.count
    const caller = this.#outsideCallers.resolveCaller(request, call)
    if (this.#outsideCallers.count !== previousCount) this.#names = undefined
    return caller
  }

  /** Returns undefined if no party of the trace can have sent the request. */
  #inferLink(proxiedCall: ProxiedCall): Link | undefined {
    const { request, traceId, spanId, recordedParent } = proxiedCall
    const { callerPorts } = request
    const candidates = this.#findCandidates(callerPorts, traceId)
    // Baton may have reached the agent through a tap, whose port is not one of `callerPorts`.
    const joinedLink =
      recordedParent &&
      createLink(recordedParent.callee, {
        parent: recordedParent,
        isCallerInferred: true,
        isParentInferred: recordedParent.id !== spanId,
      })
    if (joinedLink && !candidates?.length) return joinedLink
    const caller = this.#findCallingServer(request)
    if (caller) return linkToKnownCaller(caller, candidates ?? [], traceId)
    if (callerPorts?.length === 0 || this.#isEntryCall(proxiedCall)) return undefined
    if (!candidates) return createLink(parties.unknown)
    return linkByElimination(proxiedCall, candidates) ?? joinedLink
  }

  /** Returns the active calls whose server can be the caller, or undefined if there are too many to read. */
  #findCandidates(callerPorts: number[] | undefined, traceId: string | undefined): ActiveCall[] | undefined {
    const activeCalls = this.#activeCalls.findCandidates(traceId)
    // The proxies listen on loopback, so a remote agent cannot be the caller.
    if (!callerPorts) return activeCalls?.filter(({ address }) => address.isLoopback)
    const candidates = activeCalls?.filter(({ address }) => callerPorts.includes(address.port))
    // The caller may have started this trace while it worked on a call of another.
    return candidates?.length === 0 && traceId ? this.#findCandidates(callerPorts, undefined) : candidates
  }

  /** Returns the party whose process sent `request`, if that process serves nothing else. */
  #findCallingServer({ callerPorts = [], url }: RequestRecord): string | undefined {
    const [port] = callerPorts
    if (port === undefined || callerPorts.length > 1 || port === parseServerAddress(url)?.port) return undefined
    return this.#servers.resolveLocalParty(port)
  }

  /** A client that has sent this agent a top-level message before is taken to be doing so again. */
  #isEntryCall({ request, callee, recordedParent }: ProxiedCall): boolean {
    return !recordedParent && this.#entryPoints.has(`${getClientKey(request)} ${callee}`)
  }
}
