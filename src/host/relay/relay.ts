// Adds the credential and `traceparent` to every outgoing request, sends it, and records the exchange.
import type { IncomingMessage } from 'node:http'
import { replaceRequestBody } from '../../core/trace/format/edited-body'
import type { RequestBodyFields } from '../../core/trace/format/body'
import { createFinding } from '../../core/protocol/rules/registry'
import { limits } from '../../core/common/limits'
import { GRPC_UNAUTHENTICATED, hasGrpcContentType } from '../../core/protocol/grpc'
import { getRedirectUrl } from '../../core/protocol/redirect'
import { setMostRecent } from '../../core/common/recent-entries'
import { createExchangeId, getTimestamp, parties, type TraceRecord } from '../../core/trace/format/record'
import { getHeaderValue, type HeaderList } from '../../core/protocol/http'
import { createExchangeRecorder, type RecordSink } from '../../core/trace/recording/exchange-recorder'
import type { KnownCredential } from '../../core/trace/masking/echo-finder'
import type { OutgoingRequest } from '../../core/trace/recording/transport'
import { requireHttpUrl } from './http/url'
import { version } from '../system/installation'
import type { TraceLog } from '../traces/trace-log'
import { addCallerProof } from './auth/add-caller-proof'
import { createAccessTokens, type TokenSource } from './auth/access-tokens'
import { applyCredential, PENDING_TOKEN_HEADER } from './auth/apply-credential'
import { assertUnmasked } from './auth/assert-unmasked'
import type { CredentialGrant } from './auth/credentials'
import type { SessionStore } from './auth/session-store'
import { callerAbortedFailure, requestTooLargeFailure } from './http/failure'
import { createCookieStore, type CookieScope } from './cookies'
import { fillMaskedCookies } from './http/cookie-header'
import { sendGrpcCall } from './grpc/grpc-call'
import { createProviderFetch } from './fetch'
import { withDecompression } from './http/decompress'
import type { RequestHandle, HttpRequest, ResponseHandler, HttpClient } from './http/http-client'
import { removeHopByHopHeaders } from './http/headers'

const MAX_STORED_REDIRECTS = 256

/** The sender of a request, and the log that records it. */
export interface RelayContext {
  log: TraceLog
  from: string
  parent?: string
  /** Also receives each masked record. */
  onRecord?: RecordSink
  /** Credentials that the sender has put in its requests. */
  credentials?: KnownCredential[]
}

export type RequestSender = (request: OutgoingRequest, handler: ResponseHandler) => RequestHandle

export interface Relay {
  open(context: RelayContext, request: OutgoingRequest, id: string): void
  createSender(context: RelayContext): RequestSender
  abort(exchange: string): void
  /** The cached access tokens of the client credentials grant. */
  listClientTokens(): string[]
  /** Registers a request that bypasses the relay, such as a tap's, for `findInternalExchange`. Returns a function that unregisters it. */
  trackRequest(exchange: string, log: TraceLog, handle: RequestHandle): () => void
  /** Returns undefined unless this process sent `request`, in which case it is already being recorded. */
  findInternalExchange(request: Pick<IncomingMessage, 'headers'>): { log: TraceLog; parent: string } | undefined
}

/** The part of the push receiver that the relay calls. */
export interface WebhookRouter {
  /** Appends `registration` to each occurrence of the receiver's URL in `body`. */
  rewriteWebhookUrl(body: string, registration: { trace: string; exchange: string; agent: string }): string
  isReceiverUrl(url: string): boolean
}

export interface RelayDependencies {
  dataDir: string
  httpClient: HttpClient
  /** Returns undefined if `agent` has no credential, or if `origin` is a mock. */
  getGrant(agent: string, origin: string): CredentialGrant | undefined
  sessions: SessionStore
  pushReceiver: WebhookRouter
}

export const createRecordSink = ({ log, onRecord }: RelayContext): RecordSink =>
  onRecord ? (record: TraceRecord) => log.append(record, onRecord) : log.append

