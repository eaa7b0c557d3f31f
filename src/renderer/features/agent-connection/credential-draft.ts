// The state of the credential form, and its conversion to a `Credential`.
import type { SecurityScheme } from '../../../core/protocol/card/security'
import { parseHeaderLine } from '../../../core/protocol/header-line'
import {
  credentialSchema,
  type AgentEntry,
  type Credential,
  type SchemeFields,
} from '../../../core/host-api/agent-entry'
import type { ClientCertificate } from '../../../core/host-api/client-certificate'
import { listSignInOptions } from '../../../core/host-api/sign-in'
import { Problem } from '../../../core/common/problem'
import { toLocalizedText } from '../../../core/common/localized-text'
import { useConnectText } from './messages'

export const methodFields = {
  'api-key': ['keyName', 'key'],
  bearer: ['token'],
  basic: ['user', 'password'],
  oauth2: ['tokenUrl', 'scope', 'clientId', 'clientSecret'],
  'sign-in': [],
  certificate: [],
  headers: [],
} as const

export type CredentialFieldName = (typeof methodFields)[keyof typeof methodFields][number]

export interface ChosenFile {
  name: string
  base64: string
}

export interface CertificateDraft {
  certificateFile?: ChosenFile
  keyFile?: ChosenFile
  passphrase?: string
}

export interface CredentialDraft extends Partial<Record<CredentialFieldName | 'headers', string>> {
  method: keyof typeof methodFields | 'none' | 'keep'
  in: 'header' | 'query' | 'cookie'
  /** Sent in addition to any method except `none` and `keep`. */
  certificate: CertificateDraft
  /** With the method `keep`, the edited fields of the saved credential. */
  editedFields: Partial<Record<CredentialFieldName | 'in', string>>
}

const optionalFields: string[] = ['scope', 'password']

export const createCredentialDraft = (agent: AgentEntry | undefined): CredentialDraft => ({
  method: agent?.credential ? 'keep' : 'none',
  in: 'header',
  keyName: 'X-API-Key',
  certificate: {},
  editedFields: {},
})

/** Returns the name that the form's `field` has in a credential's scheme. */
export const toSchemeFieldName = (field: string): string => (field === 'keyName' ? 'name' : field)

/** Returns the fields that `scheme` determines, once for each method that satisfies it. */
export function listDraftsForScheme(scheme: SecurityScheme): Partial<CredentialDraft>[] {
  if (scheme.type === 'api-key') return [{ method: 'api-key', in: scheme.in, keyName: scheme.name }]
  if (scheme.type === 'http' && (scheme.scheme === 'basic' || scheme.scheme === 'bearer'))
    return [{ method: scheme.scheme }]
  if (scheme.type === 'mutual-tls') return [{ method: 'certificate' }]
  const drafts: Partial<CredentialDraft>[] = []
  if (listSignInOptions({ securitySchemes: [scheme], security: [] }).length > 0) drafts.push({ method: 'sign-in' })
  const flow = scheme.type === 'oauth2' ? scheme.flows.find(({ name }) => name === 'clientCredentials') : undefined
  if (flow) drafts.push({ method: 'oauth2', tokenUrl: flow.tokenUrl, scope: flow.scopes.join(' ') })
  return drafts
}

const createValidationProblem = (text: string): Problem => new Problem(toLocalizedText(text), 'invalid')

function createMissingFieldProblem(field: CredentialFieldName | 'in' | 'certificateFile'): Problem {
  const t = useConnectText.translate
  return createValidationProblem(t('missingField', { field: t(field) }))
}

function parseHeaders(text: string): Credential['headers'] {
  return text.split('\n').flatMap((line, index): Credential['headers'] => {
    if (!line.trim()) return []
    const header = parseHeaderLine(line)
    if (!header) throw createValidationProblem(useConnectText.translate('invalidHeader', { line: index + 1 }))
    return [header]
  })
}

function parseCertificate({ method, certificate }: CredentialDraft): ClientCertificate | undefined {
  const { certificateFile, keyFile, passphrase } = certificate
  if (certificateFile) return { certificateFile: certificateFile.base64, keyFile: keyFile?.base64, passphrase }
  if (method === 'certificate' || keyFile) throw createMissingFieldProblem('certificateFile')
  return undefined
}

/** Returns the changes to the saved credential of `agent`, or undefined if there are none. An empty secret is kept. */
export function parseSchemeChanges(draft: CredentialDraft, agent: AgentEntry | undefined): SchemeFields | undefined {
  if (draft.method !== 'keep') return undefined
  const changes: SchemeFields = {}
  for (const [field, text] of Object.entries(draft.editedFields) as [CredentialFieldName | 'in', string][]) {
    const name = toSchemeFieldName(field)
    const savedText = agent?.credential?.publicFields[name]
    if (savedText === undefined ? !text.trim() : text === savedText) continue
    if (!text.trim() && !optionalFields.includes(field)) throw createMissingFieldProblem(field)
    changes[name] = text
  }
  return Object.keys(changes).length > 0 ? changes : undefined
}

/** Returns null for no credential, and undefined to keep the saved one. Throws a `Problem` for an invalid field. */
export function parseCredentialDraft(draft: CredentialDraft): Credential | null | undefined {
  const { method } = draft
  if (method === 'keep') return undefined
  if (method === 'none') return null
  const headers = parseHeaders(draft.headers ?? '')
  const certificate = parseCertificate(draft)
  if (method === 'headers' || method === 'certificate' || method === 'sign-in') {
    if (headers.length > 0 || certificate) return { headers, certificate }
    // The scheme of a sign-in replaces the saved one only when that sign-in succeeds.
    return method === 'sign-in' ? undefined : null
  }
  const missingField = methodFields[method].find((field) => !optionalFields.includes(field) && !draft[field]?.trim())
  if (missingField) throw createMissingFieldProblem(missingField)
  const scheme = { ...draft, type: method, name: draft.keyName, password: draft.password ?? '' }
  return credentialSchema.parse({ scheme, headers, certificate })
}
