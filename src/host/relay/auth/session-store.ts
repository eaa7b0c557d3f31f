// The tokens of each sign-in. They are written only to a vault that has a keychain, and otherwise stay in memory.
import * as z from 'zod'
import { tryParseJson } from '../../../core/common/json'
import type { Vault } from '../../storage/vault'
import { providerMetadataSchema } from './provider-client'

const sessionSchema = z.lazy(() =>
  z.object({
    metadata: providerMetadataSchema,
    accessToken: z.string(),
    /** The time from which `accessToken` is no longer sent. Undefined if the provider gave no lifetime. */
    expiresAt: z.number().optional(),
    refreshToken: z.string().optional(),
    account: z.string().optional(),
  }),
)
export type SignInSession = z.output<typeof sessionSchema>

export interface SessionStore {
  get(sessionId: string): SignInSession | undefined
  /** An undefined `session` deletes it. `get` returns the new value at once. */
  set(sessionId: string, session: SignInSession | undefined): Promise<void>
  /** Calls `listener` after each change. */
  subscribe(listener: () => void): void
}

export function openSessionStore(vault: Vault): SessionStore {
  const sessions = new Map<string, SignInSession | undefined>()
  const listeners: (() => void)[] = []
  let lastWrite: Promise<unknown> = Promise.resolve()
  const getVaultName = (sessionId: string): string => `session ${sessionId}`

  return {
    get(sessionId) {
      if (!sessions.has(sessionId))
        sessions.set(sessionId, sessionSchema.safeParse(tryParseJson(vault.get(getVaultName(sessionId)) ?? '')).data)
      return sessions.get(sessionId)
    },
    async set(sessionId, session) {
      sessions.set(sessionId, session)
      for (const listener of listeners) listener()
      if (!vault.hasKeychain) return
      // Encryption is asynchronous, so without this queue a refresh could be written after the sign-out that follows it.
      lastWrite = lastWrite.then(() => vault.set(getVaultName(sessionId), session && JSON.stringify(session)))
      await lastWrite
    },
    subscribe: (listener) => void listeners.push(listener),
  }
}