export const createTraceparentHeader = (log: TraceLog, exchange: string): [string, string] => [
  'traceparent',
  `00-${log.header.id}-${exchange}-01`,
]

const getWireBody = ({ body, base64 }: RequestBodyFields): HttpRequest['body'] =>
  base64 === undefined ? body : Buffer.from(base64, 'base64')

function buildRequestHeaders(requestHeaders: HeaderList, log: TraceLog, id: string): HeaderList {
  const headers = removeHopByHopHeaders(requestHeaders).filter(([name]) => name.toLowerCase() !== 'traceparent')
  if (!getHeaderValue(headers, 'user-agent')) headers.push(['User-Agent', `Baton/${version}`])
  return [...headers, createTraceparentHeader(log, id)]
}

export function createRelay({ dataDir, httpClient, getGrant, sessions, pushReceiver }: RelayDependencies): Relay {
  const inFlight = new Map<string, { log: TraceLog; handle: RequestHandle }>()
  const accessTokens = createAccessTokens(sessions)
  const cookieStore = createCookieStore()
  const redirectUrls = new Map<string, string>()

  function trackRequest(exchange: string, log: TraceLog, handle: RequestHandle): () => void {
    inFlight.set(exchange, { log, handle })
    return () => void inFlight.delete(exchange)
  }

  /** A resend gets only the cookies that it lists, so deleting a cookie or the whole header removes it. */
  function addStoredCookies(scope: CookieScope, headers: HeaderList, isResend: boolean): HeaderList {
    if (!isResend) return cookieStore.addCookies(scope, headers)
    return fillMaskedCookies(headers, cookieStore.addCookies(scope, []))
  }

  const createSender =
    (context: RelayContext): RequestSender =>
    (request, handler) =>
      send(context, request, createExchangeId(), handler)

  function send(
    context: RelayContext,
    outgoing: OutgoingRequest,
    id: string,
    handler?: ResponseHandler,
  ): RequestHandle {
    const { log, from, parent } = context
    const { protocol, step, method, maxBytes, idleSeconds, headers: clientHeaders, resend } = outgoing
    const request = {
      url: redirectUrls.get(outgoing.redirectedFrom ?? '') ?? outgoing.url,
      headers: clientHeaders,
      resend,
    }
    const to = pushReceiver.isReceiverUrl(outgoing.url) ? parties.client : outgoing.to
    const sink = createRecordSink(context)
    const origin = URL.parse(request.url)?.origin ?? ''
    // An agent may fetch a URL that its caller chose, so only a `RecordingTransport`, which passes no `handler`, sends credentials.
    const grant = handler ? undefined : getGrant(to, origin)
    const isGrpc = protocol === 'a2a' && hasGrpcContentType(clientHeaders)
    const isGranted = grant && (grant.origins.includes(origin) || (isGrpc && grant.grpcOrigin === origin))
    const credential = isGranted ? accessTokens.omitEndedSignIn(grant.credential) : undefined
    const authorizedRequest = credential ? applyCredential(request, credential) : { ...request, credentials: [] }
    const { url } = authorizedRequest
    // An agent's own `fetch` has no cookies.
    const cookieScope = handler ? undefined : { from, to, credential, url }
    const sessionHeaders = cookieScope
      ? addStoredCookies(cookieScope, authorizedRequest.headers, !!resend)
      : authorizedRequest.headers
    const headers = buildRequestHeaders(sessionHeaders, log, id)
    const needsToken = getHeaderValue(headers, 'authorization') === PENDING_TOKEN_HEADER
    const tokenSource = needsToken ? accessTokens.createSource(credential?.scheme) : undefined
    const isTooLarge = Buffer.byteLength(getWireBody(outgoing) ?? '') > limits.messageBytes
    let bodyText = outgoing.body
    if (bodyText && protocol === 'a2a')
      bodyText = pushReceiver.rewriteWebhookUrl(bodyText, { trace: log.header.id, exchange: id, agent: to })
    const { body, base64, charset }: RequestBodyFields = isTooLarge ? {} : replaceRequestBody(outgoing, bodyText)

    log.declareCredentials(id, [
      ...authorizedRequest.credentials,
      ...(resend?.enteredValues ?? context.credentials ?? []),
    ])
    const recording = createExchangeRecorder(sink, {
      id,
      parent,
      protocol,
      from,
      to,
      step,
      method,
      url,
      headers,
      body,
      ...(base64 !== undefined && { base64, charset }),
      maxBytes,
    })
    if (grant && !credential && origin && !resend)
      sink({
        type: 'finding',
        t: getTimestamp(),
        exchange: id,
        finding: createFinding('credential-withheld', {}, origin),
      })

    async function addAccessToken(source: TokenSource): Promise<HeaderList> {
      const token = await source.getToken(createProviderFetch(createSender({ log, from, parent: id })))
      if (log.openExchangeIds.has(id)) log.declareCredentials(id, [{ value: token }])
      return headers.map(([name, value]) => [name, value === PENDING_TOKEN_HEADER ? `Bearer ${token}` : value])
    }

    async function prepareRequest(): Promise<HttpRequest> {
      const parsedUrl = requireHttpUrl(url)
      const wireRequest = { method, url, headers: tokenSource ? await addAccessToken(tokenSource) : headers, body }
      // A body from `fetch` is not copied from a record, and may contain placeholders, as the spans for a collector do.
      assertUnmasked(handler ? { ...wireRequest, body: undefined } : wireRequest)
      const httpRequest = {
        ...wireRequest,
        url: parsedUrl,
        body: getWireBody({ body, base64 }),
        idleSeconds,
        clientCertificate: credential?.certificate,
      }
      // Like a credential, the proof is withheld from an agent's `fetch`.
      return handler ? httpRequest : addCallerProof(httpRequest, dataDir)
    }

    const recordingHandler: ResponseHandler = {
      response(status, responseHeaders) {
        if (status === 401) tokenSource?.invalidateToken()
        const redirectUrl = handler ? undefined : getRedirectUrl({ method, url }, { status, headers: responseHeaders })
        if (redirectUrl) setMostRecent(redirectUrls, id, redirectUrl.href, MAX_STORED_REDIRECTS)
        // A resend may have used another credential, whose session must not replace the stored one.
        if (cookieScope && !resend) cookieStore.saveCookies(cookieScope, responseHeaders)
        recording.response(status, responseHeaders)
        handler?.response(status, responseHeaders)
      },
      data(bytes) {
        log.assertNotFull()
        recording.data(bytes)
        handler?.data(bytes)
      },
      end(failure, trailers) {
        untrack()
        tokenSource?.close?.()
        if (trailers && getHeaderValue(trailers, 'grpc-status') === GRPC_UNAUTHENTICATED) tokenSource?.invalidateToken()
        recording.end(failure, trailers)
        handler?.end(failure)
      },
    }
    const handle: RequestHandle = isGrpc
      ? sendGrpcCall(httpClient, prepareRequest(), recordingHandler)
      : httpClient.send(
          prepareRequest(),
          withDecompression(recordingHandler, (failure) => handle.abort(failure)),
        )
    const untrack = trackRequest(id, log, handle)
    if (isTooLarge) handle.abort(requestTooLargeFailure)
    return handle
  }

  return {
    open(context, request, id) {
      const { pendingLoad } = cookieStore
      if (pendingLoad) void pendingLoad.then(() => send(context, request, id))
      else send(context, request, id)
    },
    createSender,
    listClientTokens: accessTokens.listClientTokens,
    abort: (exchange) => inFlight.get(exchange)?.handle.abort(callerAbortedFailure),
    trackRequest,
    findInternalExchange({ headers }) {
      const parent = headers.traceparent?.toString().split('-')[2] ?? ''
      const log = inFlight.get(parent)?.log
      return log && { log, parent }
    },
  }
}
