// The values that summarise an exchange in a list: label, size, token usage and cause of failure.
import type { RecordedBody } from './format/body'
import { getBase64ByteLength } from '../common/bytes'
import { formatAgentError } from '../protocol/codecs/json/errors'
import { getGrpcErrorFix } from '../protocol/codecs/grpc-errors'
import { formatGrpcStatus, hasGrpcContentType } from '../protocol/grpc'
import { getHeaderValue, isAuthErrorStatus, isEventStream } from '../protocol/http'
import { isStreamingOperation } from '../protocol/operations'
import { isObject, tryParseJson } from '../common/json'
import { toLocalizedText, type LocalizedText } from '../common/localized-text'
import type { Exchange } from './exchange'
import { getResponseStatus } from './exchange-status'
import type { RequestRecord } from './format/record'
import type { Trace } from './trace'

/** The label of a request that is not A2A: its MCP method, or else its HTTP method and path. */
export function formatRequestLabel({ protocol, method, url, body }: Omit<RequestRecord, 'type' | 't' | 'id'>): string {
  const rpc = protocol === 'mcp' ? tryParseJson(body) : undefined
  if (!isObject(rpc) || typeof rpc.method !== 'string') return `${method} ${URL.parse(url)?.pathname ?? url}`
  return isObject(rpc.params) && typeof rpc.params.name === 'string' ? `${rpc.method} ${rpc.params.name}` : rpc.method
}

/** The `usage` of an OpenAI-style reply or chunk. */
export function parseTokenUsage(data: string | undefined): Exchange['tokens'] {
  const json = tryParseJson(data)
  const usage = isObject(json) && isObject(json.usage) ? json.usage : {}
  if (typeof usage.prompt_tokens !== 'number') return undefined
  return { input: usage.prompt_tokens, output: Number(usage.completion_tokens) || 0 }
}

const encoder = new TextEncoder()
const scratchBytes = new Uint8Array(2 ** 14)

export function getUtf8Length(text: string): number {
  let byteCount = 0
  // A reused buffer saves an allocation for each chunk, and encoding is faster than a loop over the characters.
  for (let rest = text; rest;) {
    const { read, written } = encoder.encodeInto(rest, scratchBytes)
    byteCount += written
    rest = rest.slice(read)
  }
  return byteCount
}

export const getBodyByteLength = ({ text, base64 }: RecordedBody): number =>
  base64 === undefined ? getUtf8Length(text) : getBase64ByteLength(base64)

/** Whether the response is a stream of events. In gRPC the method decides that, and in HTTP the Content-Type. */
export function isStream({ call, response }: Exchange): boolean {
  if (!response) return false
  return (
    isEventStream(response.headers) ||
    (isStreamingOperation(call?.operation ?? 'unknown') && hasGrpcContentType(response.headers))
  )
}

/** Returns the name of the status in the trailers of a gRPC call. */
export function getGrpcStatus({ end }: Exchange): string | undefined {
  const code = end?.trailers && getHeaderValue(end.trailers, 'grpc-status')
  return code ? formatGrpcStatus(Number(code)) : undefined
}

/** Returns `gRPC NOT_FOUND` for a gRPC call that has a status, or else `HTTP 200`. */
export function formatResponseStatus(exchange: Exchange): string {
  const grpcStatus = getGrpcStatus(exchange)
  return grpcStatus ? `gRPC ${grpcStatus}` : getResponseStatus(exchange, exchange.response?.status ?? 0).label
}

/** Whether the agent refused the credential, or its absence. gRPC does so with HTTP status 200. */
export const isAuthRejection = ({ response, error }: Exchange): boolean =>
  isAuthErrorStatus(response?.status) || isAuthErrorStatus(error?.status)

export const isCauseInferred = ({ isCallerInferred, isParentInferred }: Exchange): boolean =>
  isCallerInferred || isParentInferred

/** Describes why an exchange has no result. */
export function describeExchangeFailure(exchange: Exchange): LocalizedText {
  const { error, end } = exchange
  if (error && isAuthErrorStatus(error.status))
    return {
      en: `The agent requires a valid credential: ${formatAgentError(error)}`,
      zh: `智能体需要有效的凭据：${formatAgentError(error)}`,
    }
  const fix = error && getGrpcErrorFix(error)
  if (fix) return { en: `${formatAgentError(error)}. ${fix.en}`, zh: `${formatAgentError(error)}。${fix.zh}` }
  if (error) return toLocalizedText(formatAgentError(error))
  if (end?.failure) return end.failure.text
  return {
    en: `The agent answered ${formatResponseStatus(exchange)} with no task and no message.`,
    zh: `智能体返回了 ${formatResponseStatus(exchange)}，但其中既没有任务也没有消息。`,
  }
}

/** The time of the exchange's end or, while it is open, of its latest record. */
export const getLastActivityTime = (trace: Trace, { end, chunks, response, request }: Exchange): number =>
  (end ?? trace.records[chunks.at(-1) ?? -1] ?? response ?? request).t
