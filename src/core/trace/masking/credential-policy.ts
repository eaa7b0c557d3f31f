// Masks the credentials in the records of one trace, and leaves the content exact.
import type { LocalizedText } from '../../common/localized-text'
import { setMostRecent } from '../../common/recent-entries'
import type { HeaderList } from '../../protocol/http'
import { parties, type EndRecord, type RequestRecord, type TraceRecord } from '../format/record'
import type { RunRecord } from '../format/run-record'
import { isPublicHeader } from './credential-names'
import { createEchoFinder, isDistinctive, isSearchable, isUnique, type KnownCredential } from './echo-finder'
import {
  isCredentialExchange,
  replaceBodyCredentials,
  replaceHeaderCredentials,
  replaceUrlCredentials,
  type CredentialVisitor,
} from './http-credentials'
import { maskFlowAddresses, type Mask } from './mask'
import type { MaskingPolicy } from './masking-queue'
import { replaceChunkText, replaceRequestBody } from '../format/edited-body'
import { maskBody, maskField, maskValue, type SecretFinder } from './secret-finder'

/** These limits make the cost of an exchange independent of the number of credentials seen before it. */
const MAX_CREDENTIALS_PER_EXCHANGE = 32
const MAX_CREDENTIALS_PER_PARTY = 8
const MAX_PARTIES = 256
const PROXY_AUTHENTICATION_REQUIRED = 407

type CredentialSet = Map<string, KnownCredential>

interface ExchangeState {
  credentials: CredentialSet
  declaredNames: Set<string>
  /** Unset for an outside caller, whose credentials must not affect any other exchange. */
  partyCredentials?: CredentialSet
  queueName?: string
  status: number
  returnsCredentials: boolean
}

function addToSet(credentials: CredentialSet, credential: KnownCredential, maxSize: number): void {
  const existing = credentials.get(credential.value)
  setMostRecent(credentials, credential.value, existing && !existing.isUncertain ? existing : credential, maxSize)
}

export class CredentialPolicy implements MaskingPolicy {
  readonly idleTimeoutMs = 1000
  readonly #mask: Mask
  readonly #exchanges = new Map<string, ExchangeState>()
  readonly #credentialsByParty = new Map<string, CredentialSet>()

  constructor(mask: Mask) {
    this.#mask = mask
  }

  /** Adds credentials that their position does not reveal. Call it before the records that may contain them. */
  declareCredentials(exchangeId: string, credentials: KnownCredential[]): void {
    const exchange = this.#getOrCreateExchange(exchangeId)
    for (const credential of credentials) {
      if (credential.name) exchange.declaredNames.add(credential.name.toLowerCase())
      this.#addCredential(exchange, credential)
    }
  }

  /** Only the responses between the same two parties wait for each other. */
  getQueueName(record: TraceRecord): string | undefined {
    return record.type === 'chunk' || record.type === 'end' ? this.#exchanges.get(record.id)?.queueName : undefined
  }

  getChunkFinder(exchangeId: string): SecretFinder | undefined {
    return this.#createFinder(this.#exchanges.get(exchangeId))
  }

