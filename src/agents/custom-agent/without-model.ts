import { setTimeout } from 'node:timers/promises'
import type { CustomAgent } from '../../core/host-api/custom-agent'
import { Problem } from '../../core/common/problem'
import type { LocalizedText } from '../../core/common/localized-text'
import type { AgentOutput, Turn } from '../api'
import { streamArtifact, splitIntoChunks } from '../shared/artifacts/artifact-stream'
import { getConversationMemory } from '../shared/conversation/conversation-memory'
import {
  delegateContextsSchema,
  delegateMessage,
  forwardQuestion,
  getPendingDelegation,
} from '../shared/delegation/delegate'
import { escapeMarkdown } from '../../core/common/markdown'
import { formatRemark } from '../shared/sources/remarks'
import type { AgentRequest } from './agent-request'
import { selectDelegate, describeDelegationFailure, describeDelegates } from './delegates'
import { callNamedTool } from './direct-tool-call'
import { describeMissingAnswer } from './missing-answer'
import { findDefaultReply, startReply } from './scripted-replies'
import type { Toolbox } from './toolbox'
import { runLookup, type LookupResult } from './tools/lookup'

/** The time for which the tables and notes wait for the MCP servers to list their tools. */
const TOOL_LISTING_TIMEOUT_MS = 2000

const pendingServerWarning = {
  en: 'An MCP server has not listed its tools yet. If you meant to call one, send the message again.',
  zh: '有 MCP 服务器尚未列出它的工具。如果你想调用工具，请重新发送消息。',
}

const describeForwarding = (name: string): LocalizedText => ({
  en: `No model is set, so I could not follow my instructions. I passed your message to ${name}, and this is its answer.`,
  zh: `尚未设置模型，我无法按指令工作。我把你的消息转给了 ${name}，以下是它的答复。`,
})

async function* streamParagraphs(paragraphs: string[]): AsyncGenerator<AgentOutput> {
  yield* streamArtifact('answer', splitIntoChunks(paragraphs.join('\n\n')), '')
}

/** `answer` is empty if nothing was found. Both fields are Markdown. */
async function searchLookups(
  toolbox: Toolbox,
  { outlet }: Turn,
  { text, language }: AgentRequest,
): Promise<{ answer: string; warnings: string[] }> {
  const results: LookupResult[] = []
  for (const lookup of await toolbox.listLookups()) results.push(await runLookup(outlet, lookup, text))
  const sections = results.map((result) => result.format(language)).filter(Boolean)
  const warnings = results.flatMap(({ warning }) => (warning ? `*${escapeMarkdown(warning[language])}*` : []))
  return { answer: sections.join('\n\n'), warnings }
}

/** Tries a tool that the message names, then the tables and notes, then the default reply, then a delegate. */
export async function* answerWithoutModel(
  config: CustomAgent,
  turn: Turn,
  request: AgentRequest,
  toolbox: Toolbox,
): AsyncGenerator<AgentOutput> {
  if (getPendingDelegation(turn.memory)) return yield* forwardToDelegate(config, turn, request)
  const pendingListing = toolbox.listServerTools()
  const isListed = await Promise.race([pendingListing, setTimeout(TOOL_LISTING_TIMEOUT_MS, false, { ref: false })])
  const earlySearch = isListed ? undefined : await searchLookups(toolbox, turn, request)
  if (earlySearch?.answer)
    return yield* streamParagraphs([
      earlySearch.answer,
      ...earlySearch.warnings,
      `*${pendingServerWarning[request.language]}*`,
    ])
  const { tools, errors } = await pendingListing
  const toolAnswer = await callNamedTool(tools, request.text)
  if (toolAnswer) return yield* streamParagraphs([toolAnswer])
  const { answer, warnings } = earlySearch ?? (await searchLookups(toolbox, turn, request))
  if (answer) return yield* streamParagraphs([answer, ...warnings])
  if (errors.length > 0) throw errors[0]
  const defaultReply = findDefaultReply(config.replies ?? [])
  // A task asks at most one scripted question.
  if (defaultReply && !(request.isResumed && defaultReply.question))
    return yield* startReply(defaultReply, turn, request.text)
  if (config.delegates.length > 0) return yield* forwardToDelegate(config, turn, request)
  yield { kind: 'reject', text: [describeMissingAnswer(config, tools, request.language), ...warnings].join('\n\n') }
}

async function* forwardToDelegate(
  config: CustomAgent,
  turn: Turn,
  { text: request, parts, language }: AgentRequest,
): AsyncGenerator<AgentOutput> {
  const pending = getPendingDelegation(turn.memory)
  const previous = await getConversationMemory(turn)
  const contextIds = delegateContextsSchema.parse(previous.contextIds)
  const target = pending
    ? { ...pending, name: String(turn.memory.name ?? pending.agent) }
    : await selectDelegate(request, await describeDelegates(turn, config.delegates), previous.lastDelegate)
  if (!target) throw new Error('forwardToDelegate requires config.delegates or a pending delegation.')

  const result = await delegateMessage(turn, { contextId: contextIds[target.agent], ...target }, parts)
  const memory = { lastDelegate: target.agent, contextIds: { ...contextIds, [target.agent]: result.contextId } }
  if (result.kind === 'question') return yield* forwardQuestion(result, { ...memory, name: target.name })
  if (result.kind === 'failure') throw new Problem(describeDelegationFailure(target.name, result.cause))
  yield { kind: 'remember', memory }
  yield* streamArtifact(
    'answer',
    splitIntoChunks(`${formatRemark(describeForwarding(escapeMarkdown(target.name)), language)}\n\n${result.text}`),
    '',
  )
}
