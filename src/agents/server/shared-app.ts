// Serves an agent's card and HTTP bindings to the students of the sharing server: docs/classes.md.
import type { IncomingMessage, ServerResponse } from 'node:http'
import { getProblemText } from '../../core/common/problem'
import type { StudentCallerId } from './access/caller'
import { CARD_PATHS, createAgentApp } from './app'
import type { BindingOptions } from './bindings/binding-options'
import { buildAgentCard } from './card/agent-card'
import type { ReceivedRequest } from './dependencies/server-dependencies'
import { ProtocolError } from './errors/protocol-error'
import type { RequestHandler } from './handler/request-handler'
import { rejectUnauthorized } from './http/request'

const MAX_BODY_BYTES = 2 ** 20
/** The caller of a card request with no token, which reaches no task. */
const CARD_READER = 'student:card-reader'
const UNAUTHORIZED_MESSAGE =
  'This request has no valid student token. Open the join link, and send the header Authorization: Bearer TOKEN.'
const TOKEN_IN_BODY_MESSAGE = 'The body contains your token. Send the token only in the Authorization header.'

export interface SharedCall {
  /** The agent's address on the sharing server. `request.url` is relative to it. */
  baseUrl: string
  /** Undefined if the request has no valid token. */
  student?: { callerId: StudentCallerId; name: string; token: string }
}

export type SharedRequestListener = (request: IncomingMessage, response: ServerResponse, call: SharedCall) => void

const isCardRequest = ({ method, url = '' }: IncomingMessage): boolean =>
  (method === 'GET' || method === 'HEAD') && CARD_PATHS.includes(url.replace(/\?.*/s, ''))

/** Redacts the errors that occur outside a turn, such as those of the task store. */
const withRedactedErrors = (handler: RequestHandler): RequestHandler => ({
  ...handler,
  async handleRequest(request, context) {
    try {
      return await handler.handleRequest(request, context)
    } catch (error) {
      if (error instanceof ProtocolError) throw error
      throw new ProtocolError('INTERNAL', context.outlet.redactError(getProblemText(error)).en)
    }
  },
})

export function createSharedApp({
  definition,
  dependencies,
  handler,
  getBehavior,
}: BindingOptions): SharedRequestListener {
  const calls = new WeakMap<ReceivedRequest, SharedCall>()
  const getCall = (request: ReceivedRequest): SharedCall => calls.get(request)!

  const app = createAgentApp({
    // A custom route does not know its caller, and calls other agents as Baton.
    definition: { ...definition, routes: undefined },
    handler: withRedactedErrors(handler),
    maxBodyBytes: MAX_BODY_BYTES,
    dependencies: {
      ...dependencies,
      recordRequest(fields) {
        const { student } = getCall(fields.request)
        // Anyone on the network can request a card, with no rate limit, so those requests must not fill the trace.
        return dependencies.recordRequest({ ...fields, studentName: student?.name, isOmitted: !student })
      },
    },
    identifyCaller: (request) => getCall(request).student?.callerId ?? CARD_READER,
    // The student's token takes the place of any other.
    getBehavior: () => ({ ...getBehavior(), token: undefined }),
    getCard(request, codec, language) {
      const cardOptions = { baseUrl: getCall(request).baseUrl, servesGrpc: false, isShared: true }
      return buildAgentCard(definition, getBehavior(), cardOptions, codec, language)
    },
    // The agent would copy the token into its task and its model calls, where it is not masked.
    findRequestError({ request, body }) {
      const { student } = getCall(request)
      return student && body.includes(student.token) ? TOKEN_IN_BODY_MESSAGE : undefined
    },
  })

  return (request, response, call) => {
    calls.set(request, call)
    if (call.student || isCardRequest(request)) return app(request, response)
    rejectUnauthorized(request, response, UNAUTHORIZED_MESSAGE, (fields) =>
      dependencies.recordRequest({ agent: definition.id, protocol: 'http', request, response, ...fields }),
    )
  }
}
