// Converts a HAR file, from a browser or from Baton, to trace records.
import * as z from 'zod'
import { roundToDouble } from '../../common/json-number'
import { decodeBase64 } from '../../common/bytes'
import { decodeRequestBody, decodeText, getCharset, UTF8 } from '../format/body'
import { decodeCall } from '../../protocol/codecs/decode-call'
import { Problem } from '../../common/problem'
import { parseWithSchema } from '../../common/schema'
import { toLocalizedText } from '../../common/localized-text'
import { parsePayload } from '../format/framing'
import { maskCredentials } from '../masking/export-mask'
import { createTraceHeader, parties, trafficProtocols, type TraceData, type TraceRecord } from '../format/record'
import { failureSchema } from '../format/record-schema'
import { createExchangeRecorder, type RequestFields } from '../recording/exchange-recorder'

const headersSchema = z
  .array(z.object({ name: z.string(), value: z.string() }))
  .default([])
  // HTTP/2's pseudo-headers repeat the request line.
  .transform((list) =>
    list.filter(({ name }) => !name.startsWith(':')).map(({ name, value }): [string, string] => [name, value]),
  )
const timeSchema = z.preprocess(roundToDouble, z.number().max(1e12)).catch(0)
const durationSchema = timeSchema.transform((value) => Math.max(0, value))

/** HAR holds a body as decoded text, or as the base64 encoding of its bytes. */
function decodeHarBody(
  text: string | null | undefined,
  encoding: string | null | undefined,
  context: z.RefinementCtx,
): string | Uint8Array {
  try {
    return encoding?.toLowerCase() === 'base64' ? decodeBase64(text ?? '') : (text ?? '')
  } catch {
    context.addIssue({ code: 'invalid_format', format: 'base64', path: ['text'], input: text ?? '' })
    return z.NEVER
  }
}

const entrySchema = z.object({
  startedDateTime: z.string().transform(Date.parse).pipe(z.number('must be a date').min(0)),
  time: durationSchema,
  timings: z.object({ receive: durationSchema }).catch({ receive: 0 }),
  request: z.object({
    method: z.string(),
    url: z.string(),
    headers: headersSchema,
    postData: z
      .object({ text: z.string().optional(), _encoding: z.string().optional() })
      .transform(({ text, _encoding }, context) => decodeHarBody(text, _encoding, context))
      .nullish(),
  }),
  response: z.object({
    status: z.int(),
    headers: headersSchema,
    content: z
      .object({ text: z.string().nullish(), encoding: z.string().nullish() })
      .transform(({ text, encoding }, context) => decodeHarBody(text, encoding, context))
      .nullish(),
    _error: z.string().nullish(),
    _trailers: headersSchema,
  }),
  // Chrome's sanitised export leaves out `data`.
  _eventSourceMessages: z
    .array(
      z.object({
        time: timeSchema,
        eventName: z.string().optional(),
        eventId: z.string().optional(),
        data: z.string().optional(),
      }),
    )
    .nullish(),
  _baton: z
    .object({
      id: z.string(),
      parent: z.string().optional(),
      protocol: z.enum(trafficProtocols),
      from: z.string(),
      callerAddress: z.string().optional(),
      callerPorts: z.array(z.int()).optional(),
      studentName: z.string().optional(),
      to: z.string(),
      failure: failureSchema.optional(),
    })
    .optional(),
})
type HarEntry = z.output<typeof entrySchema>

const harSchema = z.object({ log: z.object({ entries: z.array(entrySchema) }) })

function getResponseBody({ response: { content }, _eventSourceMessages: events }: HarEntry): string | Uint8Array {
  if (content?.length) return content
  // Chrome keeps no body for a stream that was still open.
  const frames = (events ?? []).map(({ eventName, eventId, data }) => {
    if (data === undefined) return ''
    const name = eventName && eventName !== 'message' ? `event: ${eventName}\n` : ''
    return `${name}${eventId ? `id: ${eventId}\n` : ''}${data.replace(/^/gm, 'data: ')}\n\n`
  })
  return frames.join('')
}

