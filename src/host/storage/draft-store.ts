// The windows' drafts, one file each. They are stored here because a window's origin, and with it the browser's
// storage, can differ at each start.
import { hash } from 'node:crypto'
import { join } from 'node:path'
import * as z from 'zod'
import { tryParseJson } from '../../core/common/json'
import { getProblemText } from '../../core/common/problem'
import { parseDraftKey, type DraftChange } from '../../core/host-api/drafts'
import { withDataLock } from '../system/file-lock'
import type { HostStateStore } from '../system/state-store'
import { openDirectoryStore, type DirectoryStore } from './directory-store'
import { createJsonFormat } from './file-store'

const draftFormat = createJsonFormat<DraftChange>(
  1,
  z.object({
    key: z.string().refine((key) => Array.isArray(tryParseJson(key))),
    revision: z.string(),
    value: z.unknown(),
  }),
)

export interface DraftStore {
  /** Returns the drafts that differ from `knownRevisions`, which is by key, including those that have been deleted. */
  listChanges(knownRevisions: Record<string, string>): DraftChange[]
  save(change: DraftChange): Promise<void>
  /** Reads the drafts that another process has changed. */
  reload(): void
}

const getFileId = (key: string): string => hash('sha256', key).slice(0, 32)

/** Reads no file until a window calls it, so that a command does not load the drafts. */
export function openDraftStore(dataDir: string, state: HostStateStore, hasTrace: (id: string) => boolean): DraftStore {
  let openedFiles: DirectoryStore<DraftChange> | undefined
  /** The keys whose owner has existed in this process. Another process can store a draft before its owner is loaded. */
  const ownedKeys = new Set<string>()

  function hasOwner(key: string): boolean {
    const [ownerKind, ownerId] = parseDraftKey(key)
    if (ownerKind === 'agent') return state.current.agents.some(({ id }) => id === ownerId)
    if (ownerKind === 'flow') return state.current.flows.some(({ id }) => id === ownerId)
    return ownerKind !== 'trace' || hasTrace(ownerId)
  }

  function removeOrphanedDrafts(files: DirectoryStore<DraftChange>): void {
    for (const { key } of files.entries.values()) {
      if (hasOwner(key)) ownedKeys.add(key)
      else if (ownedKeys.delete(key))
        save({ key, revision: '' }).catch((error: unknown) => state.addNotice(getProblemText(error)))
    }
  }

  function openFiles(): DirectoryStore<DraftChange> {
    if (openedFiles) return openedFiles
    const files = openDirectoryStore(join(dataDir, 'drafts'), draftFormat, state.addNotice)
    openedFiles = files
    // An owner can have been deleted while no window was open.
    for (const { key } of files.entries.values()) ownedKeys.add(key)
    removeOrphanedDrafts(files)
    state.subscribe(({ agents, flows, removedTraces }) => {
      if (agents || flows || removedTraces) removeOrphanedDrafts(files)
    })
    return files
  }

  const publishChange = (): void => state.set({ draftsChanged: state.current.draftsChanged + 1 })

  async function save(change: DraftChange): Promise<void> {
    const files = openFiles()
    await withDataLock(dataDir, () => {
      if (change.value === undefined || !hasOwner(change.key)) return files.remove(getFileId(change.key))
      files.save(getFileId(change.key), change)
      ownedKeys.add(change.key)
    })
    publishChange()
  }

  return {
    save,
    listChanges(knownRevisions) {
      const drafts = [...openFiles().entries.values()].filter(({ key }) => hasOwner(key))
      const storedKeys = new Set(drafts.map(({ key }) => key))
      const deletedKeys = Object.keys(knownRevisions).filter((key) => !storedKeys.has(key))
      return [
        ...drafts.filter(({ key, revision }) => revision !== knownRevisions[key]),
        ...deletedKeys.map((key) => ({ key, revision: '' })),
      ]
    },
    reload() {
      const files = openedFiles
      if (!files) return
      const joinRevisions = (): string => Array.from(files.entries.values(), ({ revision }) => revision).join()
      const previousRevisions = joinRevisions()
      files.reload()
      if (joinRevisions() !== previousRevisions) publishChange()
    },
  }
}
