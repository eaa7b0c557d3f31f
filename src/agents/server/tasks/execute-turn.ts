// Applies an agent's outputs to its task, until the turn ends.
import { setImmediate } from 'node:timers/promises'
import type { Language } from '../../../core/common/localized-text'
import { getProblemText } from '../../../core/common/problem'
import { textPart } from '../../../core/protocol/model'
import type { AgentOutput, OutboundClients } from '../../shared/agent-definition'
import { PublicProblem } from '../../shared/public-problem'
import type { StoredTask, TimestampedStatus } from '../storage/stored-task'
import { createSurrogateBuffer } from './surrogate-buffer'
import {
  applyArtifactChunk,
  applyStatus,
  createFailedStatus,
  createStatus,
  createStatusWithMessage,
  type TaskUpdate,
} from './task-updates'

/** An agent that never awaits I/O would otherwise block the event loop, including cancel requests. */
const OUTPUTS_PER_EVENT_LOOP_TURN = 1024

interface TurnExecution {
  /** Its task and memory are modified in place. */
  stored: StoredTask
  /** The language of a failure's cause. The default is that of the task's first message. */
  preferredLanguage?: Language
  redactError: OutboundClients['redactError']
  getOutputs(): AsyncIterable<AgentOutput>
  /** False after a cancel or a stop, when further outputs are discarded. */
  isActive(): boolean
  publishUpdate(update: TaskUpdate): void
  /** Called at most once, and only while the turn is active. */
  endTurn(status: TimestampedStatus): void
}

export async function executeTurn({
  stored,
  preferredLanguage,
  redactError,
  getOutputs,
  isActive,
  publishUpdate,
  endTurn,
}: TurnExecution): Promise<void> {
  const { task } = stored
  const surrogateBuffer = createSurrogateBuffer()
  function flushAndEndTurn(status: TimestampedStatus): void {
    for (const chunk of surrogateBuffer.flushChunks()) publishUpdate(applyArtifactChunk(task, chunk))
    endTurn(status)
  }
  let outputCount = 0
  try {
    for await (const output of getOutputs()) {
      outputCount++
      if (outputCount % OUTPUTS_PER_EVENT_LOOP_TURN === 0) await setImmediate()
      if (!isActive()) return
      switch (output.kind) {
        case 'artifact':
          publishUpdate(applyArtifactChunk(task, surrogateBuffer.alignChunk(output)))
          break
        case 'progress': {
          const { text } = output
          const status = text ? createStatusWithMessage(task, 'working', [textPart(text)]) : createStatus('working')
          publishUpdate(applyStatus(task, status))
          break
        }
        case 'remember':
          stored.memory = output.memory
          break
        case 'ask':
          return flushAndEndTurn(createStatusWithMessage(task, output.state ?? 'input-required', output.parts))
        case 'reject':
          return flushAndEndTurn(createStatusWithMessage(task, 'rejected', [textPart(output.text)]))
        case 'cancel':
          return flushAndEndTurn(createStatusWithMessage(task, 'canceled', [textPart(output.text)]))
      }
    }
    if (isActive()) flushAndEndTurn(createStatus('completed'))
  } catch (error) {
    if (!isActive()) return
    const cause = error instanceof PublicProblem ? error.text : redactError(getProblemText(error))
    flushAndEndTurn(createFailedStatus(task, cause, preferredLanguage))
  }
}
