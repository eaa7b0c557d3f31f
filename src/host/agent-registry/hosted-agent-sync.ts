// Keeps the hosted agents consistent with the saved custom agents, programs and published flows.
import { createCustomAgent } from '../../agents/custom-agent/custom-agent'
import { createFlowAgent } from '../../agents/flow-agent/flow-agent'
import type { AgentDefinition } from '../../agents/shared/agent-definition'
import { Problem, getProblemText } from '../../core/common/problem'
import { subtractPermissions, type Permission } from '../../core/host-api/permissions'
import type { ToolSecretStore } from '../relay/auth/tool-secrets'
import type { FlowStore } from '../storage/flow-store'
import type { NoticeHandler } from '../system/state-store'
import type { HostedAgent } from './hosted-agent'
import { createProgramAgent } from './program-agent'
import { listPermissions, type SavedAgent, type SavedHostedAgent } from './saved-agent'
import { createUnapprovedAgent } from './unapproved-agent'

interface SyncDependencies {
  saved: ReadonlyMap<string, SavedAgent>
  hosted: Map<string, HostedAgent>
  flows: FlowStore
  toolSecrets: ToolSecretStore
  add(definition: AgentDefinition): HostedAgent
  addNotice: NoticeHandler
  listPendingPermissions(id: string): Permission[]
}

/** What an agent's current definition was created from. */
interface DefinitionSource {
  fields: string
  isApproved: boolean
  commands: Permission[]
}

export const createFlowNotFoundError = (id: string): Problem =>
  new Problem({ en: `There is no flow “${id}”.`, zh: `没有名为“${id}”的流程。` }, 'invalid')

function createDefinition(
  id: string,
  saved: SavedHostedAgent,
  flows: FlowStore,
  toolSecrets: ToolSecretStore,
  onChange: () => void,
): AgentDefinition {
  if (saved.kind === 'program') return createProgramAgent(id, saved, onChange)
  if (saved.kind === 'custom')
    return { ...createCustomAgent(id, saved.custom, (server) => toolSecrets.get(id, server)), port: saved.port }
  const published = createFlowAgent(id, () => {
    const flow = flows.get(saved.flowId)
    if (!flow) throw createFlowNotFoundError(saved.flowId)
    return flow
  })
  return { ...published, port: saved.port }
}

/** Returns the fields whose change requires a new definition. A published flow's nodes are read for each task. */
function getDefinitionSource(saved: SavedHostedAgent, flows: FlowStore): string {
  if (saved.kind === 'custom') return JSON.stringify(saved.custom)
  if (saved.kind === 'program') return JSON.stringify(saved.program)
  const flow = flows.get(saved.flowId)
  return JSON.stringify([flow?.name, flow?.description, flow?.example, flow?.zh])
}

/** The returned function updates `hosted` before its first `await`, and resolves when the servers match it. */
export function createHostedAgentSync({
  saved,
  hosted,
  flows,
  toolSecrets,
  add,
  addNotice,
  listPendingPermissions,
}: SyncDependencies): (shouldStartNewAgents: boolean) => Promise<void> {
  /** By agent id. A built-in agent has no entry. */
  const definitionSources = new Map<string, DefinitionSource>()

  async function dropAgent(id: string): Promise<void> {
    const agent = hosted.get(id)
    hosted.delete(id)
    definitionSources.delete(id)
    await agent?.stop()
  }

  async function syncAgent(id: string, savedAgent: SavedHostedAgent, shouldStartIfNew: boolean): Promise<void> {
    const source: DefinitionSource = {
      fields: getDefinitionSource(savedAgent, flows),
      isApproved: listPendingPermissions(id).length === 0,
      commands: listPermissions(savedAgent).filter(({ kind }) => kind === 'command' || kind === 'script'),
    }
    const previous = definitionSources.get(id)
    const agent = hosted.get(id)
    const isBuiltIn = agent && !previous
    if (isBuiltIn || (source.fields === previous?.fields && source.isApproved === previous.isApproved)) return
    let definition: AgentDefinition
    try {
      definition = source.isApproved
        ? createDefinition(id, savedAgent, flows, toolSecrets, () => hosted.get(id)?.refresh())
        : createUnapprovedAgent(id, savedAgent)
    } catch (error) {
      const { en, zh } = getProblemText(error)
      addNotice({ en: `The agent “${id}” was not started. ${en}`, zh: `智能体“${id}”未能启动。${zh}` })
      return dropAgent(id)
    }
    definitionSources.set(id, source)
    if (!agent || !previous) {
      const addedAgent = add(definition)
      if (shouldStartIfNew) await addedAgent.start()
      return
    }
    // The processes of a command that the agent no longer has must end.
    const hasRemovedCommand = subtractPermissions(previous.commands, source.commands).length > 0
    if (!source.isApproved || !previous.isApproved || hasRemovedCommand) {
      agent.definition = definition
      if (agent.origin) await agent.restart()
      else if (shouldStartIfNew) await agent.startIfEnabled()
      return
    }
    // A restart would fail the running tasks, so the definition that the server reads for each request is modified.
    const { title, card, chineseCard, answer } = definition
    Object.assign(agent.definition, { title, card, chineseCard, answer })
    agent.refresh()
  }

  return async (shouldStartNewAgents) => {
    const removedIds = [...definitionSources.keys()].filter((id) => !saved.has(id))
    // A failed start is reported in that agent's entry.
    await Promise.allSettled([
      ...removedIds.map(dropAgent),
      ...Array.from(saved, ([id, agent]) => agent.kind !== 'remote' && syncAgent(id, agent, shouldStartNewAgents)),
    ])
  }
}
