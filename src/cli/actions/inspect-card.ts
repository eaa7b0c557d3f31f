import { A2AClient } from '../../core/client/a2a-client'
import { selectInterface } from '../../core/protocol/codecs/registry'
import { getFirstEvent } from '../../core/client/connection/request'
import type { DiscoveryAttempt } from '../../core/client/connection/discovery-attempt'
import { DiscoveryProblem } from '../../core/client/discovery/discover'
import { verifyCard, type SignatureCheck } from '../../core/client/discovery/signature'
import { isObject, type JsonObject } from '../../core/common/json'
import { toLocalizedText } from '../../core/common/localized-text'
import { Problem } from '../../core/common/problem'
import { readCard, type Card } from '../../core/protocol/card/card'
import { isCardLike } from '../../core/protocol/card/card'
import { dedupeFindings, type Finding } from '../../core/protocol/rules/finding'
import type { RecordingTransport } from '../../core/trace/recording/transport'
import { readCardFile, readJsonFile } from '../../host/agent-registry/card-sources/card-file'
import { createAgentTrace, type AgentTraceParams } from './shared/agent-trace'
import { toFindingJson, type FindingJson } from './shared/finding-json'
import { createInputError } from './shared/input-error'
import type { HostProvider } from './shared/with-host'

export interface SignatureVerification {
  /** A JWK or JWK set file. Without it, each key is fetched from the URL in its signature. */
  keyPath?: string
}

export interface InspectCardFileParams {
  path: string
  /** Signatures are verified only if this is set. */
  verification?: SignatureVerification
}

export interface InspectAgentCardParams extends AgentTraceParams, Pick<InspectCardFileParams, 'verification'> {
  /** Reads the authenticated extended card. */
  useExtendedCard?: boolean
  signal?: AbortSignal
  onAttempt?(attempt: DiscoveryAttempt): void
}

/** The interface that a client would use. `binding` may be one that Baton does not support. */
interface InterfaceSummary {
  endpoint: string | null
  protocolVersion?: string
  binding?: string
}

export interface CardReport {
  card: Card
  cardJson: JsonObject
  selectedInterface: InterfaceSummary
  findings: Finding[]
  /** Undefined if verification was not requested. */
  validSignatures?: SignatureCheck[]
}

export interface CardReportJson extends InterfaceSummary {
  name: string
  verified?: boolean
  findings: FindingJson[]
  card: JsonObject
}

/** Makes no network request, except for a key if `verification` is set. */
export async function inspectCardFile(
  getHost: HostProvider,
  { path, verification }: InspectCardFileParams,
): Promise<CardReport> {
  const cardJson = readCardFile(path)
  const { findings } = readCard(cardJson)
  if (!verification) return createCardReport(cardJson, findings)
  const host = await getHost()
  const transport = host.createTrace('check', path, { scratch: true })
  return createCardReport(cardJson, findings, await verifySignatures(transport, cardJson, verification))
}

export async function inspectAgentCard(getHost: HostProvider, params: InspectAgentCardParams): Promise<CardReport> {
  const { useExtendedCard, verification, signal } = params
  const { host, address, transport } = await createAgentTrace(getHost, params, { kind: 'check', scratch: true })
  const { trace } = transport

  let cardJson: JsonObject = address.providedCard ?? {}
  function onAttempt(attempt: DiscoveryAttempt): void {
    params.onAttempt?.(attempt)
    const exchange = trace.getExchange(attempt.exchange)
    const event = exchange && getFirstEvent(trace, exchange)
    if (event?.kind === 'card') cardJson = event.json
  }
  // Discovery rejects a card that has no supported binding, but that card can still be linted.
  const client = await A2AClient.discover(transport, address, { onAttempt, signal }).catch((error: unknown) => {
    signal?.throwIfAborted()
    if (error instanceof DiscoveryProblem || !isCardLike(cardJson) || useExtendedCard) throw error
  })
  if (client && useExtendedCard) cardJson = await client.getExtendedCard()

  const signatures = verification && (await verifySignatures(transport, cardJson, verification, signal))
  const report = createCardReport(cardJson, trace.findings, signatures)
  if (!client) return report
  const { endpoint, version, binding } = client.agent
  return { ...report, selectedInterface: { endpoint: host.mask.maskText(endpoint), protocolVersion: version, binding } }
}

async function verifySignatures(
  transport: RecordingTransport,
  cardJson: JsonObject,
  { keyPath }: SignatureVerification,
  signal?: AbortSignal,
): Promise<SignatureCheck[]> {
  const key = keyPath === undefined ? undefined : readJsonFile(keyPath)
  if (key !== undefined && !isObject(key)) throw createInputError(`${keyPath} is not a JWK or a JWK set.`)
  const signatures = await verifyCard(transport, cardJson, key, signal)
  if (signatures.length === 0) throw new Problem(toLocalizedText('The card is not signed.'))
  return signatures
}

function createCardReport(cardJson: JsonObject, cardFindings: Finding[], signatures?: SignatureCheck[]): CardReport {
  const { card } = readCard(cardJson)
  const primaryInterface = selectInterface(card.interfaces) ?? card.interfaces[0]
  // `card-signed` reports an unverified signature, so the results of verification replace it.
  const findings = signatures
    ? [
        ...cardFindings.filter(({ rule }) => rule !== 'card-signed'),
        ...signatures.flatMap(({ finding }) => finding ?? []),
      ]
    : cardFindings
  return {
    card,
    cardJson,
    selectedInterface: {
      endpoint: primaryInterface?.url || null,
      protocolVersion: primaryInterface?.version,
      binding: primaryInterface?.transport,
    },
    findings: dedupeFindings(findings),
    validSignatures: signatures?.filter(({ valid }) => valid),
  }
}

export function toCardReportJson(report: CardReport): CardReportJson {
  return {
    name: report.card.name,
    ...report.selectedInterface,
    verified: report.validSignatures && report.validSignatures.length > 0,
    findings: report.findings.map(toFindingJson),
    card: report.cardJson,
  }
}
