// Decides what a message asks of the Writer: a new draft, a revision, or neither because something is missing.
import type { JsonObject } from '../../../core/common/json'
import { splitReviewComment } from '../../../core/flow/review-comment'
import { getPartsText, textPart, type Part } from '../../../core/protocol/model'
import type { EarlierTask, Turn } from '../../api'
import { parseSourceMaterial, type SourceMaterial } from '../../shared/sources/source-material'
import { detectLanguage } from '../../shared/text/language'
import { splitSentences } from '../../shared/text/plain-text'
import { isWritingRequest } from '../../shared/text/request-phrasing'
import { isAcceptance, isEditRequest, refersToDraft } from './edit-phrasing'

export interface WritingRequest {
  kind: 'complete'
  material: SourceMaterial
  /** The change to make to `material`. */
  comment?: string
  /** Whether `material` is the draft of an earlier task. `comment` is then the whole message. */
  isFollowUp?: boolean
}

interface IncompleteRequest {
  kind: 'incomplete'
  question: string
  memory: JsonObject
}

/** A longer message is material, not a follow-up. */
const MAX_FOLLOW_UP_LENGTH = 400

const questions = {
  noInput: { en: 'What should I write about? Send notes or research.', zh: '要写什么？请发来笔记或调研结果。' },
  noMaterial: {
    en: 'Without a model, I can only arrange material that you send. Send notes or research, or add a model in Settings.',
    zh: '没有模型时，我只能整理你发来的材料。请发来笔记或调研结果，或在设置中添加模型。',
  },
  noDraft: {
    en: 'This conversation has no draft yet. Send the text that I should revise.',
    zh: '这段对话里还没有文稿。请发来要修改的文本。',
  },
  draftTooLong: {
    en: 'The earlier draft is too long for me to read back in full. Send it again, and I will revise it.',
    zh: '之前的文稿太长，我无法完整读回。请再发一次，我来修改。',
  },
}

/** Returns the last completed task that the message references or, if there is none, the last one in its context. */
async function findDraftTask(turn: Turn): Promise<EarlierTask | undefined> {
  const tasks = (await turn.getEarlierTasks()).filter(({ state }) => state === 'completed')
  return tasks.findLast(({ isReferenced }) => isReferenced) ?? tasks.at(-1)
}

/** Removes the comment that a refused approval appended to the last text part. */
function extractReviewComment(parts: Part[]): { parts: Part[]; comment?: string } {
  const lastTextPart = parts.findLast((part) => part.kind === 'text')
  const { body, comment } = splitReviewComment(lastTextPart?.text ?? '')
  return { parts: comment ? parts.map((part) => (part === lastTextPart ? textPart(body) : part)) : parts, comment }
}

export async function readWritingRequest(turn: Turn, hasModel: boolean): Promise<WritingRequest | IncompleteRequest> {
  const { parts, comment: reviewComment } = extractReviewComment(turn.message.parts)
  const storedComment = typeof turn.memory.comment === 'string' ? turn.memory.comment : undefined
  const comment = reviewComment ?? storedComment
  const text = getPartsText(parts).trim()
  const createQuestion = (name: keyof typeof questions, pendingComment = comment): IncompleteRequest => ({
    kind: 'incomplete',
    question: questions[name][detectLanguage(turn.text)],
    memory: pendingComment ? { comment: pendingComment } : {},
  })

  const isShortText =
    parts.every(({ kind }) => kind === 'text') && text.length <= MAX_FOLLOW_UP_LENGTH && !/^#|\n\n/.test(text)
  if (text && isShortText && !comment) {
    // A model can tell a follow-up from a new topic, so it receives the earlier draft with every short message.
    // Without one, a single sentence is a comment too: a draft made from it would only repeat it.
    const isSingleSentence = splitSentences(text).length === 1 && !text.includes('\n')
    const isComment = isEditRequest(text) || (isSingleSentence && !isWritingRequest(text))
    // `memory.draft` is the draft that the Writer's question was about.
    const { draft } = turn.memory
    if (typeof draft === 'string' && (hasModel || isComment || isAcceptance(text))) {
      const material = await parseSourceMaterial([textPart(draft)])
      return { kind: 'complete', material, comment: isAcceptance(text) ? undefined : text, isFollowUp: true }
    }
    const draftTask = hasModel || isComment ? await findDraftTask(turn) : undefined
    if (draftTask && !draftTask.isTruncated) {
      const material = await parseSourceMaterial(draftTask.artifacts.map((artifact) => textPart(artifact.text)))
      return { kind: 'complete', material, comment: text, isFollowUp: true }
    }
    if (draftTask && isEditRequest(text)) return createQuestion('draftTooLong', text)
    if (refersToDraft(text)) return createQuestion('noDraft', text)
    if (!hasModel && isWritingRequest(text) && isSingleSentence) return createQuestion('noMaterial')
  }

  const material = await parseSourceMaterial(parts)
  return material.notes ? { kind: 'complete', material, comment } : createQuestion('noInput')
}
