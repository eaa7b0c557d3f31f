// Reads a request that a proxy has received, and prepares both its forwarded form and its record.
import type { IncomingMessage } from 'node:http'
import { limits } from '../../../core/common/limits'
import { decodeRequestBody } from '../../../core/trace/format/body'
import { parties, type RequestRecord } from '../../../core/trace/format/record'
import { decompressRequestBody } from '../../relay/http/decompress'
import { parseRawHeaders } from '../../relay/http/headers'
import type { HttpRequest } from '../../relay/http/http-client'
import { getCallerAddress } from '../../relay/incoming/caller-address'
import { classifyRequest, type Classification } from './classify-request'
import { getCallerPorts } from './identify-callers'

export interface ProxyTarget {
  /** Requests with the same target may share it, so it must not be modified. */
  url: URL
  /** The path and query as the caller wrote them, since `url` has normalised them. */
  path: string
  /** The recipient's name in the trace. */
  to: string
  isKnownAgent: boolean
}

export interface ProxiedRequest extends Omit<Classification, 'protocol'> {
  httpRequest: HttpRequest
  fields: Omit<RequestRecord, 'type' | 't' | 'id'>
  /** The body exceeds `limits.messageBytes`, so `fields` lacks it. */
  isBodyOmitted: boolean
}

/** `body` is `request` itself for a body that is forwarded as a stream. */
export function createProxiedRequest(
  request: IncomingMessage,
  { url, path, to, isKnownAgent }: ProxyTarget,
  body?: Buffer | IncomingMessage,
): ProxiedRequest {
  const method = request.method ?? 'GET'
  const headers = parseRawHeaders(request.rawHeaders)
  const recordedBody = Buffer.isBuffer(body) ? decompressRequestBody(body, headers) : undefined
  const isBodyOmitted = !!body && !recordedBody
  const fields: ProxiedRequest['fields'] = {
    protocol: 'http',
    from: parties.outside,
    callerAddress: getCallerAddress(request),
    callerPorts: getCallerPorts(request.socket),
    to,
    method,
    url: url.href,
    headers,
    ...decodeRequestBody(recordedBody, headers),
  }
  const classification = isBodyOmitted ? undefined : classifyRequest(fields, url, isKnownAgent)
  if (classification) fields.protocol = classification.protocol
  // How long to wait for a silent server is the caller's decision, so there is no idle timeout.
  const httpRequest: HttpRequest = { method, url, path, headers, idleSeconds: 0 }
  if (Buffer.isBuffer(body)) httpRequest.body = body
  else httpRequest.bodyStream = body
  return {
    httpRequest,
    fields,
    call: classification?.call,
    parsedRequest: classification?.parsedRequest,
    isBodyOmitted,
  }
}

/** Calls `onRead` when the body has ended, or as soon as it exceeds `limits.messageBytes`. */
export function readProxiedRequest(
  request: IncomingMessage,
  target: ProxyTarget,
  onRead: (proxiedRequest: ProxiedRequest) => void,
): void {
  const streamBody = (): void => onRead(createProxiedRequest(request, target, request))
  if (Number(request.headers['content-length']) > limits.messageBytes) return streamBody()
  const chunks: Buffer[] = []
  let byteCount = 0
  function handleEnd(): void {
    onRead(createProxiedRequest(request, target, byteCount > 0 ? Buffer.concat(chunks.splice(0)) : undefined))
  }
  function handleData(chunk: Buffer): void {
    chunks.push(chunk)
    byteCount += chunk.length
    if (byteCount <= limits.messageBytes) return
    request.off('data', handleData).off('end', handleEnd).pause()
    request.unshift(Buffer.concat(chunks.splice(0)))
    streamBody()
  }
  request.on('data', handleData).on('end', handleEnd)
}
