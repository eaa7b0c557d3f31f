import { hash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { extname, resolve } from 'node:path'
import type { AgentOptions } from '../../agents/server/start'
import type { LocalizedText } from '../../core/common/localized-text'
import { agentFileExtensions } from '../../core/host-api/program-agent'
import type { Fault } from '../../core/protocol/faults'
import type { HostedAgent } from '../../host/agent-registry/hosted-agent'
import type { Host } from '../../host/host'
import { addCommandAgent, addFileAgent, type AgentFileParams, type CommandCard } from './serve-program-agent'
import { createInputError } from './shared/input-error'
import type { HostProvider } from './shared/with-host'

interface AgentSource extends AgentFileParams {
  /** The path of an agent file, the id of a hosted agent, or else a flow id, name or file path. */
  name?: string
  /** The command line to run for each message, instead of `name`. */
  command?: string
  card?: CommandCard
}

export interface ServeAgentParams extends AgentOptions, AgentSource {
  faults?: Fault[]
}

export interface ServeAgentResult {
  id: string
  title: LocalizedText
  /** `publicUrl` if it is set, or else `origin`. */
  url: string
  origin: string
  /** Differs from the requested port if that one is in use. */
  port: number
}

/** Resolves when the agent is listening. The agent stops when the host closes. */
export async function serveAgent(getHost: HostProvider, params: ServeAgentParams): Promise<ServeAgentResult> {
  const { name, command, card, watch, onLoadEvent, faults = [], ...agentOptions } = params
  const source = { name, command, card, watch, onLoadEvent }
  assertValidSource(source)
  const host = await getHost()
  const agent = await getSourceAgent(host, source)
  if (agentOptions.token) host.mask.addCredential(agentOptions.token)
  const { origin, port } = await agent.start(agentOptions)
  agent.setFaults(faults)
  const { id, title } = agent.definition
  return { id, title, url: agentOptions.publicUrl ?? origin, origin, port }
}

const PROGRAM_FILE_PATTERN = /\.(?:py|java|jar|go|rb|php|sh|exe)$/i

const isAgentFile = (name = ''): boolean => agentFileExtensions.includes(extname(name))

function assertValidSource({ name, command, card, watch }: AgentSource): void {
  if (name === undefined && command === undefined)
    throw createInputError('Give an agent file, the id of a hosted agent, a flow, or --exec COMMAND.')
  if (name !== undefined && command !== undefined)
    throw createInputError('--exec takes no other argument. Put the whole command in quotes: --exec "python agent.py".')
  if (name && PROGRAM_FILE_PATTERN.test(name) && existsSync(name))
    throw createInputError(
      `An agent file is TypeScript or JavaScript. To serve ${name}, give the command that runs it, as in --exec "python3 agent.py".`,
    )
  if (watch && !isAgentFile(name))
    throw createInputError(`--watch needs an agent file, whose name ends in one of: ${agentFileExtensions.join(', ')}.`)
  if (command === undefined && (card?.name ?? card?.description) !== undefined)
    throw createInputError('--name and --description need --exec.')
}

function getSourceAgent(host: Host, source: AgentSource): HostedAgent | Promise<HostedAgent> {
  const { name = '', command, card = {} } = source
  if (command !== undefined) return addCommandAgent(host, command, card)
  if (isAgentFile(name)) return addFileAgent(host, name, source)
  return host.agentRegistry.hosted.get(name.trim().toLowerCase()) ?? addFlowAgent(host, name)
}

async function addFlowAgent({ flows, agentRegistry }: Host, flowName: string): Promise<HostedAgent> {
  const [{ createFlowAgent }, { assertValidFlow }, { findFlow }] = await Promise.all([
    import('../../agents/flow-agent/flow-agent'),
    import('../../core/flow/validation'),
    import('../../host/storage/find-flow'),
  ])
  const { id, flow } = findFlow(flowName, flows, [...agentRegistry.hosted.keys()])
  assertValidFlow(flow)
  // A file is the same flow after it was edited, which keeps its path, or moved, which keeps its name and content.
  const sources =
    flows.get(id) === flow ? [id] : [resolve(flowName), `sha256:${hash('sha256', id + JSON.stringify(flow))}`]
  return agentRegistry.add(createFlowAgent(await agentRegistry.getServedAgentId(sources, id), () => flow))
}
