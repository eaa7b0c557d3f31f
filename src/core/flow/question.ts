// Presents a run's waiting steps as text prompts, for callers with no graphical interface: a terminal or an A2A client.
import type { JsonObject } from '../common/json'
import { getPartsText, type Part } from '../protocol/model'
import { toLocalizedText, type Language, type LocalizedText } from '../common/localized-text'
import { parseYesNo } from '../common/yes-no'
import {
  confirmationPrompt,
  formPrompt,
  getPendingConfirmations,
  getPendingForm,
  parseTypedAnswer,
} from '../trace/task-question'
import { getTaskSnapshot } from '../trace/task-snapshot'
import { formatToolConfirmation } from '../protocol/tool-confirmation'
import { getFlowGraph } from './graph'
import { getRunEnd } from './run-end'
import type { RunStep } from './run-progress'
import { getStepOutput, type RunSnapshot } from './run-snapshot'
import type { RunController } from './run-controller'
import { canContinueAfterRefusal } from './step-update'

export interface RunQuestion {
  /** What the user is asked. */
  prompt: LocalizedText
  /** The text to approve or to send, which can be long. */
  subject?: string
  /** Returns false if `parts` is not a valid reply. The question is then still pending. Only a task gets `metadata`. */
  reply(controller: RunController, parts: Part[], metadata?: JsonObject): boolean
}

/** Accepts yes, no, or no with a comment. A comment needs a separator, so that "no problem" is not a refusal. */
function parseDecision(parts: Part[]): { isApproved: boolean; comment?: string } | undefined {
  const isApproved = parseYesNo(getPartsText(parts))
  if (isApproved !== undefined) return { isApproved }
  const [, word = '', comment] = /^([^:：,，]*)[:：,，](.*)$/s.exec(getPartsText(parts)) ?? []
  return parseYesNo(word) === false ? { isApproved: false, comment } : undefined
}

const findPendingStep = (run: RunSnapshot): RunStep | undefined =>
  [...run.current.values()].find(({ state }) => state === 'waiting' || state === 'held')

/** Returns the prompt for `step`, which is by default the first step that is waiting for the user. */
export function getPendingQuestion(run: RunSnapshot, step = findPendingStep(run)): RunQuestion | undefined {
  const node = step && getFlowGraph(run.flow).nodes.get(step.node)
  if (!step || !node) return undefined
  const inputText = getPartsText(step.input)

  if (step.state === 'held')
    return {
      subject: inputText,
      prompt: {
        en: `Breakpoint before "${node.id}". Answer yes to send this, no to stop, or give other text to send instead.`,
        zh: `已在“${node.id}”之前的断点暂停。回答“是”发送，回答“否”停止，或输入要改发的文本。`,
      },
      reply(controller, parts) {
        const isApproved = parseYesNo(getPartsText(parts))
        if (isApproved === false) controller.cancel()
        else
          controller.releaseBreakpoint(
            step.id,
            isApproved ? step.input : [...parts, ...step.input.filter(({ kind }) => kind !== 'text')],
          )
        return true
      },
    }

  if (node.type === 'approval') {
    const prompt = node.question ?? node.label
    const hint = canContinueAfterRefusal(run, node.id)
      ? { en: ' To refuse with a comment, answer "no: COMMENT".', zh: '如需附上修改意见，请回答“否：意见”。' }
      : toLocalizedText('')
    return {
      subject: inputText,
      prompt: {
        en: `${prompt ?? 'Approve this?'} (yes/no)${hint.en}`,
        zh: `${prompt ?? '批准吗？'}（是/否）${hint.zh}`,
      },
      reply(controller, parts) {
        const decision = parseDecision(parts)
        if (decision) controller.submitApproval(step.id, decision.isApproved, decision.comment)
        return decision !== undefined
      },
    }
  }

  const { problem } = step
  const task = step.task && getTaskSnapshot(step.task)
  const confirmations = task ? getPendingConfirmations(task) : []
  const isConfirmation = confirmations.length > 0
  const isForm = task !== undefined && getPendingForm(task) !== undefined
  const { text } = getStepOutput(step)
  let question = toLocalizedText(text)
  if (isConfirmation) question = confirmationPrompt
  else if (isForm) question = { en: `${text}\n\n${formPrompt.en}`, zh: `${text}\n\n${formPrompt.zh}` }
  return {
    subject: confirmations.map(formatToolConfirmation).join('\n'),
    prompt: problem ? { en: `${problem.en}\n\n${question.en}`, zh: `${problem.zh}\n\n${question.zh}` } : question,
    reply(controller, parts, metadata) {
      const needsParsing = (isConfirmation || isForm) && parts.every(({ kind }) => kind === 'text')
      const answer = task && needsParsing ? parseTypedAnswer(task, getPartsText(parts)) : parts
      if (answer) controller.submitAnswer(step.id, answer, metadata)
      return answer !== undefined
    },
  }
}

/** The length above which a subject can scroll a prompt that precedes it out of view. */
const LONG_SUBJECT_LENGTH = 200

/**
 * A terminal shows the end of a long text, so its prompt comes last. A preview of a message shows the start and a
 * conversation shows the end, so a prompt that comes first is repeated after a long subject.
 */
export function formatQuestion(
  { prompt, subject }: RunQuestion,
  language: Language,
  promptPosition: 'first' | 'last',
): string {
  const isLong = subject !== undefined && subject.length > LONG_SUBJECT_LENGTH
  const hasTrailingPrompt = promptPosition === 'last' || isLong
  const paragraphs = [promptPosition === 'first' && prompt[language], subject, hasTrailingPrompt && prompt[language]]
  return paragraphs.filter(Boolean).join('\n\n')
}

/** Lists each failed step with its cause, unless the run failed because it reached no output. */
export function describeRunFailure(run: RunSnapshot): LocalizedText {
  const { finding } = getRunEnd(run)
  if (finding) return finding.text
  const failed = [...run.current.values()].filter(({ state }) => state === 'failed')
  return {
    en: failed.map(({ node, problem }) => `Step "${node}" failed: ${problem?.en}`).join('\n'),
    zh: failed.map(({ node, problem }) => `步骤“${node}”失败：${problem?.zh}`).join('\n'),
  }
}
