// Routes an agent's HTTP requests to its card, its bindings and its custom routes.
import type { IncomingMessage, RequestListener } from 'node:http'
import express, { type ErrorRequestHandler } from 'express'
import { tryParseJson, type JsonObject } from '../../core/common/json'
import { limits } from '../../core/common/limits'
import type { Language } from '../../core/common/localized-text'
import type { Codec } from '../../core/protocol/codecs/codec'
import { wellKnownPaths } from '../../core/protocol/codecs/methods'
import { negotiateCodec } from '../../core/protocol/codecs/registry'
import type { BindingOptions } from './bindings/binding-options'
import { preprocessRequest, sendError, type RequestContext } from './http/request'
import { getDeclaredVersion } from './bindings/http-call'
import { REST_PATH, getRpcPath } from './card/agent-card'
import { defaultCodec } from './card/served-codecs'
import { serveJsonRpc, createStandardCallHandler } from './bindings/json-rpc'
import { createRestRouter } from './bindings/rest'
import { TUTORIAL_PATH, createTutorialCallHandler } from './bindings/tutorial-dialect'

export const CARD_PATHS: string[] = [...wellKnownPaths]

export interface AgentAppOptions extends BindingOptions {
  maxBodyBytes?: number
  /** If it returns a message, the request is rejected with status 400. */
  findRequestError?(context: RequestContext): string | undefined
  getCard(request: IncomingMessage, codec: Codec, language: Language): JsonObject
}

export function createAgentApp({
  definition,
  dependencies,
  handler,
  identifyCaller,
  getBehavior,
  getCard,
  maxBodyBytes = limits.messageBytes,
  findRequestError,
}: AgentAppOptions): RequestListener {
  const requestContexts = new WeakMap<IncomingMessage, RequestContext>()
  const getRequestContext = (request: IncomingMessage): RequestContext => requestContexts.get(request)!

  const app = express().disable('x-powered-by')
  app.get(CARD_PATHS, (request, response, next) => {
    if (!getBehavior().servesCard) return next()
    // A fault switch or a restart changes the card, so a cache must revalidate it. Express responds with 304.
    response.set('Cache-Control', 'max-age=0, must-revalidate').vary('A2A-Version').vary('Accept-Language')
    const language = request.acceptsLanguages('en', 'zh') === 'zh' ? 'zh' : 'en'
    response.json(getCard(request, negotiateCodec('JSONRPC', getDeclaredVersion(request)) ?? defaultCodec, language))
  })
  app.use(REST_PATH, createRestRouter(handler, getRequestContext))
  if (definition.tutorialDialect)
    app.post(TUTORIAL_PATH, (request) => {
      const handleTutorialCall = createTutorialCallHandler(handler, () => getCard(request, defaultCodec, 'en'))
      return serveJsonRpc(getRequestContext(request), handleTutorialCall)
    })
  definition.routes?.(app, {
    services: dependencies.agentContext,
    getOutlet: (request) => getRequestContext(request).outlet,
  })
  app.use(({ method, path }, response) =>
    sendError(response, 404, `No route for ${method} ${path}. The REST base path is ${REST_PATH}.`),
  )
  app.use(((error: Error & { status?: number }, _request, response, _next) => {
    if (response.headersSent) response.destroy()
    else sendError(response, error.status ?? 500, error.message)
  }) satisfies ErrorRequestHandler)

  const rpcPath = getRpcPath(definition)
  const handleStandardCall = createStandardCallHandler(handler)
  return (request, response) => {
    const path = request.url?.split('?')[0]?.replace(/(.)\/$/, '$1') ?? ''
    const isRpc = path === rpcPath && request.method === 'POST'
    const isCard = CARD_PATHS.includes(path)
    const isA2a = isRpc || isCard || path === TUTORIAL_PATH || path.startsWith(REST_PATH)
    preprocessRequest(request, response, {
      token: isCard ? undefined : getBehavior().token,
      caller: identifyCaller(request),
      maxBodyBytes,
      recordRequest: (fields) =>
        dependencies.recordRequest({
          agent: definition.id,
          protocol: isA2a ? 'a2a' : 'http',
          request,
          response,
          ...fields,
        }),
      onAccepted(context) {
        const errorMessage = findRequestError?.(context)
        if (errorMessage) return sendError(response, 400, errorMessage)
        // The most used path bypasses express's router, which costs as much as the rest of a call.
        if (isRpc) return void serveJsonRpc(context, handleStandardCall)
        requestContexts.set(request, context)
        app(isA2a ? request : Object.assign(request, { body: tryParseJson(context.body) }), response)
      },
    })
  }
}
