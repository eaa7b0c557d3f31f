// The responses with which a tap answers by itself, so that the request never reaches the agent.
import { randomUUID } from 'node:crypto'
import { detectLanguage } from '../../../agents/shared/text/language'
import { errorCodes } from '../../../core/protocol/codecs/json/errors'
import { getCodec } from '../../../core/protocol/codecs/registry'
import { faultReasons, type Fault } from '../../../core/protocol/faults'
import type { HeaderList } from '../../../core/protocol/http'
import { getPartsText, textPart, type AgentEvent, type Call, type TaskStatus } from '../../../core/protocol/model'
import { isStreamingOperation } from '../../../core/protocol/operations'
import type { HttpSender } from '../forwarding/forward'

export interface LocalResponse {
  status: number
  headers: HeaderList
  body: string
}

export function formatEvent(event: AgentEvent, call: Call, isStream: boolean): string {
  const json = JSON.stringify(getCodec(call).encodeEvent(event, call))
  return isStream ? `data: ${json}\n\n` : json
}

export const createJsonResponse = (status: number, body: unknown, headers: HeaderList = []): LocalResponse => ({
  status,
  headers: [['Content-Type', 'application/json'], ...headers],
  body: JSON.stringify(body),
})

function createFaultError(status: number, fault: Fault, headers?: HeaderList): LocalResponse {
  const message = `The “${fault}” fault is switched on in Baton.`
  return createJsonResponse(status, { error: { code: status, message } }, headers)
}

function createEndedTaskResponse(fault: keyof typeof faultReasons, call: Call): LocalResponse {
  const { taskId = randomUUID(), contextId = randomUUID(), parts = [] } = call.message ?? {}
  const reason = faultReasons[fault][detectLanguage(getPartsText(parts))]
  const status: TaskStatus = {
    state: fault === 'fail' ? 'failed' : 'rejected',
    message: { messageId: randomUUID(), role: 'agent', parts: [textPart(reason)], taskId, contextId },
  }
  const createTaskEvent = (taskStatus: TaskStatus): AgentEvent => ({
    kind: 'task',
    task: { id: taskId, contextId, status: taskStatus, artifacts: [], history: [] },
  })
  if (!isStreamingOperation(call.operation))
    return createJsonResponse(200, getCodec(call).encodeEvent(createTaskEvent(status), call))
  const events: AgentEvent[] = [
    createTaskEvent({ state: 'submitted' }),
    { kind: 'status-update', taskId, contextId, status, final: true },
  ]
  const body = events.map((event) => formatEvent(event, call, true)).join('')
  return { status: 200, headers: [['Content-Type', 'text/event-stream']], body }
}

/** Returns undefined if the request is to be forwarded. */
export function createFaultResponse(faults: Fault[], call: Call | undefined): LocalResponse | undefined {
  if (faults.includes('demand-token')) return createFaultError(401, 'demand-token', [['WWW-Authenticate', 'Bearer']])
  if (faults.includes('card-404')) return createFaultError(404, 'card-404')
  if (!call) return undefined
  if (faults.includes('refuse-stream') && isStreamingOperation(call.operation)) {
    const error = { code: errorCodes.UNSUPPORTED_OPERATION, message: 'This agent does not support streaming.' }
    const { status, body } = getCodec(call).encodeError(error, call.rpcId)
    return createJsonResponse(status, body)
  }
  const endingFault = faults.find((fault) => fault === 'fail' || fault === 'reject')
  return endingFault && createEndedTaskResponse(endingFault, call)
}

export function createLocalSender({ status, headers, body }: LocalResponse): HttpSender {
  return (_request, handler) => {
    queueMicrotask(() => {
      handler.response(status, headers)
      handler.data(Buffer.from(body))
      handler.end()
    })
    return { abort() {}, pause() {}, resume() {} }
  }
}
