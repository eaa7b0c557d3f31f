// ids.json: every id and port that an agent or a flow has had, so that none is given to another.
import { join } from 'node:path'
import * as z from 'zod'
import type { NoticeHandler } from '../system/state-store'
import { createJsonFormat, openFileStore } from './file-store'
import { findMentionedIds, findTracedAgentIds, listFileIds } from './id-evidence'

const MAX_SLUG_LENGTH = 40
/** File timestamps are coarser than `Date.now()`: FAT rounds them to 2 s. */
const TIMESTAMP_TOLERANCE_MS = 2000

const idListSchema = z.array(z.string()).default([])
const usedIdsSchema = z.object({
  flows: idListSchema,
  agents: idListSchema,
  ports: z.array(z.int()).default([]),
  /** The agent ids that other files mention. They may have belonged to agents that an older Baton deleted. */
  mentionedAgents: idListSchema,
  tracesScannedAt: z.number().default(0),
  /** The agent id that `baton agent` uses for each flow id, file path or file hash, so that its tasks survive a restart. */
  servedFlows: z.record(z.string(), z.string()).default({}),
})
type UsedIds = z.output<typeof usedIdsSchema>

export type TraceScan = Pick<UsedIds, 'mentionedAgents' | 'tracesScannedAt'>
type IdFilter = (id: string) => boolean

/** Each function that allocates or records requires the lock. */
export interface IdAllocator {
  allocateFlowId(name: string, isReserved: IdFilter): string
  /** Reads the traces that are new since the last scan. Call it before `allocateAgentId`, without the lock. */
  scanTraces(): Promise<TraceScan>
  /** An agent that publishes `flowId` takes over the id that `baton agent` has used for that flow. */
  allocateAgentId(name: string, isReserved: IdFilter, traceScan: TraceScan, flowId?: string): string
  /** Returns the id of the first of `sources` that has one, or else a new id, and records it for all of them. */
  allocateServedAgentId(sources: string[], name: string, isReserved: IdFilter): string
  /** Records the ids of the existing files, which may be hand-written, and `port`. Call it before a removal. */
  recordExistingIds(port?: number): void
  getRetiredPorts(): number[]
}

/** Returns the first of `SLUG`, `SLUG-2`, `SLUG-3` and so on that is not in `usedIds` and not reserved. */
export function generateId(name: string, usedIds: string[], isReserved: IdFilter): string {
  const words = name.toLowerCase().match(/[a-z0-9]+/g) ?? [crypto.randomUUID().slice(0, 6)]
  const slug = words.join('-').slice(0, MAX_SLUG_LENGTH)
  const usedIdSet = new Set(usedIds)
  let id = slug
  for (let suffix = 2; usedIdSet.has(id) || isReserved(id); suffix++) id = `${slug}-${suffix}`
  return id
}

const mergeUnique = <T>(...lists: T[][]): T[] => [...new Set(lists.flat())]

export function openIdAllocator(dataDir: string, addNotice: NoticeHandler): IdAllocator {
  const file = openFileStore(join(dataDir, 'ids.json'), createJsonFormat(1, usedIdsSchema), addNotice)

  function createUsedIds(): UsedIds {
    const { agentIds, flowIds } = findMentionedIds(dataDir)
    return usedIdsSchema.parse({ flows: flowIds, mentionedAgents: mergeUnique(agentIds) })
  }

  /** Writes the file after `mutate` has changed `usedIds`, and returns the result of `mutate`. */
  function updateUsedIds<T>(mutate: (usedIds: UsedIds) => T): T {
    const usedIds = file.read() ?? createUsedIds()
    usedIds.flows = mergeUnique(usedIds.flows, listFileIds(join(dataDir, 'flows')))
    usedIds.agents = mergeUnique(usedIds.agents, listFileIds(join(dataDir, 'agents')))
    const result = mutate(usedIds)
    file.update(() => usedIds)
    return result
  }

  function appendId(usedIds: string[], name: string, isReserved: IdFilter): string {
    const id = generateId(name, usedIds, isReserved)
    usedIds.push(id)
    return id
  }

  const getServedAgentId = ({ servedFlows }: UsedIds, source: string): string | undefined =>
    Object.hasOwn(servedFlows, source) ? servedFlows[source] : undefined

  return {
    allocateFlowId: (name, isReserved) => updateUsedIds(({ flows }) => appendId(flows, name, isReserved)),
    async scanTraces() {
      const tracesScannedAt = Date.now()
      const since = (file.reread(undefined)?.tracesScannedAt ?? 0) - TIMESTAMP_TOLERANCE_MS
      return { tracesScannedAt, mentionedAgents: await findTracedAgentIds(dataDir, since) }
    },
    allocateAgentId: (name, isReserved, traceScan, flowId = '') =>
      updateUsedIds((usedIds) => {
        usedIds.mentionedAgents = mergeUnique(usedIds.mentionedAgents, traceScan.mentionedAgents)
        usedIds.tracesScannedAt = traceScan.tracesScannedAt
        const servedAgentId = getServedAgentId(usedIds, flowId)
        delete usedIds.servedFlows[flowId]
        const mentionedIds = new Set(usedIds.mentionedAgents)
        return servedAgentId ?? appendId(usedIds.agents, name, (id) => mentionedIds.has(id) || isReserved(id))
      }),
    allocateServedAgentId: (sources, name, isReserved) =>
      updateUsedIds((usedIds) => {
        const knownId = sources.map((source) => getServedAgentId(usedIds, source)).find(Boolean)
        // A mentioned id is allowed, because Baton 0.1.0 stored this flow's tasks under it.
        const id = knownId ?? appendId(usedIds.agents, name, isReserved)
        for (const source of sources) usedIds.servedFlows[source] = id
        return id
      }),
    recordExistingIds: (port) =>
      updateUsedIds(({ ports }) => {
        if (port) ports.push(port)
      }),
    getRetiredPorts: () => file.reread(undefined)?.ports ?? [],
  }
}
