// Explains why a message matches no turn, by naming the most similar one.
import { formatExcerpt } from '../../../core/common/json-fields'
import type { LocalizedText } from '../../../core/common/localized-text'
import type { Part } from '../../../core/protocol/model'
import type { MessageRequest } from './message-request'
import type { Turn } from './turns'

const MAX_COMPARED_LENGTH = 2000

function formatPart(part: Part): string {
  if (part.kind === 'text') return part.text
  return part.kind === 'data' ? JSON.stringify(part.data) : `[${part.filename ?? part.url ?? 'file'}]`
}

const formatMessage = ({ message }: MessageRequest): string => message.parts.map(formatPart).join(' ')

/** Character pairs need no word boundaries, so they also work for Chinese. */
function getBigrams(request: MessageRequest): Set<string> {
  const text = ` ${formatMessage(request).slice(0, MAX_COMPARED_LENGTH).toLowerCase()} `
  return new Set(Array.from({ length: text.length - 1 }, (_, index) => text.slice(index, index + 2)))
}

/** The Sørensen–Dice coefficient. */
const getSimilarity = (a: Set<string>, b: Set<string>): number => (2 * a.intersection(b).size) / (a.size + b.size)

function describeDifference(request: MessageRequest, { request: recorded, previous }: Turn): LocalizedText {
  if (request.contentKey !== recorded.contentKey) {
    const hasEqualText = formatMessage(request) === formatMessage(recorded)
    if (hasEqualText) return { en: ', which has other metadata or file contents', zh: '，但其元数据或文件内容不同' }
  } else if (!previous) return { en: ', which starts a new task', zh: '，它开启的是一个新任务' }
  if (!previous) return { en: '', zh: '' }
  const previousText = formatExcerpt(formatMessage(previous.request))
  return { en: `, which follows “${previousText}” in the same task`, zh: `，它在同一任务中位于“${previousText}”之后` }
}

export function createMismatchDescriber(turns: Turn[]): (request: MessageRequest) => LocalizedText {
  let candidates: { turn: Turn; bigrams: Set<string> }[] | undefined
  return (request) => {
    candidates ??= [...new Map(turns.map((turn) => [turn.taskKey, turn])).values()].map((turn) => ({
      turn,
      bigrams: getBigrams(turn.request),
    }))
    const requestBigrams = getBigrams(request)
    const { turn } = candidates
      .map((candidate) => ({ turn: candidate.turn, similarity: getSimilarity(requestBigrams, candidate.bigrams) }))
      .reduce((best, candidate) => (candidate.similarity > best.similarity ? candidate : best))
    const text = formatExcerpt(formatMessage(request))
    const nearestText = formatExcerpt(formatMessage(turn.request))
    const difference = describeDifference(request, turn)
    return {
      en: `The mock has no recording that matches “${text}”. The nearest recording is “${nearestText}”${difference.en}.`,
      zh: `模拟中没有与“${text}”匹配的记录。最接近的记录是“${nearestText}”${difference.zh}。`,
    }
  }
}
