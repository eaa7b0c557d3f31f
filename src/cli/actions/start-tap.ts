import type { Fault } from '../../core/protocol/faults'
import type { TraceCopyOptions } from '../../host/traces/trace-copy'
import { reportExchanges, type ExchangeListeners } from './shared/exchange-reporter'
import { openTaps, type TapAddress } from './shared/open-taps'
import type { HostProvider } from './shared/with-host'

export interface StartTapsParams extends ExchangeListeners {
  /** Agent ids or URLs. At least one. */
  agents: string[]
  ports?: number[]
  faults?: Fault[]
  /** A file that receives a copy of the trace. */
  traceCopy?: TraceCopyOptions
}

/** `url` and `target` are those of the first tap. */
export interface StartTapsResult extends Partial<TapAddress> {
  traceId: string
  taps: TapAddress[]
}

/** Resolves when every tap is listening. The taps stop when the host closes. */
export async function startTaps(getHost: HostProvider, params: StartTapsParams): Promise<StartTapsResult> {
  const host = await getHost()
  const addresses = await Promise.all(params.agents.map((agent) => host.locate(agent)))
  const liveTrace = host.createLiveTrace('tap', addresses.map(({ id }) => id).join(', '), params.traceCopy)
  reportExchanges(liveTrace, params, host.closeSignal)
  const urls = addresses.map(({ url }) => url)
  const taps = await openTaps(host, urls, { ports: params.ports, faults: params.faults, getLog: liveTrace.getLog })
  return { ...taps[0], traceId: liveTrace.header.id, taps }
}
