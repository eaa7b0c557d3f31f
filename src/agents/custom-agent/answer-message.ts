import type { CustomAgent } from '../../core/host-api/custom-agent'
import type { Message } from '../../core/protocol/model'
import type { AgentOutput, Turn } from '../api'
import { assertNoDelegationLoop } from '../shared/delegation/delegate'
import { getModelClient } from '../shared/model/model-client'
import { detectLanguage } from '../shared/text/language'
import { formatPartAsMarkdown } from '../shared/text/part-markdown'
import { findKeywordReply, getPendingReply, startReply, streamReply } from './scripted-replies'
import type { Toolbox } from './toolbox'
import { answerWithModel } from './with-model'
import { answerWithoutModel } from './without-model'

const formatMessage = ({ parts }: Message): string => parts.map(formatPartAsMarkdown).join('\n\n')

export async function* answerMessage(config: CustomAgent, turn: Turn, toolbox: Toolbox): AsyncGenerator<AgentOutput> {
  assertNoDelegationLoop(turn)
  yield { kind: 'progress' }
  // The task's later messages are answers to a scripted question or to a delegate's questions.
  const firstMessage = turn.history[0] ?? turn.message
  const firstText = formatMessage(firstMessage)
  const isResumed = turn.history.length > 0
  const keywordReply = isResumed ? undefined : findKeywordReply(config.replies ?? [], firstText)
  if (keywordReply) return yield* startReply(keywordReply, turn, firstText)

  const request = { text: firstText, parts: turn.message.parts, language: detectLanguage(firstText), isResumed }
  const pendingReply = getPendingReply(turn.memory)
  if (pendingReply) return yield* streamReply(pendingReply, firstText, formatMessage(turn.message))
  if (pendingReply === '') {
    request.text = `${firstText}\n\n${formatMessage(turn.message)}`
    request.parts = [...firstMessage.parts, ...turn.message.parts]
  }
  const model = getModelClient(turn)
  try {
    yield* model
      ? answerWithModel(model, config, turn, request, toolbox)
      : answerWithoutModel(config, turn, request, toolbox)
  } finally {
    await toolbox.close()
  }
}
