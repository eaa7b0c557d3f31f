// The options that several commands have for the messages that they send and the files that they receive.
import { InvalidArgumentError, type Command } from 'commander'
import type { SendMode } from '../../core/client/tasks/fallback'
import { collectValues } from './options'

export interface AttachmentOptions {
  file?: string[]
  data?: string[]
  part?: string[]
}

export interface ConversationOptions {
  task?: string
  context?: string
  metadata?: string
  stream?: boolean
}

export interface SaveOptions {
  save?: string
}

/** An empty id, such as an unset shell variable, would select another REST route. */
export function parseId(text: string): string {
  if (text.trim()) return text.trim()
  throw new InvalidArgumentError('An id must not be empty.')
}

export const addAttachmentOptions = (command: Command): Command =>
  command
    .option('--file <path>', 'attach a file; may be repeated', collectValues)
    .option('--data <json>', 'attach a data part; may be repeated', collectValues)
    .option('--part <json>', 'attach any part, such as {"data": {…}, "metadata": {…}}; may be repeated', collectValues)

export const addConversationOptions = (command: Command): Command =>
  command
    .option('--task <id>', 'reply to this task')
    .option('--context <id>', 'continue this context')
    .option('--metadata <json>', 'set the message’s metadata to this JSON object')
    .option('--stream', 'stream, even if the card does not declare streaming')
    .option('--no-stream', 'send without streaming')

export const addSaveOption = (command: Command): Command =>
  command.option('--save <directory>', 'write the file parts to this directory, and replace no file')

export function getSendMode({ stream }: ConversationOptions): SendMode | undefined {
  if (stream === undefined) return undefined
  return stream ? 'stream' : 'send'
}

/** Returns the options that continue a task or a context. */
export const formatIdOptions = (taskId: string | undefined, contextId: string | undefined): string =>
  [taskId && `--task ${taskId}`, contextId && `--context ${contextId}`].filter(Boolean).join(' ')