  maskRecord(record: TraceRecord): TraceRecord {
    if (record.type === 'request') return this.#maskRequest(record)
    if (record.type === 'finding')
      return { ...record, finding: { ...record.finding, text: this.#maskMessage(record.finding.text) } }
    if (!('id' in record)) return this.#maskRunRecord(record)
    const exchange = this.#exchanges.get(record.id) ?? this.#createExchange()
    if (record.type === 'chunk')
      return exchange.returnsCredentials
        ? replaceChunkText(record, replaceBodyCredentials(record.text, this.#createVisitor(exchange)))
        : record
    if (record.type === 'response') {
      exchange.status = record.status
      const headers = replaceHeaderCredentials(record.headers, this.#createVisitor(exchange))
      return { ...record, headers: maskHeaderEchoes(headers, this.#createFinder(exchange, false)) }
    }
    this.#exchanges.delete(record.id)
    return this.#maskEnd(record, exchange)
  }

  #maskEnd(end: EndRecord, exchange: ExchangeState): EndRecord {
    const maskedEnd = { ...end }
    if (end.trailers) {
      const trailers = replaceHeaderCredentials(end.trailers, this.#createVisitor(exchange))
      // Trailers have an error's message, and no content.
      maskedEnd.trailers = maskHeaderEchoes(trailers, this.#createFinder(exchange, true))
    }
    if (end.failure) {
      const text = this.#maskMessage(end.failure.text, this.#createFinder(exchange, false))
      maskedEnd.failure = { ...end.failure, text }
    }
    return maskedEnd
  }

  #createExchange(): ExchangeState {
    return { credentials: new Map(), declaredNames: new Set(), status: 0, returnsCredentials: false }
  }

  #getOrCreateExchange(exchangeId: string): ExchangeState {
    const exchange = this.#exchanges.get(exchangeId) ?? this.#createExchange()
    this.#exchanges.set(exchangeId, exchange)
    return exchange
  }

  #addCredential({ credentials, partyCredentials }: ExchangeState, credential: KnownCredential): void {
    if (!isSearchable(credential)) return
    // The first credentials are kept, so that many cookies cannot displace the Authorization header's.
    if (credentials.size < MAX_CREDENTIALS_PER_EXCHANGE || !credential.isUncertain)
      addToSet(credentials, credential, MAX_CREDENTIALS_PER_EXCHANGE)
    if (partyCredentials) addToSet(partyCredentials, credential, MAX_CREDENTIALS_PER_PARTY)
  }

  #createVisitor(exchange: ExchangeState): CredentialVisitor {
    return {
      replace: (credential) => {
        this.#addCredential(exchange, credential)
        return this.#mask.getPlaceholder(credential.value)
      },
      addVariant: (credential) => this.#addCredential(exchange, credential),
      isDeclaredName: (name) => exchange.declaredNames.size > 0 && exchange.declaredNames.has(name.toLowerCase()),
    }
  }

  #createFinder(
    exchange: ExchangeState | undefined,
    isError = (exchange?.status ?? 0) >= 400,
  ): SecretFinder | undefined {
    const serviceCredentials = this.#mask
      .getServiceCredentials()
      .filter(
        ({ value }) =>
          exchange?.status === PROXY_AUTHENTICATION_REQUIRED || (isError ? isDistinctive(value) : isUnique(value)),
      )
    // A response without a finder asks again for each chunk, so this case allocates no map.
    if (!serviceCredentials.length && !exchange?.partyCredentials?.size && !exchange?.credentials.size) return undefined
    const credentials = new Map([...(exchange?.partyCredentials ?? []), ...(exchange?.credentials ?? [])])
    for (const credential of serviceCredentials) credentials.set(credential.value, credential)
    return createEchoFinder([...credentials.values()], this.#mask.getPlaceholder, isError)
  }

  /** Returns the credentials that the client has sent to the other party of `request`, which may be a push notification. */
  #getPartyCredentials({ from, to }: RequestRecord): CredentialSet | undefined {
    if (from !== parties.client && to !== parties.client) return undefined
    const party = from === parties.client ? to : from
    const credentials = this.#credentialsByParty.get(party) ?? new Map()
    setMostRecent(this.#credentialsByParty, party, credentials, MAX_PARTIES)
    return credentials
  }

  #maskRequest(request: RequestRecord): RequestRecord {
    const exchange = this.#getOrCreateExchange(request.id)
    exchange.partyCredentials = this.#getPartyCredentials(request)
    exchange.queueName = `${request.from} ${request.to}`
    // A watched program may call any service, such as a login or a secret store.
    const isUnknownService = request.from === parties.outside && request.protocol === 'http'
    exchange.returnsCredentials = isUnknownService || isCredentialExchange(request.url, request.body)
    if (exchange.credentials.size > 0) this.declareCredentials(request.id, [...exchange.credentials.values()])
    const visitor = this.#createVisitor(exchange)
    const body = request.body && replaceBodyCredentials(request.body, visitor)
    const url = replaceUrlCredentials(request.url, visitor)
    const headers = replaceHeaderCredentials(request.headers, visitor)
    const finder = this.#createFinder(exchange)
    // A placeholder is used in content too, so that a resend asks for its value.
    const maskedBody = body && finder ? maskBody(body, { ...finder, getReplacement: this.#mask.getPlaceholder }) : body
    return {
      ...replaceRequestBody(request, maskedBody),
      to: this.#mask.maskText(request.to),
      url: finder ? maskUrlEchoes(url, finder) : url,
      headers: maskHeaderEchoes(headers, finder),
    }
  }

  #maskMessage({ en, zh }: LocalizedText, finder?: SecretFinder): LocalizedText {
    const maskText = (text: string): string => this.#mask.maskText(finder ? maskField(text, finder) : text)
    return { en: maskText(en), zh: maskText(zh) }
  }

  #maskRunRecord(record: RunRecord): RunRecord {
    const finder = this.#mask.getContentFinder()
    const maskedRecord = finder ? maskValue(record, finder) : record
    if (maskedRecord.type === 'step' && maskedRecord.problem)
      return { ...maskedRecord, problem: this.#maskMessage(maskedRecord.problem) }
    if (!('flow' in maskedRecord)) return maskedRecord
    return { ...maskedRecord, flow: maskFlowAddresses(maskedRecord.flow, this.#mask) }
  }
}

/** The origin is kept, and the rest is searched as an id, because a REST path contains the id of a task. */
function maskUrlEchoes(url: string, finder: SecretFinder): string {
  const origin = /^[^/]*\/\/[^/]*/.exec(url)?.[0] ?? ''
  return origin + maskField(url.slice(origin.length), finder, { kind: 'text', name: 'id' })
}

function maskHeaderEchoes(headers: HeaderList, finder: SecretFinder | undefined): HeaderList {
  if (!finder) return headers
  return headers.map(([name, value]) => {
    if (/^location$/i.test(name)) return [name, maskUrlEchoes(value, finder)]
    const canEcho = !isPublicHeader(name) || /^(?:www-authenticate|grpc-message)$/i.test(name)
    return [name, canEcho ? maskField(value, finder, { kind: 'text', name }) : value]
  })
}
