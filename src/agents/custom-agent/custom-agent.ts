import type { CustomAgent } from '../../core/host-api/custom-agent'
import { toLocalizedText } from '../../core/common/localized-text'
import type { AgentContext } from '../shared/agent-definition'
import type { AgentDefinition } from '../api'
import { cancelDelegatedTask } from '../shared/delegation/delegate'
import { truncateText } from '../shared/text/plain-text'
import { ProcessPool } from './process-pool'
import type { SecretReader } from './toolbox'

/** An edit replaces `answer` while the agent runs, so the pool belongs to the host's `services` and the agent's id. */
const poolsByContext = new WeakMap<AgentContext, Map<string, ProcessPool>>()

async function startProcessPool(services: AgentContext, id: string): Promise<() => Promise<void>> {
  const pools = poolsByContext.get(services) ?? new Map<string, ProcessPool>()
  const pool = new ProcessPool()
  poolsByContext.set(services, pools.set(id, pool))
  return () => pool.close()
}

/** Creates the agent that the window's form describes. Its card contains `config.skill` but not `config.instructions`. */
export const createCustomAgent = (
  id: string,
  config: CustomAgent,
  readSecrets: SecretReader = () => [],
): AgentDefinition => ({
  id,
  title: toLocalizedText(config.name),
  port: 0,
  card: {
    name: config.name,
    description: config.skill,
    streaming: config.streaming,
    inputModes: ['text/plain', 'text/markdown', 'application/json'],
    outputModes: ['text/markdown', 'text/plain'],
    skills: [{ id, name: truncateText(config.skill, 60), description: config.skill, tags: ['custom'] }],
  },
  start: ({ services }) => startProcessPool(services, id),
  async *answer(turn) {
    const pool = poolsByContext.get(turn.services)?.get(id)
    if (!pool) throw new Error(`start() has not been called for the agent "${id}".`)
    // The tools and the model client load on first use.
    const [{ answerMessage }, { createToolbox }] = await Promise.all([import('./answer-message'), import('./toolbox')])
    yield* answerMessage(config, turn, createToolbox(config, turn, pool, readSecrets))
  },
  cancelWaiting: cancelDelegatedTask,
})
