// A draft is input that a user has typed in the window and has not sent or saved. A secret is never a draft.

/**
 * A draft is deleted with the agent, flow or trace that owns it. The owner `app` is never deleted, and its `ownerId`
 * names a form. A release that changes the type of a draft's value must also change its key.
 */
export type DraftKey = readonly [ownerKind: 'agent' | 'flow' | 'trace' | 'app', ownerId: string, ...fieldPath: string[]]

export const formatDraftKey = (key: DraftKey): string => JSON.stringify(key)

export const parseDraftKey = (formattedKey: string): DraftKey => JSON.parse(formattedKey) as DraftKey

export interface DraftChange {
  /** The result of `formatDraftKey`. */
  key: string
  /** A random id that differs for each saved value. */
  revision: string
  /** Any JSON value. Undefined if the draft is deleted. */
  value?: unknown
}
