// Sends each line of stdin as one turn of a chat, and handles the signals that arrive meanwhile.
import { getProblemText } from '../../core/common/problem'
import { textPart, type Part } from '../../core/protocol/model'
import { formPrompt, getPendingConfirmations, getPendingForm, parseTypedAnswer } from '../../core/trace/task-question'
import type { TaskResult } from '../actions/shared/task-result'
import type { Chat } from '../actions/start-chat'
import { createLineReader } from './line-reader'
import { printAuthorizationRequest, printProgress } from './output'
import type { OutputOptions } from './run-command'
import { createTaskPrinter } from './task-printer'
import { formatConfirmationPrompt } from './tool-output'

const TERMINATION_SIGNALS = ['SIGTERM', 'SIGHUP'] as const

function printAnswerFormat(chat: Chat): void {
  const task = chat.getWaitingTask()
  if (!task) return
  const confirmations = getPendingConfirmations(task)
  if (confirmations.length > 0) printProgress(formatConfirmationPrompt(confirmations))
  else if (getPendingForm(task)) printProgress(formPrompt.en)
}

/** Resolves with every turn at the end of the input, or after SIGTERM or SIGHUP. */
export async function runChatLoop(chat: Chat, { json }: OutputOptions): Promise<TaskResult[]> {
  const reader = createLineReader(handleInterrupt)
  const turns: TaskResult[] = []
  let turnController: AbortController | undefined
  let cancellation = Promise.resolve()

  const getPrompt = (): string => (chat.getIds().taskId ? 'answer> ' : '> ')

  function printAtPrompt(line: string): void {
    printProgress(process.stdin.isTTY ? `\n${line}` : line)
    reader.showPrompt(getPrompt())
  }

  function endChat(): void {
    reader.discardInput()
    reader.close()
    turnController?.abort()
  }

  /** Unsent lines are discarded, as a terminal does on Ctrl-C, because they may depend on the canceled task. */
  function handleInterrupt(): void {
    const wasTyping = reader.discardInput()
    if (turnController) return turnController.abort()
    if (wasTyping) return
    if (chat.getIds().taskId)
      cancellation = chat.cancelWaitingTask().then(
        () => printAtPrompt('canceled'),
        (error: unknown) => printAtPrompt(`The task was not canceled: ${getProblemText(error).en}`),
      )
    else if (process.stdin.isTTY) printAtPrompt('Press Ctrl-D to end the chat.')
    else endChat()
  }

  async function runTurn(parts: Part[]): Promise<void> {
    turnController = new AbortController()
    const printer = json ? undefined : createTaskPrinter()
    const result = await chat.sendParts(
      parts,
      turnController.signal,
      printer ?? { onFinding: printAuthorizationRequest },
    )
    turnController = undefined
    printer?.printTurnSummary(result)
    turns.push(result)
  }

  /** While a tool call waits for confirmation, a line that is not a yes or a no is not sent. */
  async function handleLine(line: string): Promise<void> {
    const waitingTask = chat.getWaitingTask()
    const parts = waitingTask ? parseTypedAnswer(waitingTask, line) : [textPart(line)]
    if (parts) await runTurn(parts)
    else printProgress('That line was not sent, because the answer must be yes or no.')
    printAnswerFormat(chat)
  }

  // The question of the task that `--task` names was printed by an earlier command.
  const resumedTask = chat.getWaitingTask()
  if (resumedTask?.text && getPendingConfirmations(resumedTask).length === 0) printProgress(resumedTask.text)
  printAnswerFormat(chat)

  process.on('SIGINT', handleInterrupt)
  for (const name of TERMINATION_SIGNALS) process.on(name, endChat)
  try {
    while (true) {
      const line = await reader.readLine(getPrompt())
      await cancellation
      if (line === undefined) return turns
      if (line.trim()) await handleLine(line)
    }
  } finally {
    reader.close()
    process.off('SIGINT', handleInterrupt)
    for (const name of TERMINATION_SIGNALS) process.off(name, endChat)
  }
}
