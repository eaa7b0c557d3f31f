import type { Command } from 'commander'
import type { TaskResult } from '../actions/shared/task-result'
import {
  addConversationOptions,
  formatIdOptions,
  getSendMode,
  type ConversationOptions,
} from '../terminal/message-options'
import { addConnectionOptions, toAgentConnection, type ConnectionOptions } from '../terminal/options'
import { printProgress } from '../terminal/output'
import { getTaskOutcome, runCommand, type CommandOutcome } from '../terminal/run-command'

type ChatCommandOptions = ConnectionOptions & ConversationOptions

export function registerCommand(program: Command): void {
  const command = program
    .command('chat')
    .description('talk with an agent, one message for each line of standard input')
    .argument('<agent>', 'a hosted agent’s id, a URL, or a card file')
  addConversationOptions(command)
  addConnectionOptions(command).action(runChatCommand)
}

/** A person has seen each turn's result, so only piped input makes a failed turn fail the command. */
function getChatOutcome(turns: TaskResult[], hasWaitingTask: boolean): CommandOutcome {
  const hasFailedTurn = turns.some(({ task }) => getTaskOutcome(task.state) === 'failed')
  if (hasFailedTurn && !process.stdin.isTTY) return 'failed'
  return hasWaitingTask ? 'waiting' : 'completed'
}

async function runChatCommand(agent: string, options: ChatCommandOptions): Promise<void> {
  const [{ startChat }, { runChatLoop }, { parseMetadataOption }, { toTaskResultJson }] = await Promise.all([
    import('../actions/start-chat'),
    import('../terminal/chat-loop'),
    import('../actions/shared/message-parts'),
    import('../actions/shared/task-result'),
  ])
  const metadata = parseMetadataOption(options.metadata, '--metadata')
  await runCommand(options, async (getHost) => {
    const chat = await startChat(getHost, {
      ...toAgentConnection(agent, options),
      taskId: options.task?.trim() || undefined,
      contextId: options.context?.trim() || undefined,
      metadata,
      mode: getSendMode(options),
    })
    if (process.stdin.isTTY)
      printProgress(`Chat with ${chat.agentName}. Ctrl-C cancels a task, and Ctrl-D ends the chat.`)
    const turns = await runChatLoop(chat, options)
    const { taskId, contextId } = chat.getIds()
    const idOptions = formatIdOptions(taskId, contextId)
    if (idOptions && !options.json) printProgress(`Continue with ${idOptions}`)
    return {
      json: { turns: turns.map(toTaskResultJson) },
      text: '',
      outcome: getChatOutcome(turns, taskId !== undefined),
    }
  })
}
