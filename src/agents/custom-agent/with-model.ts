import * as z from 'zod'
import type { LocalizedText } from '../../core/common/localized-text'
import { textPart } from '../../core/protocol/model'
import type { CustomAgent } from '../../core/host-api/custom-agent'
import type { AgentOutput, Turn } from '../api'
import { appendTextChunks, createMarkdownChunk } from '../shared/artifacts/artifact-stream'
import { getConversationMemory } from '../shared/conversation/conversation-memory'
import { createConversationPrompt } from '../shared/conversation/earlier-messages'
import {
  delegateContextsSchema,
  delegateMessage,
  forwardQuestion,
  getPendingDelegation,
  type DelegationResult,
} from '../shared/delegation/delegate'
import { escapeMarkdown } from '../../core/common/markdown'
import { createEmptyCompletionProblem, type ModelClient } from '../shared/model/model-client'
import { runToolLoop, type Tool } from '../shared/model/tool-loop'
import type { AgentRequest } from './agent-request'
import { describeDelegationFailure, describeDelegates } from './delegates'
import { assignToolNames, listModelTools } from './model-tools'
import type { Toolbox } from './toolbox'

/** The request and the delegates' results so far, stored while the task waits for the user's answer. */
const memorySchema = z.object({
  request: z.string().optional(),
  results: z.array(z.string()).default([]),
  failures: z.array(z.string()).default([]),
})

const toolParameters = {
  type: 'object',
  properties: {
    message: {
      type: 'string',
      description: 'All that the agent needs to know. It sees only the messages that you send it.',
    },
  },
  required: ['message'],
}

const getToolName = (agent: string, index: number): string => `ask_${index + 1}_${agent.replace(/\W+/g, '_')}`

export async function* answerWithModel(
  model: ModelClient,
  config: CustomAgent,
  turn: Turn,
  { text, language }: AgentRequest,
  toolbox: Toolbox,
): AsyncGenerator<AgentOutput> {
  const { request = text, results, failures } = memorySchema.parse(turn.memory)
  const contextIds = delegateContextsSchema.parse((await getConversationMemory(turn)).contextIds)
  const questions: (DelegationResult & { kind: 'question' })[] = []

  /** Returns the tool result for the model. The model may omit a failure, so each one is also appended to the answer. */
  function recordFailure(agent: string, cause: LocalizedText): string {
    const failure = turn.outlet.redactError(describeDelegationFailure(agent, cause))
    failures.push(`*${escapeMarkdown(failure[language])}*`)
    return `Error: ${failure.en}`
  }

  /** Returns the tool result for the model, or undefined for a question, which ends the turn and goes to the user. */
  function recordResult(agent: string, delegationResult: DelegationResult): string | undefined {
    contextIds[agent] = delegationResult.contextId ?? contextIds[agent]
    if (delegationResult.kind === 'question') {
      questions.push(delegationResult)
      return undefined
    }
    const resultText =
      delegationResult.kind === 'answer' ? delegationResult.text : recordFailure(agent, delegationResult.cause)
    results.push(`From ${agent}:\n${resultText}`)
    return resultText
  }

  const pending = getPendingDelegation(turn.memory)
  if (pending) recordResult(pending.agent, await delegateMessage(turn, pending, turn.message.parts))
  if (questions[0]) return yield* forwardQuestion(questions[0], { request, results, failures, contextIds })

  const delegateTools = (await describeDelegates(turn, config.delegates)).map((target, index): Tool => ({
    name: getToolName(target.agent, index),
    description: `Delegates to the agent "${target.name}". ${target.description}`,
    parameters: toolParameters,
    run: async ({ message }) =>
      recordResult(
        target.agent,
        await delegateMessage(turn, { ...target, contextId: contextIds[target.agent] }, [
          textPart(typeof message === 'string' && message.trim() ? message : request),
        ]),
      ),
  }))
  const tools = assignToolNames([...delegateTools, ...(await listModelTools(toolbox, turn))])
  const instructions = config.instructions || `You are the agent “${config.name}”. Your skill: ${config.skill}`
  const previousResults = results.length > 0 ? ['You have delegated already, with these results.', ...results] : []
  const userPrompt = [request, ...previousResults].join('\n\n')
  const prompt = createConversationPrompt(instructions, await turn.getEarlierTasks(), userPrompt)
  const hasText = yield* appendTextChunks('answer', runToolLoop(model, prompt, tools))
  if (questions[0]) return yield* forwardQuestion(questions[0], { request, results, failures, contextIds })
  if (!hasText) throw createEmptyCompletionProblem()
  yield { kind: 'remember', memory: { contextIds } }
  yield { ...createMarkdownChunk('answer', ['', ...new Set(failures)].join('\n\n')), last: true }
}
