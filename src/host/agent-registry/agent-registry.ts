// The registry of all agents: built-in, custom, run from a file or a command, published from a flow, and remote.
import type { AgentDefinition } from '../../agents/shared/agent-definition'
import type { ServerDependencies } from '../../agents/server/dependencies/server-dependencies'
import { createBuiltInAgents } from '../../agents/built-in'
import type { AgentEntry } from '../../core/host-api/agent-entry'
import { subtractPermissions, type Permission } from '../../core/host-api/permissions'
import { toLocalizedText } from '../../core/common/localized-text'
import { parties } from '../../core/trace/format/record'
import type { HostStateStore } from '../system/state-store'
import { describeGrant, type CredentialStore, type CredentialGrant } from '../relay/auth/credentials'
import type { MockManager } from '../mock/mock-manager'
import type { FlowStore } from '../storage/flow-store'
import { openAgentStore, type AgentEdit } from './agent-store'
import { openApprovalStore } from './approval-store'
import { HostedAgent } from './hosted-agent'
import { getKindFields, getProvidedCard, listPermissions, type SavedAgent } from './saved-agent'
import { createHostedAgentSync } from './hosted-agent-sync'
import { removeUnusedNotesIndex } from './unused-notes-index'

export interface AgentRegistryDependencies {
  serverDependencies: ServerDependencies
  state: HostStateStore
  flows: FlowStore
  credentials: CredentialStore
  mocks: MockManager
  freePorts: boolean
}

export interface AgentRegistry {
  readonly hosted: ReadonlyMap<string, HostedAgent>
  readonly saved: ReadonlyMap<string, SavedAgent>
  /** True between `startAll` and `stopAll`, as in the app and unlike in a command that calls one agent. */
  readonly isServing: boolean
  /** Registers a hosted agent without saving it. */
  add(definition: AgentDefinition): HostedAgent
  /** Returns the id under which `baton agent` serves the flow, file or command that any of `sources` identifies. */
  getServedAgentId(sources: string[], name: string): Promise<string>
  /** Saves and starts an agent, and resolves to its new id. For a flow that is already published, it is that agent's id. */
  create(name: string, agent: SavedAgent, approvedPermissions?: Permission[]): Promise<string>
  /** Also starts a hosted agent with the saved definition. */
  update(id: string, edit: AgentEdit, approvedPermissions?: Permission[]): Promise<void>
  /** The agent does not start while it has any. */
  listPendingPermissions(id: string): Permission[]
  /** Ignores those of `permissions` that the agent does not have. */
  approve(id: string, permissions: Permission[]): Promise<void>
  remove(id: string): Promise<void>
  /** Removes the agent that publishes `flowId`, if there is one. */
  unpublish(flowId: string): Promise<void>
  /** Reads the agents that other processes have saved, and applies their changes and those of published flows. */
  reload(): Promise<void>
  /** The grant of a running hosted agent always includes its current origin. */
  getGrant(id: string): CredentialGrant | undefined
  publishState(): void
  startAll(): Promise<void>
  stopAll(): Promise<void>
}

