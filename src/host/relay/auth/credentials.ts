// An agent's credential, and the origins that it may be sent to.
import { createHmac, randomUUID } from 'node:crypto'
import * as z from 'zod'
import {
  credentialSchema,
  type Credential,
  type CredentialSummary,
  type SchemeFields,
} from '../../../core/host-api/agent-entry'
import { tryParseJson } from '../../../core/common/json'
import { signInConfigSchema, type SignInStatus } from '../../../core/host-api/sign-in'
import type { Vault } from '../../storage/vault'
import { getCredentialFieldNames } from './apply-credential'
import { openSessionStore, type SessionStore } from './session-store'
import { openToolSecretStore, type ToolSecretStore } from './tool-secrets'

const grantSchema = z.lazy(() => z.object({ credential: credentialSchema, origins: z.array(z.string()) }))
export interface CredentialGrant extends z.output<typeof grantSchema> {
  /** A further origin, for gRPC calls only. It is never stored. */
  grpcOrigin?: string
}

export interface CredentialStore {
  sessions: SessionStore
  toolSecrets: ToolSecretStore
  get(agentId: string): CredentialGrant | undefined
  /** Resolves to false if a write failed. The grant is then kept until the process exits. The session of a replaced sign-in is deleted. */
  set(agentId: string, grant: CredentialGrant | undefined): Promise<boolean>
  /** Overrides the stored grant until the process exits. */
  setTemporary(agentId: string, grant: CredentialGrant | undefined): void
}

function getSessionId(grant: CredentialGrant | undefined): string | undefined {
  const scheme = grant?.credential.scheme
  return scheme?.type === 'sign-in' ? scheme.sessionId : undefined
}

export function openCredentialStore(vault: Vault): CredentialStore {
  const temporaryGrants = new Map<string, CredentialGrant | undefined>()
  const sessions = openSessionStore(vault)

  function readStoredGrant(agentId: string): CredentialGrant | undefined {
    const stored = vault.get(`agent ${agentId}`)
    return stored ? grantSchema.safeParse(tryParseJson(stored)).data : undefined
  }

  return {
    sessions,
    toolSecrets: openToolSecretStore(vault),
    get: (agentId) => temporaryGrants.get(agentId) ?? readStoredGrant(agentId),
    async set(agentId, grant) {
      const previousSessionId = getSessionId(readStoredGrant(agentId))
      const isStored = await vault.set(`agent ${agentId}`, grant && JSON.stringify(grant))
      if (previousSessionId && previousSessionId !== getSessionId(grant))
        await sessions.set(previousSessionId, undefined)
      return isStored
    },
    setTemporary: (agentId, grant) => void temporaryGrants.set(agentId, grant),
  }
}

/** A user name is omitted, because some services take an API key as the user. */
function getPublicFields({ scheme }: Credential): SchemeFields {
  if (scheme?.type === 'api-key') return { in: scheme.in, name: scheme.name }
  if (scheme?.type !== 'oauth2') return {}
  const { tokenUrl, clientId, scope = '' } = scheme
  // The user info or the query of a URL may contain a key.
  return /[@?]/.test(tokenUrl) ? { clientId, scope } : { tokenUrl, clientId, scope }
}

function getSignInStatus({ scheme }: Credential, sessions: SessionStore): SignInStatus | undefined {
  if (scheme?.type !== 'sign-in') return undefined
  const { clientSecret, ...config } = signInConfigSchema.parse(scheme)
  const session = sessions.get(scheme.sessionId)
  return { config, hasClientSecret: !!clientSecret, isSignedIn: !!session, account: session?.account }
}

/** Random, so that a `revision` cannot be used to test guesses of a secret. */
const revisionKey = randomUUID()

export const describeGrant = ({ credential, origins }: CredentialGrant, sessions: SessionStore): CredentialSummary => ({
  type: credential.scheme?.type ?? (credential.certificate ? 'certificate' : 'headers'),
  origins,
  fieldNames: getCredentialFieldNames(credential),
  publicFields: getPublicFields(credential),
  revision: createHmac('sha256', revisionKey).update(JSON.stringify(credential)).digest('hex'),
  hasCertificate: !!credential.certificate,
  signIn: getSignInStatus(credential, sessions),
})
