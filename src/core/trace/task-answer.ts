// Selects a task's answer from its artifacts, its status message and its `working` messages.
import { getPartsText, isWaiting, textPart, type Artifact, type Message, type Part } from '../protocol/model'
import type { TaskState } from '../protocol/model'
import type { RuleName } from '../protocol/rules/registry'
import { readArtifacts } from './artifact-text'
import { getProgressSnapshot } from './progress-log'
import { formatDataQuestion } from './question-text'
import { findLastThroughSeq } from './seq'
import { getReplyParts } from './streamed-reply'
import type { StatusEntry, TaskHistory } from './task-history'
import { getTextSnapshot } from './text-log'

const QUESTION_ARTIFACT_NAME = /interrupt|question/i

export interface TaskAnswer {
  /** The state in the latest status. */
  state: TaskState
  statusMessage?: Message
  text: string
  parts: Part[]
  artifacts: Artifact[]
  reasoning: string
  /** True if a lost event may have been a part of the answer. The answer then ends before that event. */
  isIncomplete: boolean
  /** The rules of the heuristics that were applied. */
  appliedRules: Set<RuleName>
}

const joinParagraphs = (...texts: string[]): string => texts.filter(Boolean).join('\n\n')

/** Returns the text of a waiting task's question if that is only in data parts, and otherwise ''. */
function getDataQuestion({ text, artifacts, statusMessage }: TaskAnswer): string {
  if (statusMessage?.parts.length) return text ? '' : formatDataQuestion(statusMessage.parts)
  const artifact = artifacts.at(-1)
  if (!artifact || getPartsText(artifact.parts)) return ''
  return !text || QUESTION_ARTIFACT_NAME.test(artifact.name ?? '') ? formatDataQuestion(artifact.parts) : ''
}

function getStatusMessage(status: StatusEntry | undefined): Message | undefined {
  if (!status?.message || !status.streamedReply) return status?.message
  return { ...status.message, parts: getReplyParts(status.streamedReply, status.seq) }
}

export function readTaskAnswer(taskHistory: TaskHistory, lastSeq = Infinity): TaskAnswer {
  const status = findLastThroughSeq(taskHistory.statuses, lastSeq)
  const state = status?.state ?? 'submitted'
  const statusMessage = getStatusMessage(status) ?? findLastThroughSeq(taskHistory.path, lastSeq)?.message
  const statusParts = state === 'working' || state === 'submitted' ? [] : (statusMessage?.parts ?? [])
  const statusText = getPartsText(statusParts)
  const { artifactsGapSeq, progressGapSeq } = findLastThroughSeq(taskHistory.gaps, lastSeq) ?? {}
  const appliedRules = new Set<RuleName>()
  const content = readArtifacts(taskHistory, { lastSeq: artifactsGapSeq ?? lastSeq, state, statusText, appliedRules })
  const answer = { ...content, state, statusMessage, isIncomplete: artifactsGapSeq !== undefined, appliedRules }

  if (isWaiting(state) && statusParts.length > 0) {
    answer.parts = statusParts
    answer.text = statusText
  } else if (!content.text && (statusText || content.parts.length > 0)) {
    answer.parts = [...statusParts, ...content.parts]
    answer.text = statusText
  } else if (!content.text) {
    const progress = getProgressSnapshot(taskHistory.progress, progressGapSeq ?? lastSeq)
    if (progress.hasCumulativeRun) appliedRules.add('status-cumulative')
    if (progressGapSeq !== undefined && getProgressSnapshot(taskHistory.progress, lastSeq).text)
      answer.isIncomplete = true
    answer.parts = progress.text ? [textPart(progress.text), ...statusParts] : statusParts
    answer.text = progress.text
  }

  const dataQuestion = isWaiting(state) ? getDataQuestion(answer) : ''
  if (dataQuestion) {
    appliedRules.add('question-in-data')
    answer.text = joinParagraphs(answer.text, dataQuestion)
  }

  // Google ADK repeats the parts of its last `working` message in the artifact.
  const statusReasoning = getTextSnapshot(taskHistory.reasoning, lastSeq)
  answer.reasoning = joinParagraphs(
    statusReasoning,
    statusReasoning.endsWith(content.reasoning) ? '' : content.reasoning,
  )
  if (answer.reasoning) appliedRules.add('reasoning-separated')
  return answer
}

/** Whether the agent has reported a result or a question that a lost event makes unreliable. */
export const isUnverified = ({ state, isIncomplete }: TaskAnswer): boolean =>
  isIncomplete && (state === 'completed' || isWaiting(state))
