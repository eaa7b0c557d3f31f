// The section of the Markdown report for one task: every turn and the answer, with their data and file parts.
import { formatPrintableJson } from '../common/control-characters'
import type { Language } from '../common/localized-text'
import { formatCodeBlock } from '../common/markdown'
import { getPartsText, isWaiting, type FilePart, type Message, type Part } from '../protocol/model'
import { removeReasoningParts } from '../protocol/reasoning'
import type { TaskHistory, TaskSnapshot } from '../trace/task-history'
import { getTaskSnapshot } from '../trace/task-snapshot'
import { formatCallerName, formatPartyName, type LabelOptions } from './label-options'
import { escapeReportText } from './markdown-text'

const taskLabels = {
  en: {
    sent: 'Sent',
    asked: 'Asked',
    message: 'Message',
    reasoning: 'Reasoning',
    answer: 'Answer',
    problem: 'Problem',
    file: 'File: ',
    unnamed: 'unnamed',
    bytes: 'bytes',
  },
  zh: {
    sent: '发送',
    asked: '追问',
    message: '消息',
    reasoning: '推理过程',
    answer: '回答',
    problem: '问题',
    file: '文件：',
    unnamed: '未命名',
    bytes: '字节',
  },
} satisfies Record<Language, unknown>

interface Content {
  text: string
  parts: Part[]
}

const toContent = (parts: Part[]): Content => ({ text: getPartsText(parts), parts })

/** Base64 encodes 3 bytes as 4 characters. Padding and line breaks encode nothing. */
const getDecodedLength = (base64: string): number => Math.floor((base64.replace(/[=\s]/g, '').length * 3) / 4)

function formatFilePart({ filename, mediaType, bytes, url }: FilePart, language: Language): string[] {
  const labels = taskLabels[language]
  const size = bytes === undefined ? undefined : `${getDecodedLength(bytes)} ${labels.bytes}`
  const description = [filename || labels.unnamed, mediaType, size].filter(Boolean).join(', ')
  const line = labels.file + escapeReportText(description)
  return url ? [line, formatCodeBlock(url)] : [line]
}

/** Returns no blocks, and so no label, if `text` is empty and `parts` has no data or file part. */
function formatContent(label: string, { text, parts }: Content, language: Language): string[] {
  const blocks = text ? [formatCodeBlock(text)] : []
  for (const part of parts) {
    if (part.kind === 'data') blocks.push(formatCodeBlock(formatPrintableJson(part.data, 2), 'json'))
    else if (part.kind === 'file') blocks.push(...formatFilePart(part, language))
  }
  return blocks.length > 0 ? [`**${label}**`, ...blocks] : []
}

/** A waiting task's question is listed with its turns, so its answer is the artifacts that it has produced so far. */
function getAnswer({ state, text, parts, artifacts, problem }: TaskSnapshot): Content {
  if (!isWaiting(state)) return { text: text === problem?.en ? '' : text, parts }
  const artifactTexts = artifacts.map((artifact) => getPartsText(removeReasoningParts(artifact.parts)))
  return { text: artifactTexts.filter(Boolean).join('\n\n'), parts: artifacts.flatMap((artifact) => artifact.parts) }
}

export function formatTaskSection(taskHistory: TaskHistory, options: LabelOptions): string[] {
  const { language } = options
  const labels = taskLabels[language]
  const task = getTaskSnapshot(taskHistory)
  const { id, path, statusMessage, problem } = task
  const answer = getAnswer(task)
  const questions = new Set(taskHistory.statuses.filter(({ state }) => isWaiting(state)).map(({ message }) => message))

  function formatMessage(message: Message): string[] {
    const content = toContent(message.parts)
    if (message.role === 'user') return formatContent(labels.sent, content, language)
    if (questions.has(message)) return formatContent(labels.asked, content, language)
    // A Message reply or a status message is often the answer itself, or the cause of a failure.
    const isRepeatedText = answer.text.includes(content.text) || content.text === problem?.en
    const otherParts = message.parts.filter((part) => !answer.parts.includes(part))
    return formatContent(labels.message, { text: isRepeatedText ? '' : content.text, parts: otherParts }, language)
  }

  const messages = new Set(task.messages)
  if (statusMessage && !questions.has(statusMessage)) messages.add(statusMessage)
  const [firstExchange] = taskHistory.exchanges
  const callerName =
    firstExchange?.caller === taskHistory.from
      ? formatCallerName(options, firstExchange)
      : formatPartyName(options, taskHistory.from)
  const partyNames = [callerName, formatPartyName(options, taskHistory.to)]
  const stateSequence = path.map(({ state }) => state).join(' → ')
  return [
    `### ${escapeReportText(partyNames.join(' → '))}`,
    id ? `${stateSequence} (${escapeReportText(id)})` : stateSequence,
    ...[...messages].flatMap(formatMessage),
    ...formatContent(labels.reasoning, { text: task.reasoning ?? '', parts: [] }, language),
    ...formatContent(labels.answer, answer, language),
    ...formatContent(labels.problem, { text: problem?.[language] ?? '', parts: [] }, language),
  ]
}
