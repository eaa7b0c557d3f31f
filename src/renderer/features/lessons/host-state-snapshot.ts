// The host state that a lesson changes. It is saved before each change, so that any window can restore it.
import type { Flow } from '../../../core/trace/format/flow-schema'
import type { AgentEntry } from '../../../core/host-api/agent-entry'
import type { ConnectionOverrides } from '../../../core/client/connection/agent-address'
import type { Fault } from '../../../core/protocol/faults'
import { getPreference, setPreference, usePreferenceStore } from '../../state/workspace/preferences'
import { callHost, useHostStore } from '../../host-client/host'

interface HostStateSnapshot {
  /** The faults and status of each hosted agent before the lesson. */
  agents: Pick<AgentEntry, 'id' | 'faults' | 'status'>[]
  /** The ids of the flow and the connection that the lesson creates. The user's own are never modified. */
  flowId: string
  connectionId?: string
}

/** The preference's key is this prefix and the host's process id. Baton 0.1.0 stored it under the prefix alone. */
const SNAPSHOT_KEY_PREFIX = 'lessons.loan'
let snapshotKey = SNAPSHOT_KEY_PREFIX

/**
 * Selects the snapshot of this window's host, so that a lesson in another Baton process is not affected. If the host has
 * none, it takes over that of a stopped process.
 */
export async function selectHostSnapshot(): Promise<void> {
  const otherIds = Object.entries(usePreferenceStore.getState())
    .filter(([key, snapshot]) => key.startsWith(SNAPSHOT_KEY_PREFIX) && snapshot)
    .map(([key]) => key.slice(SNAPSHOT_KEY_PREFIX.length))
  const { id, stoppedIds } = await callHost('processes.identify', { otherIds })
  snapshotKey = SNAPSHOT_KEY_PREFIX + id
  if (stoppedIds.length === 0 || getHostSnapshot()) return
  const abandonedKey = SNAPSHOT_KEY_PREFIX + stoppedIds[0]
  setPreference(snapshotKey, getPreference(abandonedKey, undefined))
  setPreference(abandonedKey, undefined)
}

export const getHostSnapshot = (): HostStateSnapshot | undefined =>
  getPreference<HostStateSnapshot | undefined>(snapshotKey, undefined)

const getHostedAgents = (): AgentEntry[] => useHostStore.getState().agents.filter(({ kind }) => kind !== 'remote')

function saveHostSnapshot(change?: Partial<HostStateSnapshot>): HostStateSnapshot {
  const existing = getHostSnapshot() ?? {
    agents: getHostedAgents().map(({ id, faults, status }) => ({ id, faults, status })),
    flowId: `lesson-${crypto.randomUUID()}`,
  }
  const snapshot = { ...existing, ...change }
  setPreference(snapshotKey, snapshot)
  return snapshot
}

/** Enables only `requestedFaults` and starts the built-in agents, so that the behaviour matches the lesson text. */
export async function applyLessonFaults(requestedFaults: Record<string, Fault[]>): Promise<void> {
  saveHostSnapshot()
  for (const { id, kind, status, faults } of getHostedAgents()) {
    if (kind === 'built-in' && status === 'stopped') await callHost('agents.start', { id })
    if (String(faults) !== String(requestedFaults[id] ?? []))
      await callHost('agents.setFaults', { id, faults: requestedFaults[id] ?? [] })
  }
}

export const saveLessonFlow = async (flow: Flow): Promise<string> =>
  (await callHost('flows.save', { id: saveHostSnapshot().flowId, flow })).id

/** Saves a connection to a hosted agent. It holds the overrides and credentials, which are removed with it. */
export async function saveLessonConnection(
  { url, card }: AgentEntry,
  name: string,
  overrides: ConnectionOverrides,
  { clearCredential = false } = {},
): Promise<void> {
  const credential = clearCredential ? null : undefined
  const { id } = await callHost('agents.saveRemote', {
    id: findLessonConnectionId(),
    url,
    name,
    overrides,
    card,
    credential,
  })
  saveHostSnapshot({ connectionId: id })
}

/** Returns undefined if the user has removed the connection. */
const findLessonConnectionId = (): string | undefined =>
  useHostStore.getState().agents.find(({ id }) => id === getHostSnapshot()?.connectionId)?.id

/**
 * Set `abandoned` if the lesson's window was closed. The host may have restarted since then, so no fault is enabled and
 * no agent is stopped.
 */
export async function restoreHostState({ abandoned = false } = {}): Promise<void> {
  const snapshot = getHostSnapshot()
  if (!snapshot) return
  for (const { id, faults } of getHostedAgents()) {
    const savedAgent = snapshot.agents.find((agent) => agent.id === id)
    if (!savedAgent) continue
    const restoredFaults = savedAgent.faults.filter((fault) => !abandoned || faults.includes(fault))
    if (String(faults) !== String(restoredFaults)) await callHost('agents.setFaults', { id, faults: restoredFaults })
    if (savedAgent.status === 'stopped' && !abandoned) await callHost('agents.stop', { id })
  }
  await callHost('flows.remove', { id: snapshot.flowId })
  const id = findLessonConnectionId()
  if (id) await callHost('agents.remove', { id })
  setPreference(snapshotKey, undefined)
}
