// Runs one turn of an agent file in its worker, and validates each output.
import { parseJson } from '../../core/common/json'
import { limits } from '../../core/common/limits'
import { toLocalizedText, type LocalizedText } from '../../core/common/localized-text'
import { getProblemText } from '../../core/common/problem'
import type { AgentOutput, Turn } from '../shared/agent-definition'
import { BatchQueue } from '../shared/system/batch-queue'
import type { AgentWorker } from './agent-worker'
import { parseOutput, yieldAdvice } from './schemas'
import type { TurnResponse } from './worker-messages'

const MAX_OUTPUT_COUNT = 100_000
const MAX_OUTPUT_MB = limits.messageBytes / 2 ** 20

const causes = {
  notGenerator: {
    en: `"answer" must be a generator: declare it as "async *answer". ${yieldAdvice.en}`,
    zh: `“answer”必须是生成器：请声明为“async *answer”。${yieldAdvice.zh}`,
  },
  returnValue: {
    en: `"answer" returned a value, but only yielded values are sent. ${yieldAdvice.en}`,
    zh: `“answer”返回了一个值，但只有 yield 的值才会被发送。${yieldAdvice.zh}`,
  },
  tooMuchOutput: {
    en: `"answer" yielded more than ${MAX_OUTPUT_COUNT} values or ${MAX_OUTPUT_MB} MB in one turn. Look for an endless loop.`,
    zh: `“answer”在一轮中产出的内容超过了 ${MAX_OUTPUT_COUNT} 个值或 ${MAX_OUTPUT_MB} MB。请检查是否有死循环。`,
  },
}

interface TurnChannel {
  request(type: 'next' | 'locate'): void
  /** Returns the responses that have arrived since the previous call, and waits if there is none. */
  readResponses(): Promise<TurnResponse[]>
  close(): void
}

function openTurnChannel(worker: AgentWorker, turn: Turn): TurnChannel {
  const { message, text, history, memory, taskId, contextId, preferredLanguage, signal } = turn
  const responses = new BatchQueue<TurnResponse>()
  let endCause: unknown
  function endTurn(cause: unknown): void {
    endCause = cause
    responses.close()
  }
  async function sendEarlierTasks(): Promise<void> {
    const result = await turn.getEarlierTasks().then(
      (tasks) => ({ tasksJson: JSON.stringify(tasks) }),
      (error: unknown) => ({ errorMessage: getProblemText(error).en }),
    )
    worker.postMessage({ type: 'earlier-tasks', turnId, ...result })
  }
  signal.throwIfAborted()
  const turnId = worker.addTurn({
    onMessage: (received) =>
      received.type === 'response' ? responses.push(received.response) : void sendEarlierTasks(),
    onExit: endTurn,
  })
  signal.addEventListener('abort', () => endTurn(signal.reason))
  const turnJson = JSON.stringify({ message, text, history, memory, taskId, contextId, preferredLanguage })
  const quota = { outputCount: MAX_OUTPUT_COUNT, byteCount: limits.messageBytes }
  worker.postMessage({ type: 'start', turnId, turnJson, quota })
  return {
    request(type) {
      if (!endCause) worker.postMessage({ type, turnId })
    },
    async readResponses() {
      const batch = await responses.readBatch()
      if (batch.length === 0) throw endCause
      return batch
    },
    close() {
      worker.postMessage({ type: 'end', turnId, isAborted: signal.aborted })
      worker.removeTurn(turnId)
    },
  }
}

export async function* runWorkerTurn(worker: AgentWorker, turn: Turn): AsyncGenerator<AgentOutput> {
  const channel = openTurnChannel(worker, turn)
  async function createYieldProblem(cause: LocalizedText): Promise<Error> {
    channel.request('locate')
    const [response] = await channel.readResponses()
    return worker.createProblem(cause, response?.type === 'location' ? response.location : undefined)
  }
  let hasArtifact = false
  try {
    channel.request('next')
    for (;;)
      for (const response of await channel.readResponses()) {
        if (response.type === 'error')
          throw worker.createProblem(toLocalizedText(response.error.message), response.error.location)
        if (response.type === 'not-generator') throw worker.createProblem(causes.notGenerator)
        if (response.type === 'quota-exceeded') throw await createYieldProblem(causes.tooMuchOutput)
        if (response.type === 'done' && response.hasReturnValue && !hasArtifact)
          throw worker.createProblem(causes.returnValue)
        if (response.type !== 'output') return
        let output: AgentOutput
        try {
          output = parseOutput(parseJson(response.outputJson))
        } catch (error) {
          const cause = getProblemText(error)
          // Data that is nested too deeply has an accepted shape, so `answer` may have left that `yield`.
          throw response.isSuspended ? await createYieldProblem(cause) : worker.createProblem(cause)
        }
        hasArtifact ||= output.kind === 'artifact'
        yield output
        if (response.isSuspended) channel.request('next')
      }
  } finally {
    channel.close()
  }
}
