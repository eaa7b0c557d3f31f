// The Writer, as an example of an agent. An agent is an `AgentDefinition`: a card that describes it, and an `answer`
// generator that yields its output. ../server converts that output into A2A tasks and events.
import { textPart } from '../../core/protocol/model'
import type { AgentDefinition, AgentOutput, Turn } from '../api'
import { streamArtifact, splitIntoChunks } from '../shared/artifacts/artifact-stream'
import { replyToThanks } from '../shared/conversation/thanks'
import { getModelClient } from '../shared/model/model-client'
import { streamModelDraft } from './model-draft'
import { readWritingRequest } from './request/writing-request'

/** Runs once for each message. The task completes when this function returns, and fails when it throws. */
async function* writeDraft(turn: Turn): AsyncGenerator<AgentOutput> {
  const model = getModelClient(turn)
  // A message such as "make it shorter" refers to a draft in `turn.getEarlierTasks()`.
  const request = await readWritingRequest(turn, model !== undefined)
  if (request.kind === 'incomplete') {
    // `remember` sets `turn.memory` for this task's later turns.
    yield { kind: 'remember', memory: request.memory }
    // `ask` moves the task to `input-required`. The user's reply calls this function again.
    yield { kind: 'ask', parts: [textPart(request.question)] }
    return
  }

  // The memory is cleared, because it counts towards the size limit of `turn.getEarlierTasks()`.
  if (turn.memory.draft) yield { kind: 'remember', memory: {} }
  // `progress` moves the task to `working`.
  yield { kind: 'progress' }
  if (model) return yield* streamModelDraft(model, request)

  const { buildRuleBasedDraft } = await import('./rule-based/rule-based-draft')
  const { text, sourceSection, question } = buildRuleBasedDraft(request)
  if (question) {
    yield { kind: 'remember', memory: { draft: text + sourceSection } }
    return yield { kind: 'ask', parts: [textPart(question)] }
  }
  // `streamArtifact` yields one `artifact` output per chunk, and each is appended to the artifact "draft".
  yield* streamArtifact('draft', splitIntoChunks(text), sourceSection)
}

export const writer: AgentDefinition = {
  id: 'writer',
  title: { en: 'Writer', zh: '写作者' },
  port: 3002,
  tutorialDialect: true,
  // The server adds the URLs and protocol versions, and serves the result as the Agent Card.
  card: {
    name: 'Writer',
    description: 'Turns research or notes into a structured Markdown draft, streamed as it is written.',
    streaming: true,
    inputModes: ['text/plain', 'text/markdown', 'application/json'],
    outputModes: ['text/markdown', 'text/plain'],
    skills: [
      {
        id: 'structured-drafting',
        name: 'Structured drafting',
        description: 'Writes a titled, sectioned draft in the language of its input, keeping citations and sources.',
        tags: ['writing', 'markdown', 'drafting'],
        examples: ['Launch notes. The beta opens on Monday. Fifty teams have signed up. Billing is not ready yet.'],
      },
    ],
  },
  // `reply` can answer with a Message, in which case no task is created.
  reply: replyToThanks,
  answer: writeDraft,
}
