// The dialect of a popular tutorial's client: `agent/getCard`, and a `topic` in place of a message.
import { randomUUID } from 'node:crypto'
import type { ServerResponse } from 'node:http'
import * as z from 'zod'
import { isObject, type JsonObject } from '../../../core/common/json'
import { TUTORIAL_CARD_METHOD } from '../../../core/protocol/codecs/methods'
import {
  getPartsText,
  textPart,
  type Artifact,
  type Message,
  type Part,
  type TaskStatus,
} from '../../../core/protocol/model'
import { isSendOperation } from '../../../core/protocol/operations'
import type { RequestHandler } from '../handler/request-handler'
import { formatSseEvent, sendEvents, sendJson } from '../http/response'
import type { EncodedResult } from './conversion'
import { createStandardCallHandler, executeCall, findOperation, type JsonRpcCallHandler } from './json-rpc'
import { parseParams } from './params'

export const TUTORIAL_PATH = '/jsonrpc'

/** The fields of a 0.3 task or update that the dialect uses. */
interface LegacyEventFields {
  id?: string
  taskId?: string
  status?: TaskStatus
  artifact?: Artifact
  artifacts?: Artifact[]
  append?: boolean
}

interface LegacyResponse {
  id: unknown
  result: LegacyEventFields
}

const topicSchema = z.object({ topic: z.string().trim().min(1), findings: z.string().optional() })

export function createTutorialCallHandler(handler: RequestHandler, getCard: () => JsonObject): JsonRpcCallHandler {
  return async (call, context) => {
    const { codec, rpcId, method, params } = call
    if (method === TUTORIAL_CARD_METHOD) {
      const card = codec.encodeEvent({ kind: 'card', json: getCard() }, { operation: 'card', rpcId })
      return sendJson(context.response, 200, card)
    }
    const operation = codec.supportsTutorialDialect ? findOperation(codec, method) : undefined
    const hasOnlyTopic = isObject(params) && 'topic' in params && !('message' in params)
    if (!operation || !isSendOperation(operation) || !hasOnlyTopic)
      return createStandardCallHandler(handler)(call, context)

    const { topic, findings } = parseParams(topicSchema, params)
    const parts = [textPart(findings ? `${topic}\n\n${findings}` : topic)]
    const message: Message = { messageId: randomUUID(), role: 'user', parts }
    return executeCall(handler, { codec, rpcId, request: { operation, message } }, context, sendTutorialResult)
  }
}

async function sendTutorialResult(response: ServerResponse, result: EncodedResult): Promise<void> {
  if (result.kind === 'body') {
    const rpcResponse = result.json as LegacyResponse
    return sendJson(response, 200, { ...rpcResponse, result: toTutorialResult(rpcResponse.result) })
  }
  const formatEvent = createTutorialEventFormatter()
  await sendEvents(response, result.batches, (event) => formatEvent(result.encodeEvent(event) as LegacyResponse))
}

/** Returns the task with the additional fields that the tutorial's client reads. */
function toTutorialResult(task: LegacyEventFields): JsonObject {
  const parts = task.artifacts?.flatMap((artifact) => artifact.parts) ?? task.status?.message?.parts ?? []
  return {
    ...task,
    taskId: task.id,
    message: createTutorialMessage(getPartsText(parts)),
    sources: parts.flatMap(getPartSources),
  }
}

const createTutorialMessage = (text: string): JsonObject => ({ role: 'agent', parts: [textPart(text)] })

const getPartSources = (part: Part): unknown[] =>
  part.kind === 'data' && isObject(part.data) && Array.isArray(part.data.sources) ? part.data.sources : []

function createTutorialEventFormatter(): (rpcResponse: LegacyResponse) => string {
  const textByArtifactId = new Map<string, string>()
  return ({ id, result }) => {
    const { taskId, artifact, append, status } = result
    const formatEvent = (name: string, fields: JsonObject): string =>
      `event: ${name}\n${formatSseEvent({ jsonrpc: '2.0', id, result: { taskId, ...fields } })}`
    const text = getPartsText(artifact?.parts ?? [])
    if (artifact)
      textByArtifactId.set(artifact.artifactId, (append ? textByArtifactId.get(artifact.artifactId) : '') + text)
    if (text) return formatEvent('message/part', { part: textPart(text) })
    if (!status || status.state === 'submitted' || status.state === 'working') return ''
    const fullText = [...textByArtifactId.values()].join('')
    return formatEvent('message/complete', {
      status,
      message: createTutorialMessage(fullText || getPartsText(status.message?.parts ?? [])),
    })
  }
}
