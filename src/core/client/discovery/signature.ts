// Agent Card signatures (1.0 §8.4).
import type { JSONWebKeySet } from 'jose'
import { isObject, tryParseJson, type JsonObject } from '../../common/json'
import { limits } from '../../common/limits'
import { Problem, getProblemText } from '../../common/problem'
import type { LocalizedText } from '../../common/localized-text'
import type { RecordingTransport } from '../../trace/recording/transport'
import { parseHttpUrl, isLoopback } from '../../protocol/url'
import { readArray, readObject, readString } from '../../common/json-fields'
import type { Finding } from '../../protocol/rules/finding'
import { completeRequest } from '../connection/request'
import { CARD_TIMEOUT_SECONDS } from './card-search'
import { createFinding } from '../../protocol/rules/registry'

const MAX_SIGNATURES = 10

export interface SignatureCheck {
  valid: boolean
  /** The key that verified the signature, or the cause of the failure. */
  text: LocalizedText
  /** Set when `valid` is false. */
  finding?: Finding
}

/** Fields of a card that the proto marks REQUIRED or `optional`, and so are signed even when empty or false. */
const alwaysSignedFields = new Set([
  'name',
  'version',
  'supportedInterfaces',
  'capabilities',
  'skills',
  'id',
  'tags',
  'url',
  'defaultInputModes',
  'defaultOutputModes',
  'documentationUrl',
  'iconUrl',
  'flows',
  'scopes',
  'streaming',
  'pushNotifications',
  'extendedAgentCard',
])

const isEmpty = (value: unknown): boolean =>
  value === '' || value === null || (typeof value === 'object' && Object.keys(value).length === 0)

const isUnsetFlag = (key: string, value: unknown): boolean =>
  value === false && (key === 'required' || key === 'pkceRequired')

/** An empty protobuf map is a default value. An empty message is not, because its presence selects a scheme type. */
function isDefault(key: string, value: unknown, parentKey: string): boolean {
  const isRequired = key === 'description' ? parentKey === '' || parentKey === 'skills' : alwaysSignedFields.has(key)
  if (isRequired || (isObject(value) && key !== 'securitySchemes' && key !== 'schemes')) return false
  return isEmpty(value) || isUnsetFlag(key, value)
}

/** The specification's canonical form. `params` and `scopes` contain free-form data, which has no default values. */
function stripDefaults(value: unknown, parentKey = ''): unknown {
  if (Array.isArray(value)) return value.map((item) => stripDefaults(item, parentKey))
  if (!isObject(value) || parentKey === 'params' || parentKey === 'scopes') return value
  const fields = Object.entries(value).filter(([key, field]) => !isDefault(key, field, parentKey))
  return Object.fromEntries(fields.map(([key, field]) => [key, stripDefaults(field, key)]))
}

/** The SDKs' canonical form, which recursively omits every empty value, in arrays too. */
function stripEmptyValues(value: unknown, inParams = false): unknown {
  if (Array.isArray(value))
    return value.map((item) => stripEmptyValues(item, inParams)).filter((item) => !isEmpty(item))
  if (!isObject(value)) return value
  const fields = Object.entries(value).map(
    ([key, field]) => [key, stripEmptyValues(field, inParams || key === 'params')] as const,
  )
  return Object.fromEntries(fields.filter(([key, field]) => !isEmpty(field) && (inParams || !isUnsetFlag(key, field))))
}

/** Signers differ only in which empty fields they omit: those of the specification, those of the SDKs, or none (0.3). */
function getSignedForms({ signatures: _signatures, ...fields }: JsonObject): unknown[] {
  // RFC 8785 §3.2.2.3 signs each number as a double, so raw numbers are rounded.
  const card: unknown = JSON.parse(JSON.stringify(fields))
  return [stripDefaults(card), stripEmptyValues(card), card]
}

