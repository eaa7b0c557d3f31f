// Presents tool calls and tool confirmations on stderr.
import { formatPrintableJson } from '../../core/common/control-characters'
import { quoteShellArgument } from '../../core/export/shell'
import type { Part } from '../../core/protocol/model'
import {
  createDecisionPart,
  formatToolConfirmation,
  type ToolConfirmation,
} from '../../core/protocol/tool-confirmation'
import { formatToolPart, type ToolPart } from '../../core/protocol/tool-parts'
import { confirmationPrompt, parseConfirmationAnswer } from '../../core/trace/task-question'
import { promptForLine } from './prompt'

const MAX_LINE_LENGTH = 300

export function formatToolLine(toolPart: ToolPart): string {
  const line = `tool ${toolPart.kind}: ${formatToolPart(toolPart)}`
  return line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH).toWellFormed()}…` : line
}

/** It repeats the calls, because stdout may be redirected and the agent's own text need not name them. */
export const formatConfirmationPrompt = (confirmations: ToolConfirmation[]): string =>
  ['The agent asks to run:', ...confirmations.map(formatToolConfirmation), confirmationPrompt.en].join('\n')

/** Asks until the answer is a yes or a no. Returns undefined after Ctrl-C, Ctrl-D or an abort. */
export async function promptForConfirmation(
  confirmations: ToolConfirmation[],
  signal: AbortSignal,
): Promise<Part[] | undefined> {
  while (!signal.aborted) {
    const line = await promptForLine(formatConfirmationPrompt(confirmations), signal)
    if (line === undefined) break
    const parts = parseConfirmationAnswer(confirmations, line)
    if (parts) return parts
  }
  return undefined
}

/** Gives the options of `baton send` that approve `confirmations`. */
export function formatApprovalHint(confirmations: ToolConfirmation[]): string {
  const options = confirmations.map((confirmation) => {
    const { data, metadata } = createDecisionPart(confirmation, true)
    return `--part ${quoteShellArgument(formatPrintableJson({ data, metadata }))}`
  })
  return `To approve, add these options, and to reject, change true to false: ${options.join(' ')}`
}
