import { toLocalizedText, type LocalizedText } from '../common/localized-text'
import { getPartsText } from '../protocol/model'
import { findLastThroughSeq, sliceThroughSeq } from './seq'
import { isUnverified, readTaskAnswer, type TaskAnswer } from './task-answer'
import type { TaskHistory, TaskSnapshot } from './task-history'

const unverifiedProblem: LocalizedText = {
  en: 'An event was lost, so the answer is incomplete until the stored task is read.',
  zh: '有事件丢失，在读取已保存的任务之前，结果并不完整。',
}

function getAnswerProblem(answer: TaskAnswer): LocalizedText | undefined {
  if (isUnverified(answer)) return unverifiedProblem
  if (answer.state !== 'failed' && answer.state !== 'rejected') return undefined
  const failureText = getPartsText(answer.statusMessage?.parts ?? [])
  return failureText ? toLocalizedText(failureText) : undefined
}

/** The task's state after the record at `lastSeq`. The cost does not grow with the number of chunks. */
export function getTaskSnapshot(taskHistory: TaskHistory, lastSeq = Infinity): TaskSnapshot {
  const status = findLastThroughSeq(taskHistory.statuses, lastSeq)
  const answer = readTaskAnswer(taskHistory, lastSeq)
  const { text, parts, artifacts, statusMessage } = answer
  const hasAgentEvent = status !== undefined || artifacts.length > 0
  const toolParts = sliceThroughSeq(taskHistory.toolLog.entries, lastSeq).map(({ toolPart }) => toolPart)
  return {
    id: hasAgentEvent ? taskHistory.id : undefined,
    contextId: hasAgentEvent ? taskHistory.contextId : undefined,
    state: isUnverified(answer) ? 'unknown' : answer.state,
    text,
    parts,
    artifacts,
    reasoning: answer.reasoning || undefined,
    toolParts: toolParts.length > 0 ? toolParts : undefined,
    statusMessage,
    path: sliceThroughSeq(taskHistory.path, lastSeq).map(({ seq, state }) => ({ seq, state })),
    messages: sliceThroughSeq(taskHistory.messages, lastSeq).map(({ message }) => message),
    problem: status?.problem ?? getAnswerProblem(answer),
  }
}
