import type { Command } from 'commander'
import { parseId } from '../../terminal/message-options'

export const addAgentCommand = (parent: Command, name: string, description: string): Command =>
  parent.command(name).description(description).argument('<agent>', 'a hosted agent’s id, a URL, or a card file')

export const addTaskCommand = (parent: Command, name: string, description: string): Command =>
  addAgentCommand(parent, name, description).argument('<id>', 'the task’s id', parseId)
