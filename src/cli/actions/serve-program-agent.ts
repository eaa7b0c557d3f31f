// Registers an agent file or a command for `baton agent`. Neither is saved.
import { hash } from 'node:crypto'
import { parse, resolve } from 'node:path'
import { createCommandAgent } from '../../agents/command-agent/command-agent'
import { createFileAgent } from '../../agents/file-agent/file-agent'
import { assertAgentFile } from '../../agents/file-agent/file-path'
import type { LoadEvent } from '../../agents/file-agent/module-loader'
import { splitCommandLine } from '../../core/common/command-line'
import type { HostedAgent } from '../../host/agent-registry/hosted-agent'
import type { Host } from '../../host/host'

export interface AgentFileParams {
  watch?: boolean
  /** Not called for a first load that succeeds, or for one whose failure is thrown. */
  onLoadEvent?(event: LoadEvent): void
}

export interface CommandCard {
  name?: string
  description?: string
}

/** Throws if the file cannot be loaded, unless `watch` is set, because a later save can then fix it. */
export async function addFileAgent(
  { agentRegistry, serverDependencies }: Host,
  file: string,
  { watch = false, onLoadEvent }: AgentFileParams,
): Promise<HostedAgent> {
  assertAgentFile(file)
  const path = resolve(file)
  let isFirstLoad = true
  const definition = createFileAgent(await agentRegistry.getServedAgentId([path], parse(path).name), {
    path,
    watch,
    resourcesDir: serverDependencies.agentContext.resourcesDir,
    onEvent(event) {
      agent.refresh()
      if (!isFirstLoad || (watch && event.kind === 'failed')) onLoadEvent?.(event)
      isFirstLoad = false
    },
  })
  const agent = agentRegistry.add(definition)
  await definition.load().catch((error: unknown) => {
    if (!watch) throw error
  })
  return agent
}

export async function addCommandAgent(
  { agentRegistry }: Host,
  command: string,
  card: CommandCard,
): Promise<HostedAgent> {
  const { description = '' } = card
  const [program] = splitCommandLine(command)
  const name = card.name?.trim() || parse(program).name
  const directory = resolve()
  // The hash keeps a secret argument out of the data directory.
  const id = await agentRegistry.getServedAgentId([`sha256:${hash('sha256', `${directory}\0${command}`)}`], name)
  return agentRegistry.add(createCommandAgent(id, { kind: 'command', name, description, command, directory }))
}
