// The replies that the user wrote in the form, and their follow-up questions.
import * as z from 'zod'
import type { JsonObject } from '../../core/common/json'
import { escapeMarkdown } from '../../core/common/markdown'
import type { ScriptedReply } from '../../core/host-api/custom-agent'
import { textPart } from '../../core/protocol/model'
import type { AgentOutput, Turn } from '../api'
import { splitIntoChunks, streamArtifact } from '../shared/artifacts/artifact-stream'
import { getConversationMemory } from '../shared/conversation/conversation-memory'
import { createWordPattern, normalizeText } from './tools/word-pattern'

/** The reply is stored with the task, so that an edit of the agent does not change it while the task waits. */
const pendingReplySchema = z.object({ pendingReply: z.string() })

export const getPendingReply = (memory: JsonObject): string | undefined =>
  pendingReplySchema.safeParse(memory).data?.pendingReply

export const splitKeywords = (keywords: string): string[] =>
  keywords
    .split(/[,，、;；]/)
    .map((keyword) => keyword.trim())
    .filter(Boolean)

/** Returns the first reply that has a keyword in `message`. */
export function findKeywordReply(replies: ScriptedReply[], message: string): ScriptedReply | undefined {
  const text = normalizeText(message)
  return replies.find(({ keywords }) =>
    splitKeywords(keywords).some((keyword) => createWordPattern(normalizeText(keyword)).test(text)),
  )
}

export const findDefaultReply = (replies: ScriptedReply[]): ScriptedReply | undefined =>
  replies.find(({ keywords }) => splitKeywords(keywords).length === 0)

/** Replaces `{{message}}` and `{{answer}}`. The reply is Markdown, and the inserted values stay text. */
export function streamReply(reply: string, message: string, answer = message): AsyncGenerator<AgentOutput> {
  const text = reply.replace(/\{\{\s*(message|answer)\s*\}\}/g, (_, name) =>
    escapeMarkdown(name === 'answer' ? answer : message),
  )
  return streamArtifact('answer', splitIntoChunks(text || '…'), '')
}

export async function* startReply(
  { question, reply }: ScriptedReply,
  turn: Turn,
  message: string,
): AsyncGenerator<AgentOutput> {
  if (!question) return yield* streamReply(reply, message)
  const { contextIds, lastDelegate } = await getConversationMemory(turn)
  yield { kind: 'remember', memory: { contextIds, lastDelegate, pendingReply: reply } }
  yield { kind: 'ask', parts: [textPart(question)] }
}
