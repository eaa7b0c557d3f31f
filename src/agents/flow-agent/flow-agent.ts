// Serves a flow as an agent. Each task is one run. The flow runner loads on first use.
import { localizeFlow } from '../../core/flow/localize'
import type { Flow } from '../../core/trace/format/flow-schema'
import type { AgentDefinition } from '../api'

function createChineseCard({
  name,
  description = `运行流程“${name}”。`,
  example,
}: Flow): AgentDefinition['chineseCard'] {
  return { name, description, skills: { 'run-flow': { name, description, examples: example ? [example] : undefined } } }
}

export function createFlowAgent(id: string, getFlow: () => Flow): AgentDefinition {
  const { name, description = `Runs the flow "${name}".`, example, zh } = getFlow()
  return {
    id,
    title: { en: name, zh: zh?.name ?? name },
    port: 0,
    card: {
      name,
      description,
      streaming: true,
      skills: [{ id: 'run-flow', name, description, tags: ['flow'], examples: example ? [example] : undefined }],
      outputModes: ['text/plain', 'application/json'],
    },
    chineseCard: zh && createChineseCard(localizeFlow(getFlow(), 'zh')),
    async *answer(turn) {
      const flow = getFlow()
      const { runFlow } = await import('./run-flow')
      yield* runFlow(flow, turn)
    },
    async cancelWaiting(turn) {
      const flow = getFlow()
      const { cancelRun } = await import('./run-flow')
      await cancelRun(flow, turn)
    },
  }
}
