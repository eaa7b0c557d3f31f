// A mock's server on loopback. It is a tap's pipeline with a responder in place of the target, so faults work unchanged.
import type { IncomingMessage, ServerResponse } from 'node:http'
import { createLoopbackGuard } from '../../agents/shared/system/loopback'
import { memoize } from '../../core/common/memoize'
import type { ParsedRequest } from '../../core/protocol/codecs/codec'
import { toWildcardUrl, type Fault } from '../../core/protocol/faults'
import type { Call } from '../../core/protocol/model'
import { MOCK_HEADER } from '../../core/trace/mock-exchanges'
import type { MockSpeed } from '../../core/trace/mock-speed'
import { hostClosedFailure } from '../relay/http/failure'
import { sendPlainText } from '../system/loopback-server'
import { createFaultySender, selectFaults } from '../tap/faults/faulty-sender'
import { sendResponseItems, type ResponseItems } from '../tap/faults/response-pipeline'
import { forwardRequest, type HttpSender } from '../tap/forwarding/forward'
import { readProxiedRequest, type ProxiedRequest } from '../tap/forwarding/proxied-request'
import { createProxyServer } from '../tap/forwarding/proxy-server'
import { renderError, type MockCall, type Responder } from './responder'

export interface MockServerOptions extends Pick<MockCall, 'onMismatch'> {
  /** A free port is used if this is 0 or unavailable. */
  port: number
  /** Called for each request. If it throws, the caller receives the cause as an A2A error. */
  getResponder(): Responder
  getSpeed(): MockSpeed
  getFaults(): Fault[]
}

export interface MockServer {
  origin: string
  close(): Promise<void>
}

export async function startMockServer(options: MockServerOptions): Promise<MockServer> {
  const { server, listen, trackCall, close } = createProxyServer()
  const guard = createLoopbackGuard()
  const parseUrl = memoize((text) => URL.parse(text))

  function respond(mockCall: MockCall): ResponseItems {
    try {
      return options.getResponder()(mockCall)
    } catch (error) {
      return renderError(error, mockCall.call)
    }
  }

  function serveCall(
    call: Call,
    request: ParsedRequest,
    proxiedRequest: ProxiedRequest,
    response: ServerResponse,
  ): void {
    const { httpRequest, fields } = proxiedRequest
    const faults = selectFaults(options.getFaults(), proxiedRequest)
    const { origin } = httpRequest.url
    const createMockCall = (signal: AbortSignal): MockCall => ({
      call,
      request,
      headers: fields.headers,
      origin: faults.includes('wrong-address') ? toWildcardUrl(origin) : origin,
      speed: options.getSpeed(),
      signal,
      onMismatch: options.onMismatch,
    })
    const send: HttpSender = (_request, handler) =>
      sendResponseItems((signal) => respond(createMockCall(signal)), handler)
    const handle = forwardRequest(httpRequest, response, {
      send: faults.length > 0 ? createFaultySender(send, faults, call) : send,
      recorders: [],
      sendFailure: () => response.destroy(),
    })
    trackCall(handle, response)
  }

  function handleRequest(request: IncomingMessage, response: ServerResponse): void {
    const { url: path = '', method, headers } = request
    const url = path.startsWith('/') ? parseUrl(`http://${headers.host}${path}`) : null
    if (!url) return sendPlainText(response, 400, 'A mock is not a proxy: the request target must be a path.')
    readProxiedRequest(request, { url, path, to: url.host, isKnownAgent: true }, (proxiedRequest) => {
      const { call, parsedRequest } = proxiedRequest
      if (call && parsedRequest) serveCall(call, parsedRequest, proxiedRequest, response)
      else if (proxiedRequest.isBodyOmitted)
        sendPlainText(response, 413, 'The request is larger than the limit of 32 MB.')
      else
        sendPlainText(
          response,
          404,
          `No A2A route for ${method} ${url.pathname}. The card is at /.well-known/agent-card.json.`,
        )
    })
  }

  server.on('request', (request, response) => {
    response.setHeader(MOCK_HEADER, 'true')
    guard(request, response, () => handleRequest(request, response))
  })
  const { origin } = await listen(options.port)
  return { origin, close: () => close(hostClosedFailure) }
}
