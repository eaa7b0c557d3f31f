import { basename } from 'node:path'
import { isLoopback } from '../../core/protocol/url'
import type { TrafficProtocol } from '../../core/trace/format/record'
import { isGoProgram } from '../../host/tap/watch/go-program'
import { createProgramEnvironment } from '../../host/tap/watch/program-environment'
import { startWatchProxy } from '../../host/tap/watch/watch-proxy'
import type { TraceCopyOptions } from '../../host/traces/trace-copy'
import type { TraceLog } from '../../host/traces/trace-log'
import { openTaps, type TapAddress } from './shared/open-taps'
import type { HostProvider } from './shared/with-host'

const MAX_TITLE_ARGUMENTS = 3
/** A file, module or subcommand, or an option that is followed by one. */
const TITLE_ARGUMENT = /^(?:-m|-jar|[\p{L}\d./\\][\p{L}\d./\\:_-]*)$/u

export interface StartWatchParams {
  /** The program and its arguments. */
  commandLine: string[]
  environment: NodeJS.ProcessEnv
  /** The URLs of the servers to tap, which record into the same trace. */
  tapUrls?: string[]
  ports?: number[]
  traceCopy?: TraceCopyOptions
}

export type CallCounts = Map<TrafficProtocol | 'tunnel', number>

export interface Watch {
  /** The environment to run the program in. */
  environment: NodeJS.ProcessEnv
  taps: TapAddress[]
  isGoProgram: boolean
  /** `traceId` is that of the latest call. */
  stop(): Promise<{ traceId: string; callCounts: CallCounts }>
}

/** Names the program and its script. The script's own arguments are left out, because they may be secrets. */
export function formatCommandTitle([program = '', ...args]: string[]): string {
  const words = [basename(program)]
  for (const argument of args.slice(0, MAX_TITLE_ARGUMENTS)) {
    if (!TITLE_ARGUMENT.test(argument)) break
    words.push(argument)
    if (argument.includes('.')) break
  }
  return words.join(' ')
}

/** Starts the proxy. The caller runs the program. */
export async function startWatch(getHost: HostProvider, params: StartWatchParams): Promise<Watch> {
  const { commandLine, environment, tapUrls = [], ports, traceCopy } = params
  const host = await getHost()
  const { header, getLog, subscribe } = host.createLiveTrace('watch', formatCommandTitle(commandLine), traceCopy)
  const callCounts: CallCounts = new Map()
  subscribe((records) => {
    for (const record of records) {
      if (record.type !== 'request') continue
      const kind = record.method === 'CONNECT' ? 'tunnel' : record.protocol
      callCounts.set(kind, (callCounts.get(kind) ?? 0) + 1)
    }
  })
  let traceId = header.id
  function getLogForCall(): TraceLog {
    const log = getLog()
    traceId = log.header.id
    return log
  }

  const taps = await openTaps(host, tapUrls, { ports, getLog: getLogForCall })
  const tapPorts = new Set(taps.map(({ url }) => new URL(url).port))
  const isTapUrl = (url: URL): boolean => tapPorts.has(url.port) && isLoopback(url)
  const proxy = await startWatchProxy({ state: host.state, mask: host.mask, getLog: getLogForCall, isTapUrl })
  return {
    environment: createProgramEnvironment(environment, proxy.url),
    taps,
    isGoProgram: await isGoProgram(commandLine[0] ?? '', environment.PATH),
    async stop() {
      await proxy.close()
      host.traces.flush()
      return { traceId, callCounts }
    },
  }
}
