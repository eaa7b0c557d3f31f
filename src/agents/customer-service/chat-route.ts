// The same service as a plain REST endpoint, for comparison with A2A in a trace.
import { randomUUID } from 'node:crypto'
import type { Express } from 'express'
import * as z from 'zod'
import { getProblemText } from '../../core/common/problem'
import { describeSchemaError } from '../../core/common/schema'
import type { AgentDefinition } from '../shared/agent-definition'
import { detectLanguage } from '../shared/text/language'

const chatRequestSchema = z.lazy(() =>
  z.object({
    message: z.string().trim().min(1),
    taskId: z.string().nullish(),
    contextId: z.string().nullish(),
    language: z.enum(['en', 'zh']).nullish(),
  }),
)

/**
 * After-sales sees Baton as the caller of every delegation. This prefix keeps a caller of /chat from naming the context
 * of one of Baton's other conversations.
 */
const CONTEXT_PREFIX = 'chat-'

export function registerChatRoute(
  app: Express,
  { services, getOutlet }: Parameters<Required<AgentDefinition>['routes']>[1],
  getAfterSalesAddress: () => string,
): void {
  app.post('/chat', async (request, response) => {
    const { data: chatRequest } = chatRequestSchema.safeParse(request.body)
    if (!chatRequest) {
      const cause = describeSchemaError(chatRequestSchema, request.body)?.text.en
      const error = `${cause} Send JSON such as {"message": "Order A1001 is broken."}`
      return void response.status(400).json({ error })
    }
    const disconnectController = new AbortController()
    response.on('close', () => {
      if (!response.writableEnded) disconnectController.abort()
    })
    const context = { services, outlet: getOutlet(request), signal: disconnectController.signal }
    const { message, taskId, contextId } = chatRequest
    const language = chatRequest.language ?? detectLanguage(message)
    const afterSalesAddress = getAfterSalesAddress()
    const pending = taskId ? { agent: afterSalesAddress, taskId, contextId: contextId ?? undefined } : undefined
    const earlierContextId = contextId?.startsWith(CONTEXT_PREFIX) ? contextId : undefined
    try {
      const { handleCustomerRequest } = await import('./customer-request')
      const result = await handleCustomerRequest(context, {
        message,
        language,
        afterSalesAddress,
        pending,
        contextId: earlierContextId ?? CONTEXT_PREFIX + randomUUID(),
        isFollowUp: earlierContextId !== undefined,
      })
      if (result.kind === 'reply')
        return void response.json({
          answer: result.text,
          state: 'completed',
          consulted: result.consulted,
          contextId: result.contextId,
        })
      if (result.kind === 'failure') return void response.json({ answer: result.cause[language], state: 'failed' })
      // REST has no tasks of its own, so the caller keeps the ids of the after-sales task.
      const { text, state, pending: pendingDelegation } = result
      response.json({
        answer: text,
        state,
        taskId: pendingDelegation.taskId,
        contextId: pendingDelegation.contextId,
        language,
      })
    } catch (failure) {
      response.status(502).json({ error: getProblemText(failure)[language] })
    }
  })
}
