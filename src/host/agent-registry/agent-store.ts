// The files of the agents that the user added, and the allocation of their ids and ports.
import { join } from 'node:path'
import * as z from 'zod'
import { Problem, getProblemText } from '../../core/common/problem'
import { openDirectoryStore } from '../storage/directory-store'
import { createJsonFormat, openFileStore } from '../storage/file-store'
import { generateId, openIdAllocator } from '../storage/id-allocator'
import { withDataLock } from '../system/file-lock'
import type { NoticeHandler } from '../system/state-store'
import { removeUnusedCopies } from './imported-copies'
import { savedAgentFormat, type SavedAgent } from './saved-agent'

export type AgentEdit = (stored: SavedAgent) => SavedAgent

export interface AgentStore {
  readonly entries: ReadonlyMap<string, SavedAgent>
  reload(): void
  /** Resolves to the new agent's id or, for a flow that is already published, to the existing agent's. */
  create(name: string, agent: SavedAgent): Promise<string>
  update(id: string, edit: AgentEdit): Promise<void>
  /** Saves `port` if the agent has none yet, so that later starts request the same port. */
  saveFirstPort(id: string, port: number): Promise<void>
  remove(id: string): Promise<void>
  findPublisherId(flowId: string): string | undefined
  getServedAgentId(sources: string[], name: string): Promise<string>
  /** The ports of the saved agents and of the removed ones. */
  getReservedPorts(): number[]
  /** Whether gRPC is switched on for a hosted agent. It is stored, because callers keep the address. */
  servesGrpc(id: string): boolean
  saveGrpc(id: string, isEnabled: boolean): Promise<void>
}

/** A file of its own, because a built-in agent has none. */
const grpcFileFormat = createJsonFormat(1, z.object({ agents: z.array(z.string()) }))

const getPort = (agent: SavedAgent | undefined): number | undefined =>
  agent && agent.kind !== 'remote' ? agent.port : undefined

const createRemovedAgentError = (id: string): Problem =>
  new Problem({
    en: `The agent “${id}” was removed in another window. Add it again as a new agent.`,
    zh: `智能体“${id}”已在另一个窗口中被移除。请重新添加。`,
  })

export function openAgentStore(
  dataDir: string,
  isReserved: (id: string) => boolean,
  addNotice: NoticeHandler,
): AgentStore {
  const files = openDirectoryStore(join(dataDir, 'agents'), savedAgentFormat, addNotice)
  const idAllocator = openIdAllocator(dataDir, addNotice)
  const grpcFile = openFileStore(join(dataDir, 'grpc.json'), grpcFileFormat, addNotice)

  function findPublisherId(flowId: string): string | undefined {
    files.reload()
    return [...files.entries].find(([, agent]) => agent.kind === 'flow' && agent.flowId === flowId)?.[0]
  }

  const update: AgentStore['update'] = (id, edit) =>
    withDataLock(dataDir, () => {
      const stored = files.read(id)
      if (!stored) throw createRemovedAgentError(id)
      files.save(id, edit(stored))
    })

  return {
    entries: files.entries,
    reload: files.reload,
    async create(name, agent) {
      const traceScan = await idAllocator.scanTraces()
      const flowId = agent.kind === 'flow' ? agent.flowId : undefined
      return withDataLock(dataDir, () => {
        const publisherId = flowId && findPublisherId(flowId)
        if (publisherId) return publisherId
        const id = idAllocator.allocateAgentId(name, isReserved, traceScan, flowId)
        files.save(id, agent)
        return id
      })
    },
    update,
    async saveFirstPort(id, port) {
      if (getPort(files.entries.get(id)) !== 0) return
      await update(id, (stored) => (getPort(stored) === 0 ? { ...stored, port } : stored))
    },
    remove: (id) =>
      withDataLock(dataDir, () => {
        files.reload()
        const agent = files.entries.get(id)
        idAllocator.recordExistingIds(getPort(agent))
        files.remove(id)
        if (agent?.kind === 'custom') removeUnusedCopies(agent.copiesId, files.entries.values(), dataDir)
      }),
    findPublisherId,
    servesGrpc: (id) => grpcFile.read()?.agents.includes(id) ?? false,
    saveGrpc: (id, isEnabled) =>
      withDataLock(dataDir, () => {
        grpcFile.update((stored) => {
          const otherIds = stored?.agents.filter((other) => other !== id) ?? []
          return { agents: isEnabled ? [...otherIds, id] : otherIds }
        })
      }),
    getServedAgentId: (sources, name) =>
      withDataLock(dataDir, () => idAllocator.allocateServedAgentId(sources, name, isReserved)).catch(
        (error: unknown) => {
          // An agent can be served from a read-only data directory, where no task is stored under the id either.
          addNotice(getProblemText(error))
          return generateId(name, [...files.entries.keys()], isReserved)
        },
      ),
    getReservedPorts: () => [
      ...idAllocator.getRetiredPorts(),
      ...[...files.entries.values()].flatMap((agent) => getPort(agent) ?? []),
    ],
  }
}
