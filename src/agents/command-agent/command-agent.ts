// An agent that runs a command for each message.
import type { CommandAgent } from '../../core/host-api/program-agent'
import { toLocalizedText } from '../../core/common/localized-text'
import type { AgentDefinition } from '../shared/agent-definition'
import { createDefaultCard } from '../shared/default-card'
import { createProcessSlots } from './process-slots'

/** The card never contains `config.command`, whose arguments may be secret. */
export function createCommandAgent(id: string, config: CommandAgent): AgentDefinition {
  const slots = createProcessSlots()
  return {
    id,
    title: toLocalizedText(config.name),
    port: 0,
    card: createDefaultCard(config.name, config.description || undefined),
    async *answer(turn) {
      const { runCommand } = await import('./run-command')
      yield* slots.runInSlot(turn, () => runCommand(config, turn))
    },
    // The server has aborted the turns by then, and their programs get time to exit cleanly.
    start: async () => slots.waitUntilIdle,
  }
}
