import { A2AClient } from '../../client/a2a-client'
import type { AgentAddress } from '../../client/connection/agent-address'
import { getPartsText, isWaiting, type Part } from '../../protocol/model'
import type { RecordingTransport } from '../../trace/recording/transport'
import type { TaskSnapshot } from '../../trace/task-history'
import { getPendingConfirmations, parseConfirmationAnswer } from '../../trace/task-question'
import { getTaskSnapshot } from '../../trace/task-snapshot'
import { readTaskOutcome } from '../turn-outcome'
import type { TestSession } from './session'

/** A decision about a tool call needs the call's id, so a test gives it as yes or no. */
function toAnswerParts(waitingTask: TaskSnapshot, parts: Part[]): Part[] {
  const confirmations = getPendingConfirmations(waitingTask)
  if (confirmations.length === 0 || parts.some(({ kind }) => kind !== 'text')) return parts
  return parseConfirmationAnswer(confirmations, getPartsText(parts)) ?? parts
}

/** All turns share one context. A turn answers the previous turn's task if that is waiting. */
export function createAgentSession(
  transport: RecordingTransport,
  getAddress: () => Promise<AgentAddress>,
): TestSession {
  const { trace } = transport
  let client: A2AClient | undefined
  let previousTask: TaskSnapshot | undefined
  let contextId: string | undefined

  return {
    async sendTurn({ parts, metadata, requestMetadata, stream, newTask }, signal) {
      client ??= await A2AClient.discover(transport, await getAddress(), { signal })
      const waitingTask = previousTask && isWaiting(previousTask.state) && !newTask ? previousTask : undefined
      const message = {
        parts: waitingTask ? toAnswerParts(waitingTask, parts) : parts,
        metadata,
        taskId: waitingTask?.id,
        contextId,
      }
      const requestedMode = stream ? 'stream' : 'send'
      const firstSeq = trace.records.length
      const taskHistory = await client
        .withOptions({ signal, returnsOnAuthRequired: true })
        .sendMessage(message, { requestMetadata, mode: stream === undefined ? undefined : requestedMode })
      const task = getTaskSnapshot(taskHistory)
      // An error response leaves the waiting task as it was.
      previousTask = task.id ? task : waitingTask
      contextId = task.contextId ?? contextId
      return readTaskOutcome(trace, taskHistory, { firstSeq, lastSeq: trace.records.length - 1 })
    },
  }
}
