// Limits how many copies of a command run at once. Further turns wait in the order of their arrival.
import type { AgentOutput, Turn } from '../shared/agent-definition'
import { detectLanguage } from '../shared/text/language'

export const MAX_RUNNING_COUNT = 8
export const MAX_WAITING_COUNT = 100

const waitingText = {
  en: `Waiting, because ${MAX_RUNNING_COUNT} tasks are running.`,
  zh: `已有 ${MAX_RUNNING_COUNT} 个任务在运行，正在排队。`,
}
const overloadText = {
  en: `${MAX_RUNNING_COUNT} tasks are running and ${MAX_WAITING_COUNT} are waiting. Send the message again later.`,
  zh: `已有 ${MAX_RUNNING_COUNT} 个任务在运行，${MAX_WAITING_COUNT} 个任务在排队。请稍后重新发送。`,
}

interface ProcessSlots {
  runInSlot(turn: Turn, getOutputs: () => AsyncIterable<AgentOutput>): AsyncGenerator<AgentOutput>
  waitUntilIdle(): Promise<void>
}

interface QueueEntry {
  admitted: PromiseWithResolvers<void>
  ended: PromiseWithResolvers<void>
}

export function createProcessSlots(): ProcessSlots {
  /** The first `MAX_RUNNING_COUNT` entries are running. */
  const queue: QueueEntry[] = []
  return {
    async *runInSlot({ text, preferredLanguage, signal }, getOutputs) {
      signal.throwIfAborted()
      const language = preferredLanguage ?? detectLanguage(text)
      if (queue.length >= MAX_RUNNING_COUNT + MAX_WAITING_COUNT)
        return yield { kind: 'reject', text: overloadText[language] }
      const entry: QueueEntry = { admitted: Promise.withResolvers(), ended: Promise.withResolvers() }
      signal.addEventListener('abort', () => entry.admitted.resolve())
      queue.push(entry)
      try {
        if (queue.length > MAX_RUNNING_COUNT) {
          yield { kind: 'progress', text: waitingText[language] }
          await entry.admitted.promise
          signal.throwIfAborted()
        }
        yield* getOutputs()
      } finally {
        queue.splice(queue.indexOf(entry), 1)
        queue[MAX_RUNNING_COUNT - 1]?.admitted.resolve()
        entry.ended.resolve()
      }
    },
    waitUntilIdle: async () => void (await Promise.all(queue.map(({ ended }) => ended.promise))),
  }
}
