// Requests the card at each URL that the user's input can refer to, and classifies each response.
import type { AgentAddress } from '../connection/agent-address'
import { tryParseJson, type JsonObject } from '../../common/json'
import { limits } from '../../common/limits'
import type { LocalizedText } from '../../common/localized-text'
import type { Exchange } from '../../trace/exchange'
import { type HeaderList, isAuthErrorStatus, isEventStream, isRedirectStatus } from '../../protocol/http'
import type { Trace } from '../../trace/trace'
import type { OutgoingRequest, RecordingTransport } from '../../trace/recording/transport'
import { getPathPrefix, parseAgentUrl } from '../../protocol/url'
import { isHtml } from '../../protocol/codecs/json/errors'
import { LEGACY_CARD_PATH, wellKnownPaths } from '../../protocol/codecs/methods'
import { getCodec } from '../../protocol/codecs/registry'
import { completeRequest, getFirstEvent, type CallOptions } from '../connection/request'
import type { CardResponseKind, DiscoveryAttempt } from '../connection/discovery-attempt'

export interface DiscoveryOptions extends CallOptions {
  onAttempt?(attempt: DiscoveryAttempt): void
}

const responseDescriptions: Record<CardResponseKind, LocalizedText> = {
  found: { en: 'Found the card', zh: '找到了名片' },
  denied: { en: 'A credential is missing or was refused', zh: '缺少凭据，或凭据被拒绝' },
  'not-found': { en: 'No card at this URL', zh: '这里没有名片' },
  'server-error': { en: 'The server or its proxy reports an error', zh: '服务器或其代理报告了错误' },
  redirect: { en: 'The redirects could not be followed', zh: '无法完成重定向' },
  html: { en: 'A web page, not a card', zh: '返回的是网页，不是名片' },
  'not-json': { en: 'The response is not JSON', zh: '应答不是 JSON' },
  'not-a-card': { en: 'JSON, but not an Agent Card', zh: '是 JSON，但不是 Agent Card' },
}

const MAX_PARENT_PATHS = 3
/** A card is a static document, so it gets less time than a task. It exceeds the default connect timeout. */
export const CARD_TIMEOUT_SECONDS = 15

/** Returns the requests to try, grouped by path, starting with the path of `url` and continuing with its parents. */
function planCardRequests({ id, url, overrides, locale }: AgentAddress, step: string | undefined): OutgoingRequest[][] {
  const inputUrl = parseAgentUrl(url)
  const commonFields = {
    protocol: 'a2a',
    to: id,
    step,
    maxBytes: limits.cardBytes,
    idleSeconds: overrides?.idleSeconds,
  } as const
  const codec = getCodec({ version: overrides?.version ?? '1.0', binding: 'JSONRPC' })
  // One URL can serve the card in the 0.3 or the 1.0 layout, depending on the version header.
  const headers: HeaderList = [['Accept', 'application/json'], ...codec.versionHeaders]
  if (locale) headers.push(['Accept-Language', locale])
  const buildGetRequest = (cardUrl: string): OutgoingRequest => ({
    ...commonFields,
    method: 'GET',
    url: cardUrl,
    headers,
  })
  // A tutorial agent returns its card in response to the JSON-RPC probe.
  const buildRpcRequest = (endpoint: string): OutgoingRequest => ({
    ...commonFields,
    ...codec.buildProbeRequest({ endpoint }),
  })
  const getWellKnownUrls = (path: string): string[] =>
    wellKnownPaths.map((name) => inputUrl.origin + path + name + inputUrl.search)

  const prefix = getPathPrefix(inputUrl)
  const isCardUrl = prefix !== inputUrl.pathname.replace(/\/$/, '')
  // A cloud runtime hosts each agent under a path prefix, and can serve its card only through the 0.3 REST binding.
  const restCardUrl = inputUrl.origin + prefix + LEGACY_CARD_PATH + inputUrl.search
  const directUrls = isCardUrl
    ? [inputUrl.href, ...getWellKnownUrls(prefix)]
    : [...getWellKnownUrls(prefix), ...(prefix ? [inputUrl.href, restCardUrl] : [])]
  const segments = prefix.split('/')
  const parents = segments.slice(1, MAX_PARENT_PATHS + 1).map((_, index) => segments.slice(0, -1 - index).join('/'))
  const parentPaths = prefix ? [...new Set([...parents, ''])] : []
  const rpcUrls = new Set([...(prefix && !isCardUrl ? [inputUrl.href] : []), `${inputUrl.origin}${prefix}/jsonrpc`])
  return [
    [...new Set(directUrls)].map(buildGetRequest),
    ...parentPaths.map((path) => getWellKnownUrls(path).map(buildGetRequest)),
    [...rpcUrls].map(buildRpcRequest),
  ]
}

