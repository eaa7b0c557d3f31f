// Input that the user has typed and not yet sent or saved. `draft-sync.ts` stores it on the host, so it survives a
// reload and a restart, and every window shows it. Never put a secret in a draft: it is stored as plain text.
import { create } from 'zustand'
import { isJsonEqual } from '../../../core/common/three-way-merge'
import { formatDraftKey, type DraftKey } from '../../../core/host-api/drafts'
import { checkConnection } from '../../host-client/check-connection'

export type { DraftKey }

/** By the result of `formatDraftKey`. Each value must be serializable as JSON, and a deleted draft is undefined. */
export const useDraftStore = create<Record<string, unknown>>(() => ({}))

export const getDraft = <Value>(key: DraftKey): Value | undefined =>
  useDraftStore.getState()[formatDraftKey(key)] as Value | undefined

export function setDraft(key: DraftKey, value: unknown): void {
  if (!isJsonEqual(value, getDraft(key))) useDraftStore.setState({ [formatDraftKey(key)]: value })
}

export const clearDraft = (key: DraftKey): void => setDraft(key, undefined)

/**
 * Like `useState`, but shared by `key` and persisted. While there is no draft the value is `defaultValue`, and setting
 * a value equal to it deletes the draft. Call `clearDraft` once the input has been sent, saved or discarded. The
 * setter rejects a value while the connection to the host is lost.
 */
export function useDraft<Value>(key: DraftKey, defaultValue: Value): [Value, (value: Value) => void] {
  const formattedKey = formatDraftKey(key)
  const draft = useDraftStore((drafts) => drafts[formattedKey] as Value | undefined)
  function setValue(value: Value): void {
    if (checkConnection()) setDraft(key, isJsonEqual(value, defaultValue) ? undefined : value)
  }
  return [draft ?? defaultValue, setValue]
}
