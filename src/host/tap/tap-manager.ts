// Starts and stops taps. The taps that run at the same time record into one trace.
import type { TapEntry } from '../../core/host-api/contract'
import type { Fault } from '../../core/protocol/faults'
import { parseAgentUrl } from '../../core/protocol/url'
import { Problem } from '../../core/common/problem'
import { createExchangeId } from '../../core/trace/format/record'
import type { Mask } from '../../core/trace/masking/mask'
import type { HttpClient } from '../relay/http/http-client'
import type { RouteSelector } from '../relay/http/proxy'
import type { Relay } from '../relay/relay'
import type { HostStateStore } from '../system/state-store'
import type { TraceLog } from '../traces/trace-log'
import type { TraceStore } from '../traces/trace-store'
import { HeldRequests } from './breakpoints/held-requests'
import { toTapUrl } from './card-urls'
import type { CausingTraceIndex } from './causing-trace'
import { getPort } from '../relay/http/no-proxy'
import type { TapContext } from './tap-call'
import type { TapServer } from './tap-server'

const MAX_PORT = 65_535

export interface TapOptions {
  /** A free port is used if this is 0 or unavailable. */
  port?: number
  faults?: Fault[]
  /** Supplies the trace, if this is the first running tap. */
  getLog?(): TraceLog
}

export interface TapManager {
  start(address: string, options?: TapOptions): Promise<TapEntry>
  setFaults(id: string, faults: Fault[]): void
  setBreakpoint(id: string, hasBreakpoint: boolean): void
  heldRequests: HeldRequests
  stop(id: string): Promise<void>
}

interface TapManagerDependencies {
  mask: Mask
  state: HostStateStore
  traces: TraceStore
  causingTraces: CausingTraceIndex
  httpClient: HttpClient
  selectRoutes: RouteSelector
  relay: Relay
}

const formatTitle = (taps: TapEntry[]): string => taps.map(({ target }) => target.replace(/^\w+:\/\//, '')).join(', ')

function assertValidPort(port: number, target: URL): void {
  if (!Number.isInteger(port) || port < 0 || port > MAX_PORT)
    throw new Problem(
      { en: `A port is a number from 0 to ${MAX_PORT}.`, zh: `端口应为 0 到 ${MAX_PORT} 的整数。` },
      'invalid',
    )
  // If the agent is not running yet, the tap would take its port and forward to itself.
  if (port > 0 && toTapUrl(target.href, new URL(`http://localhost:${port}`), 'tap'))
    throw new Problem(
      {
        en: `Port ${port} is the agent’s own port. Give the tap another one.`,
        zh: `${port} 是智能体自己的端口，请为旁路换一个端口。`,
      },
      'invalid',
    )
}

export function createTapManager(dependencies: TapManagerDependencies): TapManager {
  const { mask, state, traces, causingTraces, httpClient, selectRoutes, relay } = dependencies
  const network = { selectRoutes, getSettings: () => state.current.settings }
  const servers = new Map<string, TapServer>()
  let getSharedLog: (() => TraceLog) | undefined

  const findTap = (id: string): TapEntry | undefined => state.current.taps.find((tap) => tap.id === id)
  const updateTap = (id: string, change: Partial<TapEntry>): void =>
    state.set({ taps: state.current.taps.map((tap) => (tap.id === id ? { ...tap, ...change } : tap)) })
  const heldRequests = new HeldRequests(mask, (id, heldIds) => updateTap(id, { heldIds }))

  /** Also publishes the trace's id, which changes when the trace is deleted or grows too large. */
  function getCurrentLog(getLog: () => TraceLog): TraceLog {
    const log = getLog()
    const { taps } = state.current
    const traceId = log.header.id
    if (taps.some((tap) => tap.traceId !== traceId)) state.set({ taps: taps.map((tap) => ({ ...tap, traceId })) })
    return log
  }

  state.subscribe(({ removedTraces }) => {
    if (removedTraces && getSharedLog) getCurrentLog(getSharedLog)
  })

  function findOtherTapUrl(url: string): string | undefined {
    const tapUrls = state.current.taps.map((tap) => toTapUrl(url, new URL(tap.target), new URL(tap.url).origin))
    return tapUrls.find((tapUrl) => tapUrl !== undefined)
  }

  /** Adds a new tap's target to the title of the shared trace, unless the user has renamed it. */
  function extendTitle(log: TraceLog, newTap: TapEntry): void {
    const { taps } = state.current
    if (log.header.title !== formatTitle(taps)) return
    const title = formatTitle([...taps, newTap])
    if (log.size > 0) traces.rename(log.header.id, title)
    else log.header = { ...log.header, title }
  }

  return {
    async start(address, { port = 0, faults = [], getLog: getOwnLog } = {}) {
      const target = parseAgentUrl(address)
      assertValidPort(port, target)
      const { startTapServer } = await import('./tap-server')
      const path = target.pathname.replace(/\/$/, '')
      const id = createExchangeId()
      getSharedLog ??= getOwnLog ?? traces.createRollingLog('tap', target.host + path)
      const getLog = getSharedLog
      const knownAgent = state.current.agents.find(({ url }) => URL.parse(url)?.origin === target.origin)
      const context: TapContext = {
        tapId: id,
        target,
        isHosted: !!knownAgent && knownAgent.kind !== 'remote',
        getLog: () => getCurrentLog(getLog),
        getFaults: () => findTap(id)?.faults ?? [],
        hasBreakpoint: () => !!findTap(id)?.hasBreakpoint,
        heldRequests,
        findOtherTapUrl,
        httpClient,
        relay,
        causingTraces,
        addNotice: state.addNotice,
      }
      const server = await startTapServer(context, { port, to: knownAgent?.id ?? target.host, network })
      servers.set(id, server)
      if (port > 0 && getPort(server.origin) !== port)
        state.addNotice({
          en: `Port ${port} is not available, so the tap for ${target.host} listens on port ${server.origin.port}.`,
          zh: `端口 ${port} 不可用，因此 ${target.host} 的旁路改为监听端口 ${server.origin.port}。`,
        })
      const url = server.origin.origin + path
      const entry = {
        id,
        target: target.origin + path,
        url,
        traceId: context.getLog().header.id,
        faults,
        hasBreakpoint: false,
        heldIds: [],
      }
      if (!getOwnLog) extendTitle(context.getLog(), entry)
      state.set({ taps: [...state.current.taps, entry] })
      return entry
    },
    setFaults: (id, faults) => updateTap(id, { faults }),
    setBreakpoint(id, hasBreakpoint) {
      updateTap(id, { hasBreakpoint })
      if (!hasBreakpoint) heldRequests.forwardAll(id)
    },
    heldRequests,
    async stop(id) {
      const server = servers.get(id)
      servers.delete(id)
      if (servers.size === 0) getSharedLog = undefined
      state.set({ taps: state.current.taps.filter((tap) => tap.id !== id) })
      await server?.close()
    },
  }
}
