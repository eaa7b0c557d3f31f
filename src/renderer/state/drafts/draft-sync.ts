// Saves each draft on the host, and loads the drafts that other windows save. Of two saves of one key, the later applies.
import type { DraftChange } from '../../../core/host-api/drafts'
import { showErrorToast } from '../../components'
import { callHost, useHostStore } from '../../host-client/host'
import { useDraftStore } from './draft-store'

/** The minimum time between two saves, so that a keystroke does not cost a disk write. */
const SAVE_INTERVAL_MS = 200

/** By key, the latest change that the host has not confirmed. */
const unsavedChanges = new Map<string, DraftChange>()
/** By key, the revision of each value in `useDraftStore`. */
const revisions = new Map<string, string>()
const queuedKeys = new Set<string>()
let isSaving = false
let isApplyingHostChange = false
let hasReportedError = false

export const getUnsavedDrafts = (): DraftChange[] => [...unsavedChanges.values()]

async function saveChange(change: DraftChange): Promise<void> {
  try {
    await callHost('drafts.save', change)
    if (unsavedChanges.get(change.key) === change) unsavedChanges.delete(change.key)
    hasReportedError = false
  } catch (error) {
    // A full disk fails the save of every keystroke. The draft stays in `unsavedChanges`.
    if (!hasReportedError) showErrorToast(error)
    hasReportedError = true
  }
}

/** Sends the queued changes without waiting for `SAVE_INTERVAL_MS`. */
export async function flushDrafts(): Promise<void> {
  const changes = getUnsavedDrafts().filter(({ key }) => queuedKeys.has(key))
  queuedKeys.clear()
  await Promise.all(changes.map(saveChange))
}

async function saveQueuedChanges(): Promise<void> {
  isSaving = true
  while (queuedKeys.size > 0) {
    await flushDrafts()
    await new Promise((resolve) => setTimeout(resolve, SAVE_INTERVAL_MS))
  }
  isSaving = false
}

function recordRevision({ key, revision, value }: DraftChange): void {
  if (value === undefined) revisions.delete(key)
  else revisions.set(key, revision)
}

function queueChange(key: string, value: unknown): void {
  const change = { key, value, revision: crypto.randomUUID() }
  recordRevision(change)
  unsavedChanges.set(key, change)
  queuedKeys.add(key)
  if (!isSaving) void saveQueuedChanges()
}

async function loadHostChanges(): Promise<void> {
  const knownRevisions = Object.fromEntries(revisions)
  const unsavedKeys = new Set(unsavedChanges.keys())
  const changes = await callHost('drafts.listChanges', { knownRevisions })
  // The reply may be older than an edit that was unsaved at the time of the call, or that was made since.
  const currentChanges = changes.filter(
    ({ key }) => !unsavedKeys.has(key) && !unsavedChanges.has(key) && revisions.get(key) === knownRevisions[key],
  )
  currentChanges.forEach(recordRevision)
  isApplyingHostChange = true
  useDraftStore.setState(Object.fromEntries(currentChanges.map(({ key, value }) => [key, value])))
  isApplyingHostChange = false
}

/** Resolves once the stored drafts are loaded. `unsavedDrafts` are those of this window from before a reload. */
export async function startDraftSync(unsavedDrafts: DraftChange[]): Promise<void> {
  useDraftStore.subscribe((drafts, previous) => {
    if (isApplyingHostChange) return
    for (const [key, value] of Object.entries(drafts)) if (value !== previous[key]) queueChange(key, value)
  })
  for (const { key, value } of unsavedDrafts) {
    if (value === undefined) queueChange(key, value)
    else useDraftStore.setState({ [key]: value })
  }

  // Loads run one at a time, so that each starts from the revisions that the previous one loaded.
  let lastLoad = loadHostChanges().catch(showErrorToast)
  useHostStore.subscribe(({ draftsChanged }, previous) => {
    if (draftsChanged !== previous.draftsChanged) lastLoad = lastLoad.then(loadHostChanges).catch(showErrorToast)
  })
  await lastLoad
}
