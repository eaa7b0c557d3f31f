// Reads the form or the tool confirmations that a task waits for.
import { isObject, tryParseJson } from '../common/json'
import type { LocalizedText } from '../common/localized-text'
import { parseYesNo } from '../common/yes-no'
import { readFormRequest, type FormRequest } from '../protocol/form-request'
import { textPart, type Part } from '../protocol/model'
import { createDecisionPart, readToolConfirmation, type ToolConfirmation } from '../protocol/tool-confirmation'
import type { TaskSnapshot } from './task-history'

type TaskQuestion = Pick<TaskSnapshot, 'state' | 'parts'>

export const confirmationPrompt: LocalizedText = { en: 'Approve? (yes/no)', zh: '批准吗？（是/否）' }

export const formPrompt: LocalizedText = {
  en: 'To fill in the form, answer with a JSON object. It is sent as a data part.',
  zh: '如需填写表单，请用 JSON 对象回答，它将作为数据 Part 发送。',
}

const getQuestionParts = ({ state, parts }: TaskQuestion): Part[] => (state === 'input-required' ? parts : [])

export const getPendingConfirmations = (task: TaskQuestion): ToolConfirmation[] =>
  getQuestionParts(task).flatMap((part) => readToolConfirmation(part) ?? [])

/** A question in the artifacts follows those of the earlier turns, so the last form is the pending one. */
export const getPendingForm = (task: TaskQuestion): FormRequest | undefined =>
  getQuestionParts(task)
    .flatMap((part) => readFormRequest(part) ?? [])
    .at(-1)

/** Applies a typed yes or no to all of `confirmations`. Returns undefined for any other `text`. */
export function parseConfirmationAnswer(confirmations: ToolConfirmation[], text: string): Part[] | undefined {
  const isApproved = parseYesNo(text)
  if (isApproved === undefined) return undefined
  return confirmations.map((confirmation) => createDecisionPart(confirmation, isApproved))
}

/** Returns the parts that a typed line stands for, or undefined if `task` needs a yes or a no and `text` is neither. */
export function parseTypedAnswer(task: TaskQuestion, text: string): Part[] | undefined {
  const confirmations = getPendingConfirmations(task)
  if (confirmations.length > 0) return parseConfirmationAnswer(confirmations, text)
  const data = getPendingForm(task) && tryParseJson(text)
  return [isObject(data) ? { kind: 'data', data } : textPart(text)]
}
