// The opt-in attributes that hold content, in the JSON schemas of OpenTelemetry's GenAI conventions.
import { tryParseJson, type JsonObject } from '../../common/json'
import { readArray, readObject, readString } from '../../common/json-fields'
import type { Part } from '../../protocol/model'
import type { Exchange } from '../../trace/exchange'
import type { TaskSnapshot } from '../../trace/task-history'
import type { Trace } from '../../trace/trace'
import type { SpanAttributes } from './attributes'
import { findRpcResponse, listResponseObjects, parseJsonObject } from './operations'

interface ChatMessage {
  role: unknown
  parts: object[]
  finish_reason?: string
}

/** The parts of one tool call of a model's reply, which a stream sends in pieces. */
interface ToolCall {
  id?: string
  name?: string
  argumentsText: string
}

const toTextParts = (content: string | undefined): object[] => (content ? [{ type: 'text', content }] : [])

const toMessageAttributes = (input: ChatMessage[], output: ChatMessage[]): SpanAttributes => ({
  'gen_ai.input.messages': input.length > 0 ? JSON.stringify(input) : undefined,
  'gen_ai.output.messages': output.some(({ parts }) => parts.length > 0) ? JSON.stringify(output) : undefined,
})

/** A file's bytes are omitted, because collectors limit the size of a request. */
function convertA2aPart(part: Part): object {
  if (part.kind === 'text') return { type: 'text', content: part.text }
  if (part.kind === 'data') return { type: '_OTHER', type_original: 'data', data: part.data }
  return part.url
    ? { type: 'uri', uri: part.url, mime_type: part.mediaType }
    : { type: 'blob', mime_type: part.mediaType }
}

function getA2aContent(requestParts: Part[], task: TaskSnapshot | undefined): SpanAttributes {
  const otherParts = task?.parts.filter(({ kind }) => kind !== 'text') ?? []
  return toMessageAttributes(
    [{ role: 'user', parts: requestParts.map(convertA2aPart) }],
    [{ role: 'assistant', parts: [...toTextParts(task?.text), ...otherParts.map(convertA2aPart)] }],
  )
}

/** Joins the pieces of each tool call in `messages`, which are one whole message or the deltas of one. */
function convertToolCalls(messages: JsonObject[]): object[] {
  const toolCalls: ToolCall[] = []
  const toolCallByIndex = new Map<unknown, ToolCall>()
  for (const piece of messages.flatMap((message) => readArray(message.tool_calls))) {
    const { id, index, function: calledFunction } = readObject(piece) ?? {}
    const { name, arguments: text } = readObject(calledFunction) ?? {}
    let toolCall = toolCallByIndex.get(index)
    // Some servers give parallel calls the same index, so a new id starts a new call.
    if (!toolCall || (id && id !== toolCall.id)) {
      toolCall = { id: readString(id), name: readString(name), argumentsText: '' }
      toolCalls.push(toolCall)
      toolCallByIndex.set(index, toolCall)
    }
    toolCall.argumentsText += readString(text) ?? ''
  }
  return toolCalls.map(({ argumentsText, ...fields }) => ({
    type: 'tool_call',
    ...fields,
    arguments: tryParseJson(argumentsText) ?? argumentsText,
  }))
}

function convertContentBlock(block: unknown): object[] {
  const { type, text } = readObject(block) ?? {}
  return typeof text === 'string' ? toTextParts(text) : [{ type: '_OTHER', type_original: readString(type) ?? '' }]
}

function convertChatMessage(json: unknown): ChatMessage {
  const message = readObject(json) ?? {}
  const { role, content } = message
  if (role === 'tool')
    return { role, parts: [{ type: 'tool_call_response', id: message.tool_call_id, response: content }] }
  const parts = [...toTextParts(readString(content)), ...readArray(content).flatMap(convertContentBlock)]
  return { role, parts: [...parts, ...convertToolCalls([message])] }
}

/** Reads OpenAI's chat completions format. */
function getModelContent(trace: Trace, exchange: Exchange): SpanAttributes {
  const choices = listResponseObjects(trace, exchange).map((json) => readObject(readArray(json.choices)[0]) ?? {})
  const pieces = choices.map(({ delta, message }) => readObject(delta ?? message) ?? {})
  const text = pieces.map(({ content }) => readString(content) ?? '').join('')
  const finishReason = readString(choices.findLast((choice) => choice.finish_reason)?.finish_reason)
  return toMessageAttributes(readArray(parseJsonObject(exchange.request.body).messages).map(convertChatMessage), [
    { role: 'assistant', parts: [...toTextParts(text), ...convertToolCalls(pieces)], finish_reason: finishReason },
  ])
}

function getToolContent(trace: Trace, exchange: Exchange): SpanAttributes {
  const { method, params } = parseJsonObject(exchange.request.body)
  if (method !== 'tools/call') return {}
  const { result } = findRpcResponse(trace, exchange)
  return {
    'gen_ai.tool.call.arguments': JSON.stringify(readObject(params)?.arguments ?? {}),
    'gen_ai.tool.call.result': result === undefined ? undefined : JSON.stringify({ value: result }),
  }
}

export function getContentAttributes(trace: Trace, exchange: Exchange, task: TaskSnapshot | undefined): SpanAttributes {
  const { call, request } = exchange
  if (call?.message) return getA2aContent(call.message.parts, task)
  if (request.protocol === 'model') return getModelContent(trace, exchange)
  return request.protocol === 'mcp' ? getToolContent(trace, exchange) : {}
}
