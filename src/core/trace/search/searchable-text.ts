// The definition of a record's searchable text. The log's search and the history index both use it.
import { decodeBase64, toStandardBase64 } from '../../common/bytes'
import { isObject, tryParseJson } from '../../common/json'
import type { HeaderList } from '../../protocol/http'
import { getPartsText, type AgentEvent, type FilePart, type Part } from '../../protocol/model'
import { getCharset } from '../format/body'
import type { TraceRecord } from '../format/record'
import type { Trace } from '../trace'
import { decodeJsonEscapes } from './search-query'

/** A phrase can span consecutive passages that have the same `stream`, and no others. */
export interface Passage {
  text: string
  stream?: string
}

const MIN_BASE64_LENGTH = 1024
const BASE64_STRING = /"[\w+/=-]+"/g
const JSON_START = /^(?:data: ?)?\s{0,8}[[{]/m

/** Decodes the escapes of a JSON body, and omits its long base64 strings. Any other body is returned unchanged. */
function getBodyText(body = ''): string {
  if (!JSON_START.test(body)) return body
  const text = decodeJsonEscapes(body)
  if (text.length < MIN_BASE64_LENGTH) return text
  return text.replaceAll(BASE64_STRING, (string) => (string.length < MIN_BASE64_LENGTH ? string : '""'))
}

const formatHeaders = (headers: HeaderList): string => headers.map((header) => header.join(': ')).join('\n')

function getRecordTexts(record: TraceRecord): (string | undefined)[] {
  switch (record.type) {
    case 'chunk':
      return [getBodyText(record.text)]
    case 'request':
      return [record.from, record.to, record.url, formatHeaders(record.headers), getBodyText(record.body)]
    case 'response':
      return [String(record.status), formatHeaders(record.headers)]
    case 'end':
      return [record.failure?.text.en, record.failure?.text.zh, record.trailers && formatHeaders(record.trailers)]
    case 'finding':
      return [record.finding.rule, record.finding.text.en, record.finding.text.zh]
    case 'run':
      return [getBodyText(JSON.stringify([record.flow, record.input]))]
    case 'run-edit':
      return [getBodyText(JSON.stringify(record.flow))]
    case 'step':
      return [getBodyText(JSON.stringify(record.answer ?? record.input)), record.problem?.en, record.problem?.zh]
    default:
      return []
  }
}

/** The text of a record as it was transmitted, and the names that the log displays for it. */
export function getWirePassages(trace: Trace, seq: number): Passage[] {
  const record = trace.records[seq] as TraceRecord
  const exchange = trace.getExchangeAt(seq)
  const texts = getRecordTexts(record)
  if (record.type === 'request') texts.push(exchange?.label)
  // The log displays the 0.3 names of kinds and states for every protocol version.
  const summary = exchange?.call && trace.getSummaryAt(seq)
  if (summary) texts.push(summary.kind, summary.state)
  return texts.filter((text) => text !== undefined).map((text) => ({ text }))
}

/** Returns the content of an inline file, or undefined if it is not text in its declared charset or in UTF-8. */
function getFileText({ bytes, mediaType = '' }: FilePart): string | undefined {
  if (!bytes || /^(?:audio|video|image)\/(?!svg)/i.test(mediaType)) return undefined
  const charset = getCharset([['content-type', mediaType]])
  try {
    return new TextDecoder(charset, { fatal: true }).decode(decodeBase64(toStandardBase64(bytes)))
  } catch {
    return undefined
  }
}

function getPartsPassages(parts: readonly Part[] = [], ...streams: (string | undefined)[]): Passage[] {
  const text = getPartsText(parts)
  const fileTexts = parts.flatMap((part) => (part.kind === 'file' && getFileText(part)) || [])
  const textPassages = text ? streams.map((stream) => ({ text, stream })) : []
  return [...textPassages, ...fileTexts.map((fileText) => ({ text: fileText }))]
}

function getEventPassages(event: AgentEvent, owner: string): Passage[] {
  // An agent may interleave its artifacts, or send each chunk of one answer as a new artifact.
  const getArtifactPassages = ({ artifactId, parts }: { artifactId: string; parts: Part[] }): Passage[] =>
    getPartsPassages(parts, `${owner} artifacts`, `${owner} artifact ${artifactId}`)
  switch (event.kind) {
    case 'artifact-update':
      return getArtifactPassages(event.artifact)
    case 'status-update':
      return getPartsPassages(event.status.message?.parts, `${owner} messages`)
    case 'message':
      return getPartsPassages(event.message.parts, `${owner} messages`)
    case 'task':
      return [
        ...event.task.artifacts.flatMap(getArtifactPassages),
        ...getPartsPassages(event.task.status.message?.parts, `${owner} messages`),
        ...event.task.history.flatMap(({ parts }) => getPartsPassages(parts, undefined)),
      ]
    default:
      return []
  }
}

/** The tokens in one chunk of an OpenAI-style reply: its content, and its reasoning. */
function getModelPassages(data: string | undefined, owner: string): Passage[] {
  const json = tryParseJson(data)
  const choice: unknown = isObject(json) && Array.isArray(json.choices) ? json.choices[0] : undefined
  const delta = isObject(choice) && isObject(choice.delta) ? choice.delta : {}
  return Object.entries(delta).flatMap(([field, text]) =>
    typeof text === 'string' && field !== 'role' ? { text, stream: `${owner} ${field}` } : [],
  )
}

/** The text that a record adds to an answer, and the text of its files. It decodes the record, so it is the slower half. */
export function getContentPassages(trace: Trace, seq: number): Passage[] {
  const record = trace.records[seq]
  if (record?.type === 'run') return getPartsPassages(record.input, undefined)
  const exchange = trace.getExchangeAt(seq)
  if (!exchange || (record?.type !== 'request' && record?.type !== 'chunk')) return []
  const event = trace.getEventAt(seq)
  if (event) return getEventPassages(event, exchange.task ? `task ${exchange.task.key}` : exchange.id)
  if (record.type === 'request') return getPartsPassages(exchange.call?.message?.parts, undefined)
  return exchange.request.protocol === 'model' ? getModelPassages(trace.getPayloadAt(seq)?.data, exchange.id) : []
}