export function openAgentRegistry({
  serverDependencies,
  state,
  flows,
  credentials,
  mocks,
  freePorts,
}: AgentRegistryDependencies): AgentRegistry {
  const { notesIndexDir } = serverDependencies.agentContext
  const hosted = new Map<string, HostedAgent>()
  const store = openAgentStore(serverDependencies.dataDir, (id) => hosted.has(id) || id in parties, state.addNotice)
  const approvals = openApprovalStore(serverDependencies.dataDir, state.addNotice)
  const syncHostedAgents = createHostedAgentSync({
    saved: store.entries,
    hosted,
    flows,
    toolSecrets: credentials.toolSecrets,
    add,
    addNotice: state.addNotice,
    listPendingPermissions,
  })
  /** True between `startAll` and `stopAll`. An agent that another process has saved is then started too. */
  let isServing = false

  function add(definition: AgentDefinition): HostedAgent {
    const options = { ...(freePorts && { port: 0 }), grpc: store.servesGrpc(definition.id) }
    const agent = new HostedAgent(definition, options, serverDependencies, {
      onChange: publishState,
      getReservedPorts: store.getReservedPorts,
      saveGrpc: (isEnabled) => store.saveGrpc(definition.id, isEnabled),
    })
    hosted.set(definition.id, agent)
    return agent
  }

  function listPendingPermissions(id: string): Permission[] {
    return approvals.listPending(id, listPermissions(store.entries.get(id)))
  }

  async function saveApprovals(id: string, permissions: Permission[]): Promise<void> {
    if (permissions.length === 0) return
    const pendingPermissions = subtractPermissions(listPendingPermissions(id), permissions)
    await approvals.save(id, subtractPermissions(listPermissions(store.entries.get(id)), pendingPermissions))
  }

  function getGrant(id: string): CredentialGrant | undefined {
    const grant = credentials.get(id)
    const ownOrigin = hosted.get(id)?.origin
    return grant && ownOrigin ? { ...grant, origins: [ownOrigin, ...grant.origins] } : grant
  }

  function createAgentEntry(id: string): AgentEntry[] {
    const saved = store.entries.get(id)
    const agent = hosted.get(id)
    const grant = getGrant(id)
    const credential = grant && describeGrant(grant, credentials.sessions)
    if (agent) {
      return [{ ...agent.entry, ...getKindFields(saved), credential }]
    }
    if (saved?.kind !== 'remote') return []
    const { url, overrides, card, name: customName } = saved
    const name = toLocalizedText(customName || (typeof card?.name === 'string' && card.name) || url)
    const address = { id, url, overrides, providedCard: getProvidedCard(saved) }
    return [{ ...address, kind: 'remote', name, customName, card, status: 'unknown', faults: [], credential }]
  }

  function addMockFields(entry: AgentEntry): AgentEntry {
    return { ...entry, mock: mocks.getEntry(entry.id), faults: mocks.getFaults(entry.id) ?? entry.faults }
  }

  function addPendingPermissions(entry: AgentEntry): AgentEntry {
    const pendingPermissions = listPendingPermissions(entry.id)
    return pendingPermissions.length > 0 ? { ...entry, pendingPermissions } : entry
  }

  function publishState(): void {
    const getAddedTime = (id: string): number => store.entries.get(id)?.added ?? 0
    const ids = [...new Set([...hosted.keys(), ...store.entries.keys()])].sort(
      (a, b) => getAddedTime(a) - getAddedTime(b),
    )
    state.setChanged({ agents: ids.flatMap(createAgentEntry).map(addMockFields).map(addPendingPermissions) })
  }

  /** Saves the first port that a user's agent listens on, so that later starts request the same port. */
  async function startAndSavePort(agent: HostedAgent): Promise<void> {
    const { id } = agent.definition
    const { port } = await agent.start()
    if (!freePorts) await store.saveFirstPort(id, port)
  }

  async function syncAgents(): Promise<void> {
    await syncHostedAgents(isServing)
    publishState()
  }

  async function startSavedAgent(id: string, approvedPermissions: Permission[] = []): Promise<void> {
    await saveApprovals(id, approvedPermissions)
    await syncAgents()
    const agent = hosted.get(id)
    if (agent && listPendingPermissions(id).length === 0) await startAndSavePort(agent)
  }

  async function remove(id: string): Promise<void> {
    const previous = store.entries.get(id)
    await store.remove(id)
    await Promise.all([
      syncAgents(),
      credentials.set(id, undefined),
      credentials.toolSecrets.save(id, [], {}),
      mocks.remove(id),
    ])
    await removeUnusedNotesIndex(previous, store.entries.values(), notesIndexDir)
  }

  async function startAll(): Promise<void> {
    isServing = true
    // A failed start is reported in that agent's entry, and does not affect the other agents.
    await Promise.allSettled(Array.from(hosted.values(), startAndSavePort))
    const unavailablePorts = [...hosted.values()]
      .filter(({ definition: { port }, origin }) => port && origin && !origin.endsWith(`:${port}`))
      .map(({ definition }) => definition.port)
    if (!freePorts && unavailablePorts.length)
      state.addNotice({
        en: `Some agents are on other ports, because these ports are in use: ${unavailablePorts.join(', ')}.`,
        zh: `端口 ${unavailablePorts.join('、')} 已被占用，相应的智能体已改用其他端口。`,
      })
  }

  createBuiltInAgents({ getAfterSalesUrl: () => state.current.settings.afterSalesUrl }).forEach(add)
  void syncAgents()

  return {
    hosted,
    saved: store.entries,
    get isServing() {
      return isServing
    },
    add,
    getGrant,
    publishState,
    getServedAgentId: store.getServedAgentId,
    async create(name, saved, approvedPermissions) {
      const id = await store.create(name, saved)
      await startSavedAgent(id, approvedPermissions)
      return id
    },
    async update(id, edit, approvedPermissions) {
      const previous = store.entries.get(id)
      await store.update(id, edit)
      await removeUnusedNotesIndex(previous, store.entries.values(), notesIndexDir)
      await startSavedAgent(id, approvedPermissions)
    },
    listPendingPermissions,
    async approve(id, permissions) {
      if (isServing) return startSavedAgent(id, permissions)
      await saveApprovals(id, permissions)
      await syncAgents()
    },
    remove,
    async unpublish(flowId) {
      const id = store.findPublisherId(flowId)
      if (id) await remove(id)
    },
    reload() {
      store.reload()
      return syncAgents()
    },
    startAll,
    async stopAll() {
      isServing = false
      await Promise.allSettled(Array.from(hosted.values(), (agent) => agent.stop()))
    },
  }
}
