// Masks the texts and files of an agent or a lesson that is exported.
import { decodeTextFile } from '../../core/common/text-file'
import type { AgentEntry, Credential } from '../../core/host-api/agent-entry'
import { PLAIN_TEXT, type FieldContext } from '../../core/trace/masking/body-fields'
import { isSecretHeader, isSecretParameter } from '../../core/trace/masking/credential-names'
import { createEchoFinder, type KnownCredential } from '../../core/trace/masking/echo-finder'
import { ExportPolicy, type ExportMaskOptions } from '../../core/trace/masking/export-mask'
import type { Mask } from '../../core/trace/masking/mask'
import { maskField } from '../../core/trace/masking/secret-finder'
import type { CredentialStore } from '../relay/auth/credentials'
import type { SessionStore } from '../relay/auth/session-store'
import { encodeBasicCredentials } from '../relay/http/headers'
import type { Relay } from '../relay/relay'
import type { HostStateStore } from '../system/state-store'
import { replaceTableCells } from './markdown-table'

/** The parts of the host that hold credentials. */
export interface CredentialSources {
  state: HostStateStore
  credentials: CredentialStore
  mask: Mask
  relay: Relay
  sharing: { listStudentTokens(): string[] }
}

export interface ExportMasker {
  /** Masks the known credentials, and unless `keepContent` is set, secret-looking values. */
  maskContent(text: string, context?: FieldContext): string
  /** Like `maskContent`, but always masks the passwords and keys in URLs, because `text` may name an agent by one. */
  maskText(text: string): string
  /** The number of distinct secret-looking values that `keepContent` would have kept. */
  getMaskedCount(): number
}

/** A user may enter a token with its authentication scheme, and quote it without. */
const removeAuthScheme = (value: string): string => value.replace(/^(?:bearer|basic) +/i, '')

function listSchemeSecrets(scheme: Credential['scheme'], sessions: SessionStore): (string | undefined)[] {
  switch (scheme?.type) {
    case undefined:
      return []
    case 'api-key':
      return [scheme.key]
    case 'bearer':
      return [scheme.token]
    case 'basic':
      return [scheme.password, encodeBasicCredentials(scheme.user, scheme.password)]
    case 'oauth2':
      return [scheme.clientSecret]
    case 'sign-in': {
      const session = sessions.get(scheme.sessionId)
      return [scheme.clientSecret, session?.accessToken, session?.refreshToken]
    }
  }
}

/** The values of the agent's credential, the tokens of its sign-in, and the secrets of its MCP servers. */
function listAgentSecrets({ id, custom }: AgentEntry, credentials: CredentialStore): KnownCredential[] {
  const { scheme, certificate, headers = [], parameters = [] } = credentials.get(id)?.credential ?? {}
  const toolSecrets = custom?.servers?.flatMap((server) => credentials.toolSecrets.get(id, server)) ?? []
  const fields = [...headers, ...parameters, ...toolSecrets].map(([name, value]) => ({
    name,
    value: removeAuthScheme(value),
    isUncertain: !isSecretHeader(name) && !isSecretParameter(name),
  }))
  const secrets = [...listSchemeSecrets(scheme, credentials.sessions), certificate?.passphrase]
  return [...secrets.map((secret = '') => ({ value: removeAuthScheme(secret) })), ...fields]
}

function listKnownCredentials({ state, credentials, mask, relay, sharing }: CredentialSources): KnownCredential[] {
  const issuedTokens = [...relay.listClientTokens(), ...sharing.listStudentTokens()]
  return [
    ...state.current.agents.flatMap((agent) => listAgentSecrets(agent, credentials)),
    ...mask.getServiceCredentials(),
    ...issuedTokens.map((value) => ({ value })),
  ]
}

function createExportMasker(sources: CredentialSources, options: ExportMaskOptions): ExportMasker {
  const { mask } = sources
  const credentialFinder = createEchoFinder(listKnownCredentials(sources), mask.getPlaceholder)
  const policy = new ExportPolicy(options)
  function maskSecretLikeValues(text: string, context: FieldContext): string {
    const maskedText = policy.maskText(text, context)
    return replaceTableCells(maskedText, (cell, name) => policy.maskText(cell, { kind: 'string', name }))
  }
  return {
    maskContent: (text, context = PLAIN_TEXT) =>
      maskSecretLikeValues(maskField(text, credentialFinder, context), context),
    maskText: (text) => maskSecretLikeValues(mask.maskText(maskField(text, credentialFinder)), PLAIN_TEXT),
    getMaskedCount: () => policy.maskedCount,
  }
}

/** Returns the result of `maskAll`, which must mask the original texts each time that it is called. */
export function runExportMasking<Result>(
  sources: CredentialSources,
  options: ExportMaskOptions,
  maskAll: (masker: ExportMasker) => Result,
): { result: Result; maskedCount: number } {
  const masker = createExportMasker(sources, options)
  let result = maskAll(masker)
  // The second pass masks the occurrences that precede the one by which a secret was recognised.
  if (masker.getMaskedCount() > 0) result = maskAll(masker)
  return { result, maskedCount: masker.getMaskedCount() }
}

/** Returns `bytes` if their text has no secret, and otherwise the masked text as UTF-8. Throws if they are not text. */
export function maskFileBytes(bytes: Buffer, fileName: string, maskFileText: (text: string) => string): Buffer {
  const text = decodeTextFile(bytes, fileName)
  const maskedText = maskFileText(text)
  if (maskedText === text) return bytes
  const hasByteOrderMark = !bytes.equals(Buffer.from(text))
  return Buffer.from(hasByteOrderMark ? `\uFEFF${maskedText}` : maskedText)
}
