// Prints a task: its answer on stdout, and its progress on stderr.
import { formatExcerpt } from '../../core/common/json-fields'
import { getPartsText, isWaiting } from '../../core/protocol/model'
import { getPendingConfirmations, getPendingForm } from '../../core/trace/task-question'
import type { TaskProgressListener } from '../actions/shared/task-progress'
import type { SavedFile, TaskResult } from '../actions/shared/task-result'
import { formatAnswer } from './answer'
import { formatIdOptions } from './message-options'
import { formatFinding, printAuthorizationRequest, printChunk, printProgress } from './output'
import { formatApprovalHint, formatToolLine } from './tool-output'

/** The first half of a surrogate pair or of a CRLF. It cannot be printed until the next chunk completes it. */
const INCOMPLETE_LAST_CHARACTER = /[\uD800-\uDBFF\r]/

export interface TaskPrinter extends TaskProgressListener {
  /** Prints the text of each message in `result.history`. */
  printHistory(result: TaskResult): void
  /** Prints the findings, the saved files and a summary line. */
  printSummary(result: TaskResult): void
  /** `printSummary` for a chat: it has no ids, and no summary line if the printed text is the whole result. */
  printTurnSummary(result: TaskResult): void
  /** Makes the next text start a new answer, instead of superseding the printed question. */
  startTurn(): void
}

/**
 * A terminal receives text as it arrives. A pipe or a file receives only the final answer, because until the task
 * settles an agent may replace any artifact, extend an earlier one or ask a question, and a pipe cannot be corrected.
 */
export function createTaskPrinter(): TaskPrinter {
  let printedText = ''
  let printedReasoning = ''

  function printNewReasoning(reasoning = ''): void {
    const newReasoning = reasoning.startsWith(printedReasoning) ? reasoning.slice(printedReasoning.length) : reasoning
    if (newReasoning.trim()) printProgress(`reasoning: ${newReasoning.trim()}`)
    printedReasoning = reasoning
  }

  function printNewText(text: string): void {
    printChunk(text.slice(printedText.length))
    printedText = text
  }

  return {
    onText(text, reasoning) {
      if (!process.stdout.isTTY) return
      // Reasoning that arrives after the answer has started is printed after it, so that it does not split a line.
      if (text && !printedText) printNewReasoning(reasoning)
      const printableText = INCOMPLETE_LAST_CHARACTER.test(text.slice(-1)) ? text.slice(0, -1) : text
      if (printableText.startsWith(printedText)) printNewText(printableText)
    },
    onStatus(state, statusText) {
      printProgress(`${state}: ${statusText}`)
    },
    onToolPart(toolPart) {
      const lineBreak = printedText && !printedText.endsWith('\n') ? '\n' : ''
      printProgress(lineBreak + formatToolLine(toolPart))
    },
    onFinding(finding) {
      if (finding.rule === 'task-quiet') printProgress(finding.text.en)
      printAuthorizationRequest(finding)
    },
    onSettled(task) {
      if (!printedText) printNewReasoning(task.reasoning)
      const { text } = formatAnswer(task)
      if (!text.startsWith(printedText)) {
        printChunk('\n\n')
        printProgress('The text so far is superseded by what follows.')
        printedText = ''
      }
      // The cause of a failure goes to stderr, in the summary line.
      if (text !== task.problem?.en) printNewText(text)
      if (printedText && !printedText.endsWith('\n')) printChunk('\n')
      printNewReasoning(task.reasoning)
    },
    startTurn() {
      printedText = ''
    },
    printHistory({ history = [] }) {
      for (const { role, parts } of history) printProgress(`${role}: ${getPartsText(parts)}`)
    },
    printSummary(result) {
      printFindings(result)
      if (result.files?.length === 0) printProgress('The task has no file part to save.')
      for (const file of result.files ?? []) printProgress(formatSavedFile(file))
      printProgress(formatTaskSummary(result, formatIdOptions(result.task.id, result.task.contextId)))
      const confirmations = getPendingConfirmations(result.task)
      if (confirmations.length > 0) printProgress(formatApprovalHint(confirmations))
      else if (getPendingForm(result.task)) printProgress('To fill in the form, add --data with a JSON object.')
    },
    printTurnSummary(result) {
      printFindings(result)
      const { state } = result.task
      const isPlainAnswer = (state === 'completed' || state === 'input-required') && !formatOmittedPartsNote(result)
      if (!isPlainAnswer || !printedText) printProgress(formatTaskSummary(result, ''))
    },
  }
}

function printFindings({ task, findings }: TaskResult): void {
  for (const finding of findings)
    if (finding.severity !== 'info' && finding.text.en !== task.problem?.en) printProgress(formatFinding(finding))
}

function formatSavedFile({ path, filename, url, error }: SavedFile): string {
  return path ? `Saved ${path}` : `Did not save ${formatExcerpt(filename ?? url ?? 'a file')}: ${error}`
}

function formatTaskSummary(result: TaskResult, idOptions: string): string {
  const { state, problem } = result.task
  const omittedPartsNote = formatOmittedPartsNote(result)
  if (isWaiting(state) && idOptions) return `${state}: answer with ${idOptions}${omittedPartsNote}`
  if (problem) return `${state}: ${problem.en}`
  const summary = idOptions ? `${state} (${idOptions})` : state
  return summary + omittedPartsNote
}

function formatOmittedPartsNote({ task, files }: TaskResult): string {
  const unsavedParts = files ? task.parts.filter(({ kind }) => kind !== 'file') : task.parts
  const partCount = formatAnswer({ text: task.text, parts: unsavedParts }).omittedPartCount
  if (partCount === 0) return ''
  return `; --json also gives ${partCount} data or file ${partCount > 1 ? 'parts' : 'part'}`
}
