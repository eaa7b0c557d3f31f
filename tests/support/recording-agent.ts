import { textPart } from '../../src/core/protocol/model'
import { hostAgent } from './hosted-agent'
import { createScriptedAgent } from './scripted-agent'

/**
 * Serves an agent whose task stays `working` until the test calls `complete(text)` or `ask()`. `events` lists each
 * `{ message }`, `{ answer }` to a waiting task, and `'cancel'` that it has received.
 */
export async function startRecordingAgent(name) {
  const events = []
  let pendingOutput
  const { origin } = await hostAgent(
    createScriptedAgent({
      card: { ...createScriptedAgent().card, name },
      async *answer({ text, history, signal }) {
        const output = Promise.withResolvers()
        pendingOutput = output
        events.push(history.length > 0 ? { answer: text } : { message: text })
        signal.addEventListener('abort', () => output.resolve(undefined))
        yield { kind: 'progress' }
        const result = await output.promise
        if (result) yield result
        else events.push('cancel')
      },
      cancelWaiting: async () => void events.push('cancel'),
    }),
  )
  return {
    origin,
    events,
    complete: (text) => pendingOutput.resolve({ kind: 'artifact', id: 'a', parts: [textPart(text)], last: true }),
    ask: () => pendingOutput.resolve({ kind: 'ask', parts: [textPart('Which one?')] }),
  }
}
