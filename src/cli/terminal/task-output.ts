import { toTaskResultJson, type TaskResult } from '../actions/shared/task-result'
import { getTaskOutcome, type CommandOutput } from './run-command'

/**
 * The output of a command whose `TaskPrinter` has printed the answer. With `acceptsRunning`, a task that is still
 * running is a success.
 */
export function toTaskOutput(result: TaskResult, { acceptsRunning = false } = {}): CommandOutput {
  const { state } = result.task
  const output = { json: toTaskResultJson(result), text: '' }
  if (result.files?.some(({ error }) => error)) return { ...output, outcome: 'failed' }
  const isRunning = state === 'submitted' || state === 'working'
  return { ...output, outcome: isRunning && acceptsRunning ? 'completed' : getTaskOutcome(state) }
}
