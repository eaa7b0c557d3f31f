// Holds a call at a tap's breakpoint until the user forwards or rejects it, its caller disconnects, or the tap stops.
import type { IncomingMessage, ServerResponse } from 'node:http'
import { createFinding } from '../../core/protocol/rules/registry'
import { formatRequestLabel } from '../../core/trace/exchange-summary'
import { getRequestBody, isBinaryChunk } from '../../core/trace/format/body'
import type { ExchangeFailure } from '../../core/trace/format/record'
import { isPrimaryCall } from '../../core/trace/system-map/system-graph'
import { callerAbortedFailure } from '../relay/http/failure'
import type { EditedRequest } from './breakpoints/editable-request'
import { createJsonResponse, createLocalSender } from './faults/local-responses'
import { forwardRequest } from './forwarding/forward'
import type { ProxiedRequest } from './forwarding/proxied-request'
import type { CallHandle } from './forwarding/proxy-server'
import { forwardTappedCall, recordTappedCall, sendGatewayError, type TapContext } from './tap-call'

/** Clients retry a 5xx status, and take 401 and 403 for a problem with their credential. */
const REJECTION_STATUS = 422
const rejection = createJsonResponse(REJECTION_STATUS, {
  error: { code: REJECTION_STATUS, message: 'The request was rejected at a breakpoint of Baton’s tap.' },
})

const replacedFailure: ExchangeFailure = {
  cause: 'aborted',
  text: {
    en: 'The request was edited at a breakpoint. The edited request was forwarded instead, as a separate call.',
    zh: '该请求在断点处被修改，修改后的请求已作为另一次调用转发。',
  },
}

/** True for a message, a model call and a tool call, so that a client can still fetch the card and poll. */
export function canHoldRequest({ call, fields }: ProxiedRequest): boolean {
  if (fields.protocol === 'http' || isBinaryChunk(getRequestBody(fields))) return false
  return isPrimaryCall({ call, request: fields, label: formatRequestLabel(fields) })
}

export function holdTappedCall(
  context: TapContext,
  request: IncomingMessage,
  proxiedRequest: ProxiedRequest,
  response: ServerResponse,
): CallHandle {
  const { heldRequests, tapId } = context
  const recording = recordTappedCall(context, request, proxiedRequest, [createFinding('request-held')])
  let handle: CallHandle | undefined
  function endRecording(failure: ExchangeFailure): void {
    for (const recorder of recording.recorders) recorder.end(failure)
  }

  function recordEditedCall(edited: EditedRequest): typeof recording {
    endRecording(replacedFailure)
    return recordTappedCall(context, request, edited.request, [createFinding('request-edited')], edited.secrets)
  }

  heldRequests.add(tapId, recording.id, proxiedRequest, {
    forward(edited) {
      const forwardedRecording = edited ? recordEditedCall(edited) : recording
      handle = forwardTappedCall(context, request, edited?.request ?? proxiedRequest, response, forwardedRecording)
    },
    reject() {
      const options = { send: createLocalSender(rejection), recorders: recording.recorders }
      handle = forwardRequest(proxiedRequest.httpRequest, response, { ...options, sendFailure: sendGatewayError })
    },
  })

  function abort(failure: ExchangeFailure): void {
    if (!heldRequests.remove(recording.id)) return handle?.abort(failure)
    endRecording(failure)
    if (!response.closed) sendGatewayError(response, failure)
  }
  response.on('close', () => abort(callerAbortedFailure))
  return { abort }
}
