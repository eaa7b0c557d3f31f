import type { AgentDefinition } from '../api'
import { replyToThanks } from '../shared/conversation/thanks'

export const researcher: AgentDefinition = {
  id: 'researcher',
  title: { en: 'Researcher', zh: '研究员' },
  port: 3001,
  tutorialDialect: true,
  card: {
    name: 'Researcher',
    description: 'Researches a topic and answers with a summary, numbered citations and the sources that it retrieved.',
    streaming: false,
    inputModes: ['text/plain', 'text/markdown'],
    outputModes: ['text/markdown', 'text/plain', 'application/json'],
    skills: [
      {
        id: 'web-search',
        name: 'Web search',
        description: 'Searches the web with Tavily, or a local library when there is no key, and cites what it finds.',
        tags: ['research', 'search', 'citations'],
        examples: ['How does an A2A task move from submitted to completed?', 'A2A 任务如何从提交走到完成？'],
      },
    ],
  },
  reply: replyToThanks,
  // Every command creates this definition, so the search and the model client load on first use.
  async *answer(turn) {
    const { researchTopic } = await import('./research-topic')
    yield* researchTopic(turn)
  },
}