function isCardExchange(url: string, { content, headers }: HarEntry['response']): boolean {
  if (url.includes('/.well-known/agent')) return true
  const text = content instanceof Uint8Array ? decodeText(content, getCharset(headers)) : content
  return /^\s*\{.*"skills"/s.test(text ?? '')
}

/** Returns undefined for a request that is not A2A, such as a script, an image or a CORS preflight. */
function toRequestFields({ request, response, _baton }: HarEntry): RequestFields | undefined {
  const { method, url, headers, postData } = request
  const body = postData instanceof Uint8Array ? decodeRequestBody(postData, headers) : { body: postData || undefined }
  const http = { method: method.trim().toUpperCase(), url: url.trim(), headers, ...body }
  if (_baton)
    return {
      id: _baton.id,
      parent: _baton.parent,
      protocol: _baton.protocol,
      from: _baton.from,
      callerAddress: _baton.callerAddress,
      callerPorts: _baton.callerPorts,
      studentName: _baton.studentName,
      to: _baton.to,
      ...http,
    }
  const fields = { protocol: 'a2a', from: parties.client, to: URL.parse(url)?.host ?? url, ...http } as const
  const { operation } = decodeCall(http, () => {})
  // `decodeCall` can classify any GET as a card request, so the URL or the response must confirm it.
  const isA2a = operation === 'card' && http.method === 'GET' ? isCardExchange(url, response) : operation !== 'unknown'
  return isA2a && http.method !== 'OPTIONS' ? fields : undefined
}

function toTraceRecords(entry: HarEntry): TraceRecord[] {
  const request = toRequestFields(entry)
  if (!request) return []
  const { startedDateTime: start, time, response, _eventSourceMessages: events } = entry
  const records: TraceRecord[] = []
  const recorder = createExchangeRecorder((record) => records.push(record), request)
  const body = getResponseBody(entry)
  // A string has already been decoded from the charset that the headers declare.
  const charset = typeof body === 'string' ? UTF8 : getCharset(response.headers)
  if (response.status > 0) recorder.response(response.status, response.headers, charset)
  recorder.data(body)
  const error = response._error ?? (response.status > 0 ? undefined : 'No response')
  recorder.end(
    entry._baton?.failure ??
      (error ? { cause: /abort/i.test(error) ? 'aborted' : 'other', text: toLocalizedText(error) } : undefined),
    response._trailers.length > 0 ? response._trailers : undefined,
  )

  let t = start
  let eventIndex = 0
  return records.map((record) => {
    if (record.type === 'response') t = Math.max(t, start + time - entry.timings.receive)
    else if (record.type === 'chunk' && events?.length) {
      // `events` has no entry for a heartbeat, so a heartbeat keeps the previous record's time.
      if (parsePayload(record.text, true)) {
        const eventTime = (events[eventIndex]?.time ?? 0) * 1000
        eventIndex++
        t = Math.max(t, Math.min(start + time, eventTime))
      }
    } else if (record.type !== 'request') t = start + time
    return { ...record, t }
  })
}

/** Applied after masking, which follows a credential into later exchanges only if `parties.client` sent it. */
function attributeToOutsideCaller(records: TraceRecord[], entries: HarEntry[]): TraceRecord[] {
  const batonExchangeIds = new Set(entries.map(({ _baton }) => _baton?.id))
  return records.map((record) =>
    record.type === 'request' && !batonExchangeIds.has(record.id) ? { ...record, from: parties.outside } : record,
  )
}

export function readHar(json: unknown, title: string): TraceData {
  const { log } = parseWithSchema(harSchema, json, ({ text }) => ({
    en: `The HAR file is damaged: ${text.en}`,
    zh: `HAR 文件已损坏：${text.zh}`,
  }))
  const records = log.entries.flatMap(toTraceRecords).sort((a, b) => a.t - b.t)
  const [first] = records
  if (!first)
    throw new Problem(
      { en: 'This HAR file contains no A2A requests.', zh: '这个 HAR 文件中没有 A2A 请求。' },
      'invalid',
    )
  return {
    header: { ...createTraceHeader('import', title), t: first.t },
    records: attributeToOutsideCaller(maskCredentials(records), log.entries),
  }
}
