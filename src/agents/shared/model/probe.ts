import type { ServiceTestResult } from '../../../core/host-api/contract'
import type { ModelConfig } from '../agent-definition'
import { toServiceTestResult } from '../service-problem'
import { limitToShortOutput } from './output-limit'
import { createEmptyCompletionProblem, getCompletionText, type ModelClient } from './model-client'

/** Stops a model that never ends its reply. It is this high because reasoning tokens count against it. */
const MAX_COMPLETION_TOKENS = 2048

async function assertModelReplies(model: ModelClient): Promise<void> {
  // OpenAI's reasoning models reject `max_tokens`.
  const params = { max_completion_tokens: MAX_COMPLETION_TOKENS }
  const text = await getCompletionText(
    limitToShortOutput(model),
    [{ role: 'user', content: 'Reply with the word OK.' }],
    params,
  )
  if (!text) throw createEmptyCompletionProblem()
}

/** Sends one small request through the same client that the agents use. */
export function probeModel(
  config: ModelConfig,
  fetch: typeof globalThis.fetch,
  signal = new AbortController().signal,
): Promise<ServiceTestResult> {
  return toServiceTestResult(assertModelReplies({ config, fetch, signal }), {
    en: `The model "${config.model}" answered.`,
    zh: `模型“${config.model}”已正常回复。`,
  })
}
