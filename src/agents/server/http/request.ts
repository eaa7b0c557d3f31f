// The steps before routing: read the request's body, record the request, and check its bearer token.
import { createHash, timingSafeEqual } from 'node:crypto'
import type { IncomingMessage, ServerResponse } from 'node:http'
import express from 'express'
import { decodeText, getCharset } from '../../../core/trace/format/body'
import type { OutboundClients } from '../../shared/agent-definition'
import type { Language } from '../../../core/common/localized-text'
import type { CallerId } from '../access/caller'
import type { ReceivedRequest } from '../dependencies/server-dependencies'
import { sendJson } from './response'

/** A request whose body has been read and whose recording has begun. */
export interface RequestContext {
  request: IncomingMessage
  response: ServerResponse
  body: string
  caller: CallerId
  outlet: OutboundClients
}

interface PreprocessOptions {
  token?: string
  /** The caller, provided that the request has `token`. */
  caller: CallerId
  maxBodyBytes: number
  recordRequest(fields: { body?: Uint8Array; isUnauthorized?: boolean }): OutboundClients
  onAccepted(context: RequestContext): void
}

export const MISSING_TOKEN_MESSAGE = 'This agent needs its bearer token: send the header Authorization: Bearer TOKEN.'

const bodyReadersByLimit = new Map<number, ReturnType<typeof express.raw>>()

function getBodyReader(limit: number): ReturnType<typeof express.raw> {
  if (!bodyReadersByLimit.has(limit)) bodyReadersByLimit.set(limit, express.raw({ type: () => true, limit }))
  return bodyReadersByLimit.get(limit)!
}

/** The body is discarded before the reply, because a client that is still sending may get a reset instead of it. */
export function rejectUnauthorized(
  request: IncomingMessage,
  response: ServerResponse,
  message: string,
  recordRequest: (fields: { isUnauthorized: boolean }) => unknown,
): void {
  request.resume().once('end', () => {
    recordRequest({ isUnauthorized: true })
    response.setHeader('WWW-Authenticate', 'Bearer')
    sendError(response, 401, message)
  })
}

export function preprocessRequest(
  request: IncomingMessage & { body?: Buffer },
  response: ServerResponse,
  { token, caller, maxBodyBytes, recordRequest, onAccepted }: PreprocessOptions,
): void {
  if (token !== undefined && !hasBearerToken(request, token))
    return rejectUnauthorized(request, response, MISSING_TOKEN_MESSAGE, recordRequest)
  function handleBody(error?: Error & { status: number }): void {
    const outlet = recordRequest({ body: request.body })
    if (error?.status === 413) sendError(response, 413, `The request is larger than ${maxBodyBytes / 2 ** 20} MB.`)
    else if (error) sendError(response, error.status, error.message)
    else onAccepted({ request, response, body: decodeBodyText(request), caller, outlet })
  }
  const readBodyBytes = getBodyReader(maxBodyBytes)
  // The requests of one event loop iteration are handled together, after all its reads. That takes less CPU time than
  // alternating between the two.
  readBodyBytes(request, response, (error) => setImmediate(handleBody, error))
}

/** Returns the first entry of `Accept-Language` if it is English or Chinese. Node's `fetch` sends `*`, which is neither. */
export function getPreferredLanguage({ headers }: ReceivedRequest): Language | undefined {
  const primaryTag = headers['accept-language']?.toLowerCase().split(/[-,;]/)[0]
  return primaryTag === 'en' || primaryTag === 'zh' ? primaryTag : undefined
}

function decodeBodyText({ body, headers }: IncomingMessage & { body?: Buffer }): string {
  return body ? decodeText(body, getCharset([['content-type', headers['content-type'] ?? '']])) : ''
}

const statusNames: Record<number, string> = {
  400: 'INVALID_ARGUMENT',
  401: 'UNAUTHENTICATED',
  404: 'NOT_FOUND',
  413: 'RESOURCE_EXHAUSTED',
  429: 'RESOURCE_EXHAUSTED',
  500: 'INTERNAL',
  503: 'UNAVAILABLE',
}

/** Sends an error that is not specific to an A2A binding, as a google.rpc.Status. */
export function sendError(response: ServerResponse, status: number, message: string): void {
  sendJson(response, status, {
    error: { code: status, status: statusNames[status] ?? 'UNKNOWN', message, details: [] },
  })
}

export const getBearerToken = ({ headers }: ReceivedRequest): string | undefined =>
  /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1]

export function hasBearerToken(request: ReceivedRequest, token: string): boolean {
  const hashToken = (text: string): Buffer => createHash('sha256').update(text).digest()
  const receivedToken = getBearerToken(request)
  return receivedToken !== undefined && timingSafeEqual(hashToken(receivedToken), hashToken(token))
}
