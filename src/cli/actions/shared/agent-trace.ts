import { A2AClient } from '../../../core/client/a2a-client'
import type { AgentAddress } from '../../../core/client/connection/agent-address'
import { runWithFallbacks } from '../../../core/client/tasks/fallback'
import type { TraceKind } from '../../../core/trace/format/record'
import type { RecordingTransport } from '../../../core/trace/recording/transport'
import type { Host } from '../../../host/host'
import { grantGrpcEndpoint, resolveAgentAddress, type AgentConnection } from './agent-connection'
import { addClientCertificate, signInToAgent, type AuthenticationParams } from './authenticate'
import type { HostProvider } from './with-host'

export interface AgentTraceParams extends AgentConnection, AuthenticationParams {
  /** The title of the trace. The default is `agent`. */
  traceTitle?: string
  /** Records the calls in this trace instead of a new one. */
  transport?: RecordingTransport
  signal?: AbortSignal
}

interface AgentTraceOptions {
  kind?: TraceKind
  /** Keeps the trace out of the history, for a command that only reads and that a script may repeat. */
  scratch?: boolean
}

export interface AgentTrace {
  host: Host
  address: AgentAddress
  transport: RecordingTransport
}

/** Locates the agent, and creates the trace that records the calls to it. Only a sign-in sends requests. */
export async function createAgentTrace(
  getHost: HostProvider,
  params: AgentTraceParams,
  { kind = 'conversation', scratch }: AgentTraceOptions = {},
): Promise<AgentTrace> {
  const host = await getHost()
  const address = await resolveAgentAddress(host, params)
  if (params.certificate) await addClientCertificate(host, address, params.certificate)
  const transport =
    params.transport ??
    host.createTrace(kind, params.traceTitle ?? params.agent, {
      copy: params.traceCopy,
      scratch,
    })
  if (params.signIn)
    await signInToAgent(host, address, params.signIn, host.traces.find(transport.trace.header.id), params.signal)
  if (params.headers?.length || params.certificate || params.signIn) grantGrpcEndpoint(host, address, params)
  return { host, address, transport }
}

/** `createAgentTrace`, and then discovery. */
export async function connectAgent(
  getHost: HostProvider,
  params: AgentTraceParams,
  options?: AgentTraceOptions,
): Promise<A2AClient> {
  const { address, transport } = await createAgentTrace(getHost, params, options)
  return A2AClient.discover(transport, address, { signal: params.signal })
}

/** `connectAgent`, and then `operation`, which is retried if the card has the wrong endpoint or version. */
export async function callAgent<Result>(
  getHost: HostProvider,
  params: AgentTraceParams,
  operation: (client: A2AClient) => Promise<Result>,
  options?: AgentTraceOptions,
): Promise<Result> {
  const client = await connectAgent(getHost, params, options)
  return runWithFallbacks(client, () => operation(client))
}
