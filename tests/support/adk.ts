// A conversation with Google ADK about a money transfer. The fixture was recorded from tests/interop/peers/adk.
import { readFileSync } from 'node:fs'
import { createV1CardFields, startStubAgent } from './stub-agent'

/** `question` and `approval` are the events of two streams, and `blockingQuestion` is the result of `SendMessage`. */
export const adkRecording = JSON.parse(readFileSync('tests/fixtures/adk/tool-confirmation.json', 'utf8'))

export const createExpectedDecision = (confirmed) => ({
  data: {
    id: adkRecording.question.at(-1).statusUpdate.status.message.parts[0].data.id,
    name: 'adk_request_confirmation',
    response: { confirmed },
  },
  metadata: { adk_type: 'function_response' },
})

/** Replays the recording. Every answer gets the events that followed the approval. */
export async function startRecordedAdkAgent() {
  const agent = await startStubAgent(
    {
      SendStreamingMessage: (reply, { params }) =>
        reply.events(params.message.taskId ? adkRecording.approval : adkRecording.question),
      SendMessage: (reply) => reply.result(adkRecording.blockingQuestion),
    },
    createV1CardFields,
  )
  return { ...agent, getMessages: () => agent.requests.flatMap(({ params }) => params?.message ?? []) }
}