function classifyCardResponse(trace: Trace, exchange: Exchange): CardResponseKind {
  const status = exchange.response?.status ?? 0
  if (isAuthErrorStatus(status)) return 'denied'
  if (isRedirectStatus(status)) return 'redirect'
  if (status >= 500) return 'server-error'
  if (status >= 300 || exchange.error) return 'not-found'
  if (getFirstEvent(trace, exchange)?.kind === 'card') return 'found'
  const body = trace.getResponseBody(exchange)
  if (isHtml(body)) return 'html'
  return tryParseJson(body) === undefined ? 'not-json' : 'not-a-card'
}

function describeTimeout(trace: Trace, exchange: Exchange, timeoutSeconds: number): LocalizedText {
  const tokenExchange = trace.exchanges.find(({ request, end }) => request.parent === exchange.id && !end)
  const host = URL.parse((tokenExchange ?? exchange).request.url)?.host
  return {
    en: `${host} did not finish its response within ${timeoutSeconds} s. Check the address and the server. If it is slow to start, try again or set this agent’s idle timeout.`,
    zh: `${host} 未能在 ${timeoutSeconds} 秒内完成响应。请检查地址和服务器。如果它启动较慢，请重试，或为此智能体设置空闲超时。`,
  }
}

function toDiscoveryAttempt(trace: Trace, exchange: Exchange, timeoutSeconds: number): DiscoveryAttempt {
  const { id, request, response, end } = exchange
  const fields = { method: request.method, url: request.url, exchange: id, status: response?.status }
  // `completeRequest` aborts a response that is an endless stream, which is not a network failure.
  const isEndlessStream = response && isEventStream(response.headers) && end?.failure?.cause === 'aborted'
  const failure = isEndlessStream ? undefined : end?.failure
  if (failure?.cause === 'aborted')
    return { ...fields, outcome: 'idle-timeout', text: describeTimeout(trace, exchange, timeoutSeconds) }
  if (failure) return { ...fields, outcome: failure.cause, text: failure.text }
  const outcome = classifyCardResponse(trace, exchange)
  const { en, zh } = responseDescriptions[outcome]
  return { ...fields, outcome, text: { en: `${en} (HTTP ${fields.status}).`, zh: `${zh}（HTTP ${fields.status}）。` } }
}

export async function searchCard(
  transport: RecordingTransport,
  address: AgentAddress,
  { step, signal, onAttempt }: DiscoveryOptions,
): Promise<{ attempts: DiscoveryAttempt[]; found?: { json: JsonObject; exchange: Exchange } }> {
  const attempts: DiscoveryAttempt[] = []
  const timeoutSeconds = address.overrides?.idleSeconds ?? CARD_TIMEOUT_SECONDS
  for (const group of planCardRequests(address, step)) {
    for (const request of group) {
      const exchange = await completeRequest(transport, request, { signal, timeoutMs: timeoutSeconds * 1000 })
      signal?.throwIfAborted()
      const attempt = toDiscoveryAttempt(transport.trace, exchange, timeoutSeconds)
      attempts.push(attempt)
      onAttempt?.(attempt)
      const event = getFirstEvent(transport.trace, exchange)
      if (event?.kind === 'card') return { attempts, found: { json: event.json, exchange } }
      if (!(attempt.outcome in responseDescriptions)) return { attempts }
    }
    // A card may exist at this path but be unreadable. A card at a parent path would belong to another agent.
    if (attempts.some(({ outcome }) => outcome === 'denied' || outcome === 'server-error')) break
  }
  return { attempts }
}
