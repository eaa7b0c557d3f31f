import type { JsonObject } from '../../common/json'
import type { LocalizedText } from '../../common/localized-text'
import type { Exchange } from '../../trace/exchange'
import type { TaskHistory } from '../../trace/task-history'
import type { OutgoingRequest } from '../../trace/recording/transport'
import { selectFallback, type SendMode, type SendAttempt } from './fallback'
import { followTask, waitForTaskResult } from './follow'
import { waitForTaskStart } from './task-start'
import { getCodec } from '../../protocol/codecs/registry'
import type { Message } from '../../protocol/model'
import { drainExchange, hasTaskEvent, waitForTaskEvent, watchTaskInactivity } from './progress'
import type { ClientContext } from '../connection/context'
import { buildOperationRequest } from '../connection/operations'
import type { RemoteAgent } from '../connection/remote-agent'
import { openRequest, recordFinding } from '../connection/request'
import { assertMessageWithinLimits } from '../connection/request-limits'
import { createFinding } from '../../protocol/rules/registry'
import type { PushConfig, SendConfiguration } from '../../protocol/operations'

/** The default `messageId` is random. */
export type MessageDraft = Omit<Message, 'role' | 'messageId'> & Partial<Pick<Message, 'messageId'>>

export interface SendOptions extends Pick<SendConfiguration, 'acceptedOutputModes' | 'historyLength'> {
  /** The default is `selectSendMode(agent).mode`. */
  mode?: SendMode
  /** A webhook for the task's updates. A non-streaming send that starts a task then returns immediately, and polls. */
  push?: PushConfig
  /** The `metadata` of the request, which is separate from that of its message. */
  requestMetadata?: JsonObject
  /** Asks the agent to respond as soon as it has a task, and does not follow that task. It implies the mode `send`. */
  returnImmediately?: boolean
}

export function selectSendMode({ card }: Pick<RemoteAgent, 'card'>): { mode: SendMode; reason: LocalizedText } {
  return card.streaming
    ? {
        mode: 'stream',
        reason: {
          en: 'The card says streaming: true, so the answer is streamed.',
          zh: '名片声明了 streaming: true，因此使用流式请求。',
        },
      }
    : {
        mode: 'send',
        reason: {
          en: 'The card does not claim streaming, so one request waits for the whole answer.',
          zh: '名片没有声明支持流式响应，因此用一次请求等待完整结果。',
        },
      }
}

const createSendAttempt = (context: ClientContext, draft: MessageDraft, options: SendOptions): SendAttempt => ({
  ...context,
  agent: { ...context.agent },
  mode: options.returnImmediately ? 'send' : (options.mode ?? selectSendMode(context.agent).mode),
  message: { ...draft, messageId: draft.messageId ?? crypto.randomUUID(), role: 'user' },
})

function buildAttemptRequest(
  attempt: SendAttempt,
  { push, requestMetadata, returnImmediately, acceptedOutputModes, historyLength }: SendOptions,
): OutgoingRequest {
  const { mode: operation, message } = attempt
  const configuration = { acceptedOutputModes, historyLength, returnImmediately: returnImmediately || undefined }
  return buildOperationRequest(attempt, { operation, message, push, configuration, metadata: requestMetadata })
}

export const buildSendRequest = (context: ClientContext, draft: MessageDraft, options: SendOptions): OutgoingRequest =>
  buildAttemptRequest(createSendAttempt(context, draft, options), options)

/** "Method not found" can refer to the version or to streaming, so only the accepted attempt shows which was rejected. */
async function recordFallbacks(
  firstAttempt: SendAttempt,
  finalAttempt: SendAttempt,
  rejectedExchange: Exchange,
): Promise<void> {
  const { transport } = finalAttempt
  if (getCodec(firstAttempt.agent) !== getCodec(finalAttempt.agent)) {
    const versions = { claimed: firstAttempt.agent.version, used: finalAttempt.agent.version }
    await recordFinding(transport, createFinding('version-refused', versions), rejectedExchange)
  }
  if (firstAttempt.mode === finalAttempt.mode) return
  const streamingFinding = createFinding('streaming-refused')
  await recordFinding(
    transport,
    finalAttempt.agent.card.streaming ? streamingFinding : { ...streamingFinding, severity: 'info' },
    rejectedExchange,
  )
}

/** Sends `request` once, with no fallback. The exchange has no task to follow if its body is not a message. */
export async function sendRawRequest(context: ClientContext, request: OutgoingRequest): Promise<Exchange> {
  assertMessageWithinLimits(request)
  const exchange = await openRequest(context.transport, request, { signal: context.options.signal })
  if (exchange.task) await followTask(context, exchange.task)
  return exchange
}

export async function sendMessage(
  context: ClientContext,
  draft: MessageDraft,
  options: SendOptions,
): Promise<TaskHistory> {
  const { trace } = context.transport
  const { signal } = context.options
  signal?.throwIfAborted()
  const firstAttempt = createSendAttempt(context, draft, options)
  let attempt = firstAttempt
  let firstRejectedExchange: Exchange | undefined
  let latestExchange: Exchange | undefined
  const stopWatching = watchTaskInactivity(context, () => latestExchange?.task)
  try {
    while (true) {
      const request = buildAttemptRequest(attempt, options)
      assertMessageWithinLimits(request)
      const exchange = await openRequest(context.transport, request, { signal }, (openedExchange) => {
        latestExchange = openedExchange
      })
      await waitForTaskEvent(attempt, exchange)
      if (exchange.error) await drainExchange(attempt, exchange)

      const isAccepted = hasTaskEvent(trace, exchange)
      const nextAttempt =
        isAccepted || signal?.aborted ? undefined : await selectFallback(attempt, exchange, firstAttempt)
      if (nextAttempt && !signal?.aborted) {
        firstRejectedExchange ??= exchange
        attempt = nextAttempt
        continue
      }
      if (firstRejectedExchange && isAccepted) {
        await recordFallbacks(firstAttempt, attempt, firstRejectedExchange)
        // Later calls use the endpoint and version that were accepted.
        Object.assign(context.agent, attempt.agent)
      }
      if (options.returnImmediately && isAccepted && !signal?.aborted) return await waitForTaskStart(attempt, exchange)
      return await waitForTaskResult(attempt, exchange.task as TaskHistory)
    }
  } finally {
    stopWatching()
  }
}
