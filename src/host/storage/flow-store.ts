// The starter flows and the user's flows. A user's flow overrides the starter flow with the same id.
import { join } from 'node:path'
import { FLOW_VERSION, flowSchema, type Flow } from '../../core/trace/format/flow-schema'
import { DEFAULT_FLOW_ID } from '../../core/flow/default-flow'
import { parseFlow, serializeFlow } from '../../core/flow/flow-file'
import { copyMissingPositions, mergeFlows } from '../../core/flow/merge-flows'
import type { FlowEntry, HostCalls } from '../../core/host-api/contract'
import { parseWithSchema } from '../../core/common/schema'
import { withDataLock } from '../system/file-lock'
import { resourcesDir } from '../system/installation'
import type { NoticeHandler } from '../system/state-store'
import { assertValidId, openDirectoryStore } from './directory-store'
import { openIdAllocator } from './id-allocator'

export interface FlowStore {
  list(): FlowEntry[]
  get(id: string): Flow | undefined
  /** Resolves to the flow's id. */
  save(entry: Parameters<HostCalls['flows.save']>[0]): Promise<string>
  remove(id: string): Promise<void>
  reload(): void
}

/** The serialized flow must parse, or the next start would treat its file as damaged. */
const normalizeFlow = (draft: Flow): Flow => parseFlow(serializeFlow(parseWithSchema(flowSchema, draft)))

const getChineseName = (flow: Flow): string => flow.zh?.name ?? flow.name

export function openFlowStore(dataDir: string, addNotice: NoticeHandler): FlowStore {
  const format = { version: FLOW_VERSION, read: parseFlow, write: serializeFlow }
  let starterFlows: ReadonlyMap<string, Flow> | undefined
  const userFlows = openDirectoryStore(join(dataDir, 'flows'), format, addNotice)
  const idAllocator = openIdAllocator(dataDir, addNotice)
  /** The new id of each flow that was edited after its deletion, so that a series of edits creates one flow. */
  const recoveredIds = new Map<string, string>()

  /** They are parsed on first use, because most commands use no flow. */
  function getStarterFlows(): ReadonlyMap<string, Flow> {
    starterFlows ??= openDirectoryStore(join(resourcesDir, 'flows'), format, addNotice).entries
    return starterFlows
  }

  function createFlow(flow: Flow): string {
    const id = idAllocator.allocateFlowId(flow.name, (candidateId) => getStarterFlows().has(candidateId))
    userFlows.save(id, flow)
    return id
  }

  function saveConflictCopy(flow: Flow): void {
    const name = `${flow.name} (conflict copy)`
    const chineseName = `${getChineseName(flow)}（冲突副本）`
    const id = createFlow({ ...flow, name, zh: { ...flow.zh, name: chineseName } })
    addNotice({
      en: `Two windows changed the same part of “${flow.name}”. The flow has the later change, and the earlier version is saved as “${name}” (${id}).`,
      zh: `两个窗口修改了“${getChineseName(flow)}”的同一处。流程采用了较晚的修改，较早的版本已另存为“${chineseName}”（${id}）。`,
    })
  }

  function recoverDeletedFlow(deletedId: string, flow: Flow): string {
    const id = createFlow(flow)
    recoveredIds.set(deletedId, id)
    addNotice({
      en: `“${flow.name}” was deleted while you were editing it. Your version is saved as a new flow (${id}).`,
      zh: `“${getChineseName(flow)}”在你编辑期间被删除。你的版本已另存为新流程（${id}）。`,
    })
    return id
  }

  function saveEdit(id: string, flow: Flow, base: Flow): string {
    const stored = userFlows.read(id) ?? getStarterFlows().get(id)
    if (!stored) {
      const recoveredId = recoveredIds.get(id)
      return recoveredId ? saveEdit(recoveredId, flow, base) : recoverDeletedFlow(id, flow)
    }
    const merge = mergeFlows(base, flow, copyMissingPositions(stored, base))
    const mergedFlow = merge.flow === flow ? flow : normalizeFlow(merge.flow)
    if (merge.hasConflict) saveConflictCopy(stored)
    userFlows.save(id, mergedFlow)
    return id
  }

  return {
    list: () =>
      [...new Map([...getStarterFlows(), ...userFlows.entries])]
        .map(([id, flow]) => ({
          id,
          flow,
          starter: getStarterFlows().has(id),
          edited: getStarterFlows().has(id) && userFlows.entries.has(id),
        }))
        .sort((a, b) => Number(b.id === DEFAULT_FLOW_ID) - Number(a.id === DEFAULT_FLOW_ID)),
    get: (id) => userFlows.entries.get(id) ?? getStarterFlows().get(id),
    async save({ id, flow: draft, base: baseDraft }) {
      if (id !== undefined) assertValidId(id)
      const flow = normalizeFlow(draft)
      const base = baseDraft && parseWithSchema(flowSchema, baseDraft)
      return withDataLock(dataDir, () => {
        if (id === undefined) return createFlow(flow)
        if (base) return saveEdit(id, flow, base)
        userFlows.save(id, flow)
        return id
      })
    },
    remove: (id) =>
      withDataLock(dataDir, () => {
        if (!getStarterFlows().has(id)) idAllocator.recordExistingIds()
        userFlows.remove(id)
      }),
    reload: userFlows.reload,
  }
}