async function fetchKeys(
  transport: RecordingTransport,
  jku: string | undefined,
  signal?: AbortSignal,
): Promise<unknown> {
  const url = parseHttpUrl(jku ?? '')
  if (!url || (url.protocol !== 'https:' && !isLoopback(url)))
    throw new Problem({
      en: 'it names no HTTPS address for its key (jku). Give the public key yourself.',
      zh: '签名没有给出密钥的 HTTPS 地址（jku）。请自行提供公钥。',
    })
  const request = { protocol: 'http', to: url.host, method: 'GET', url: url.href, maxBytes: limits.cardBytes } as const
  const exchange = await completeRequest(
    transport,
    { ...request, headers: [['Accept', 'application/json']] },
    { signal, timeoutMs: CARD_TIMEOUT_SECONDS * 1000 },
  )
  if (exchange.end?.failure?.cause === 'aborted')
    throw new Problem({ en: `${url.href} did not return its key set in time.`, zh: `${url.href} 未能及时返回密钥集。` })
  if (exchange.end?.failure) throw new Problem(exchange.end.failure.text)
  const keys = tryParseJson(transport.trace.getResponseBody(exchange))
  if (Array.isArray(readObject(keys)?.keys)) return keys
  throw new Problem({ en: `there is no key set at ${url.href}.`, zh: `${url.href} 上没有密钥集。` })
}

/** A single JWK without a `kid` gets that of the signature, so that it is selected. */
const toKeySet = (key: JsonObject, kid: string): unknown => (key.keys ? key : { keys: [{ kid, ...key }] })

async function verifySignature(
  transport: RecordingTransport,
  card: JsonObject,
  signature: JsonObject,
  trustedKey?: JsonObject,
  signal?: AbortSignal,
): Promise<LocalizedText> {
  const [jose, { default: canonicalize }] = await Promise.all([import('jose'), import('canonicalize')])
  const jws = { protected: readString(signature.protected) ?? '', signature: readString(signature.signature) ?? '' }
  const { jku, kid = '' } = jose.decodeProtectedHeader(jws)
  const keys = trustedKey ? toKeySet(trustedKey, kid) : await fetchKeys(transport, jku, signal)
  const resolveKey = jose.createLocalJWKSet(keys as JSONWebKeySet)
  const results = await Promise.allSettled(
    getSignedForms(card).map((form) =>
      jose.flattenedVerify({ ...jws, payload: jose.base64url.encode(canonicalize(form) ?? '') }, resolveKey),
    ),
  )
  if (results.every(({ status }) => status === 'rejected')) throw (results[0] as PromiseRejectedResult).reason
  if (trustedKey) return { en: `Signed with the key “${kid}” that you gave.`, zh: `由你提供的密钥“${kid}”签名。` }
  return {
    en: `Signed with the key “${kid}” at ${jku}. The card itself names that address, so trust the card as far as you trust that host.`,
    zh: `由 ${jku} 上的密钥“${kid}”签名。该地址是名片自己给出的，名片的可信程度取决于你对该主机的信任。`,
  }
}

/**
 * Verifies each signature with `trustedKey`, a JWK or a JWK set. Without it, the key is fetched from the signature's
 * `jku` URL, so call this only at the user's request.
 */
export function verifyCard(
  transport: RecordingTransport,
  card: JsonObject,
  trustedKey?: JsonObject,
  signal?: AbortSignal,
): Promise<SignatureCheck[]> {
  return Promise.all(
    readArray(card.signatures)
      .slice(0, MAX_SIGNATURES)
      .map(async (signature, index) => {
        try {
          return {
            valid: true,
            text: await verifySignature(transport, card, readObject(signature) ?? {}, trustedKey, signal),
          }
        } catch (error) {
          signal?.throwIfAborted()
          const finding = createFinding(
            'card-signature-invalid',
            { cause: getProblemText(error) },
            `signatures[${index}]`,
          )
          return { valid: false, text: finding.text, finding }
        }
      }),
  )
}
