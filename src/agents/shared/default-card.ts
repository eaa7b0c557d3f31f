import type { AgentDefinition } from './agent-definition'

/** Returns a streaming card with one skill, for an agent whose author gave only these two texts. */
export const createDefaultCard = (name: string, description = name): AgentDefinition['card'] => ({
  name,
  description,
  streaming: true,
  skills: [{ id: 'answer', name, description, tags: ['custom'] }],
})
