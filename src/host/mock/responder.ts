// Answers each A2A operation from one recording.
import { ProtocolError, toAgentError } from '../../agents/server/errors/protocol-error'
import { parseJson, type JsonObject } from '../../core/common/json'
import type { ParsedRequest } from '../../core/protocol/codecs/codec'
import { getCodec } from '../../core/protocol/codecs/registry'
import { getHeaderValue, type HeaderList } from '../../core/protocol/http'
import type { Call } from '../../core/protocol/model'
import type { MockSpeed } from '../../core/trace/mock-speed'
import type { ResponseItem, ResponseItems } from '../tap/faults/response-pipeline'
import { createDefaultCard, formatMockCard } from './mock-card'
import { createExampleRecords } from './recording/card-examples'
import { decodeOperationRequest, readMessageRequest } from './recording/message-request'
import { createMismatchDescriber } from './recording/nearest-turn'
import { findLastCard, reduceRecording, type RecordedAgent } from './recording/recording'
import { createTurnLookup } from './recording/turn-index'
import { listTurns } from './recording/turns'
import { createConversations } from './replay/conversations'
import { playScript, renderScript } from './replay/play-script'
import { createErrorScript } from './replay/response-script'
import { listTaskPage, runTaskOperation } from './replay/task-operations'
import { getTurnScript } from './replay/turn-script'

export interface MockCall {
  call: Call
  request: ParsedRequest
  headers: HeaderList
  /** The origin for the card's endpoints. */
  origin: string
  speed: MockSpeed
  /** Aborts when the caller disconnects. */
  signal: AbortSignal
  /** Called with the error message if no recording matches a message. */
  onMismatch?(message: string): void
}

export type Responder = (mockCall: MockCall) => ResponseItems

const createJsonItems = (text: string): ResponseItem[] => [
  { kind: 'head', status: 200, headers: [['Content-Type', 'application/json']] },
  { kind: 'chunk', chunk: { text } },
  { kind: 'end' },
]

function renderCard(card: JsonObject, { call, request, origin }: MockCall): ResponseItems {
  const text = formatMockCard(card, getCodec(call), origin)
  if (request.method === 'GET') return createJsonItems(text)
  return createJsonItems(JSON.stringify(getCodec(call).encodeEvent({ kind: 'result', json: parseJson(text) }, call)))
}

export const renderError = (error: unknown, call: Call): ResponseItems =>
  renderScript(createErrorScript(call, toAgentError(error)), call)

const createTaskNotFoundError = ({ taskId = '' }: Call): ProtocolError =>
  new ProtocolError('TASK_NOT_FOUND', `Task not found: the mock has not started a task with the id “${taskId}”.`)

/** A recording without messages answers the examples of its card. `name` is used if it has no card. */
export function createResponder(agent: RecordedAgent, name: string): Responder {
  const card = agent.card ?? createDefaultCard(name)
  const extendedCard = findLastCard(agent.trace, agent.exchanges, 'extended-card')
  const recordedTurns = listTurns(agent)
  const examples = recordedTurns.length > 0 ? undefined : createExampleRecords(card)
  const turns = examples ? listTurns(reduceRecording(examples)) : recordedTurns
  const findTurn = createTurnLookup(turns)
  const conversations = createConversations(
    examples?.isCatchAll ? ({ call }) => (call.taskId ? undefined : turns[0]) : findTurn,
  )
  const describeMismatch = createMismatchDescriber(turns)

  function answerMessage({ call, request, headers, speed, signal, onMismatch }: MockCall): ResponseItems {
    if (!call.message) throw new ProtocolError('INVALID_PARAMS', 'message: expected an object.')
    const messageRequest = readMessageRequest(call, call.message, request)
    const playback = conversations.startTurn(messageRequest, speed)
    if (playback) return playScript(getTurnScript(playback.turn, messageRequest), playback, call, signal)
    const task = conversations.findTask(call.taskId)
    if (call.taskId && !task && !getCodec(call).isClientOnly) throw createTaskNotFoundError(call)
    if (task?.isFinished)
      throw new ProtocolError('UNSUPPORTED_OPERATION', `The task ${task.taskId} is already ${task.state}.`)
    const mismatch = describeMismatch(messageRequest)
    onMismatch?.(mismatch.en)
    const isChinese = getHeaderValue(headers, 'accept-language')?.startsWith('zh')
    throw new ProtocolError('INVALID_PARAMS', isChinese ? mismatch.zh : mismatch.en)
  }

  function answerCall(mockCall: MockCall): ResponseItems {
    const { call, request, signal } = mockCall
    switch (call.operation) {
      case 'card':
        return renderCard(card, mockCall)
      case 'extended-card':
        if (extendedCard) return renderCard(extendedCard, mockCall)
        throw new ProtocolError('EXTENDED_AGENT_CARD_NOT_CONFIGURED', 'The mock has no recording of an extended card.')
      case 'send':
      case 'stream':
        return answerMessage(mockCall)
      case 'get':
      case 'cancel':
      case 'subscribe': {
        const playback = conversations.findTask(call.taskId)
        if (!playback) throw createTaskNotFoundError(call)
        return runTaskOperation(playback, call, decodeOperationRequest(call, request).query ?? {}, signal)
      }
      case 'list': {
        // No caller is authenticated, so each gets only the tasks of a context that it names.
        const { query = {} } = decodeOperationRequest(call, request)
        const page = listTaskPage(conversations.listTasks(query.contextId ?? ''), call, query)
        return createJsonItems(JSON.stringify(getCodec(call).encodeEvent(page, call)))
      }
      case 'push-set':
      case 'push-get':
      case 'push-list':
      case 'push-delete':
        throw new ProtocolError('PUSH_NOTIFICATION_NOT_SUPPORTED', 'A mock sends no push notifications.')
      case 'notify':
      case 'unknown':
        throw new ProtocolError('METHOD_NOT_FOUND', `The mock has no method ${call.method}.`)
    }
  }

  return answerCall
}
