import * as z from 'zod'
import type { JsonObject } from '../common/json'
import type { LocalizedText } from '../common/localized-text'
import type { Fault } from '../protocol/faults'
import type { AgentAddress } from '../client/connection/agent-address'
import { clientCertificateSchema } from './client-certificate'
import type { CustomAgent } from './custom-agent'
import type { MockEntry } from './mocks'
import type { Permission } from './permissions'
import type { ProgramAgent } from './program-agent'
import { signInConfigSchema, type SignInStatus } from './sign-in'

/** The host creates it after a sign-in. `sessionId` selects the tokens, which are stored separately. */
const signInSchemeSchema = z.lazy(() =>
  signInConfigSchema.extend({ type: z.literal('sign-in'), sessionId: z.string() }),
)
export type SignInScheme = z.output<typeof signInSchemeSchema>

export const credentialSchema = z.lazy(() =>
  z.object({
    scheme: z
      .discriminatedUnion('type', [
        z.object({
          type: z.literal('api-key'),
          in: z.enum(['header', 'query', 'cookie']),
          name: z.string().trim().min(1),
          key: z.string().trim(),
        }),
        z.object({ type: z.literal('bearer'), token: z.string().trim() }),
        z.object({ type: z.literal('basic'), user: z.string(), password: z.string() }),
        z.object({
          type: z.literal('oauth2'),
          tokenUrl: z.string().trim(),
          clientId: z.string().trim(),
          clientSecret: z.string().trim(),
          scope: z.string().trim().optional(),
        }),
        signInSchemeSchema,
      ])
      .optional(),
    headers: z.array(z.tuple([z.string().trim(), z.string().trim()])).default([]),
    /** The keys from the agent's URL that `scheme` cannot hold. */
    parameters: z.array(z.tuple([z.string(), z.string()])).optional(),
    certificate: clientCertificateSchema.optional(),
  }),
)
export type Credential = z.output<typeof credentialSchema>

/** Some of the fields of a credential's `scheme`, by name. */
export type SchemeFields = Record<string, string>

/** What the window may know about a stored credential. */
export interface CredentialSummary {
  type: NonNullable<Credential['scheme']>['type'] | 'certificate' | 'headers'
  /** The origins that it may be sent to. */
  origins: string[]
  /** The headers and URL parameters that it sets. */
  fieldNames: string[]
  /** The fields of its scheme that cannot contain a secret. */
  publicFields: SchemeFields
  /** An opaque value that changes when any field does. */
  revision: string
  hasCertificate: boolean
  /** Set if `type` is `sign-in`. */
  signIn?: SignInStatus
}

/** An agent in the window's list. */
export interface AgentEntry extends AgentAddress {
  kind: 'built-in' | 'custom' | 'program' | 'flow' | 'remote'
  name: LocalizedText
  /** The name that the user gave a remote agent. Without it, `name` is the card's name or the address. */
  customName?: string
  /** A remote agent is `unknown` until it is used, because listing agents sends no request. */
  status: 'running' | 'stopped' | 'failed' | 'unknown'
  /** Why it did not start or, for a running agent file, its load error or crash. */
  problem?: LocalizedText
  /** A hosted agent's card, or the last one read from a remote agent. */
  card?: JsonObject
  /** A hosted agent's card in Chinese, if it has a translation. */
  chineseCard?: JsonObject
  /** While the agent's mock is switched on, these are the mock's faults. */
  faults: Fault[]
  mock?: MockEntry
  /** Whether a hosted agent also serves gRPC. */
  servesGrpc?: boolean
  credential?: CredentialSummary
  custom?: CustomAgent
  program?: ProgramAgent
  /** Set if the agent cannot start until the user approves these. */
  pendingPermissions?: Permission[]
  flowId?: string
}
