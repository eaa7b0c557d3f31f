import { Trace } from '../../src/core/trace/trace'
import { startHost, startPeer } from './host'

/** Returns a trace that receives the later records of `log`. */
export function followLog(log) {
  const trace = new Trace(log.header)
  log.subscribe((records) => records.forEach((record) => trace.add(record)))
  return trace
}

/** Starts a host, a peer that answers with `handleRequest`, and a tap on that peer. */
export async function startTap(handleRequest = undefined, path = '') {
  const [host, agent] = await Promise.all([startHost(), startPeer(handleRequest)])
  const tap = await host.call('taps.start', { url: agent.origin + path })
  return { host, agent, tap, trace: followLog(host.traces.find(tap.traceId)) }
}
