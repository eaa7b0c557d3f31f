// Validates the metadata, parts and requests that a user writes as JSON. Unlike the wire decoder, it rejects any mistake.
import * as z from 'zod'
import { isObject, type JsonObject } from '../common/json'
import { createInvalidProblem, getProblemText } from '../common/problem'
import { parseWithSchema } from '../common/schema'
import { metadataSchema } from './metadata-schema'
import type { Part } from './model'

const optionalText = z.string().optional()
const optionalBase64 = z.base64().optional()
const commonFields = { mediaType: optionalText, metadata: metadataSchema.optional() }

const textPartSchema = z.strictObject({ kind: z.literal('text').default('text'), text: z.string(), ...commonFields })
const dataPartSchema = z.strictObject({ kind: z.literal('data').default('data'), data: z.unknown(), ...commonFields })
const fileFields = { kind: z.literal('file').default('file'), ...commonFields }

/** `raw` is the name in 1.0, and `bytes` the name in Baton's JSON output. */
const filePartSchema = z
  .strictObject({
    ...fileFields,
    raw: optionalBase64,
    bytes: optionalBase64,
    url: optionalText,
    filename: optionalText,
  })
  .transform(({ raw, bytes, ...fields }) => ({ ...fields, bytes: raw ?? bytes }))

const legacyFilePartSchema = z
  .strictObject({
    ...fileFields,
    file: z.strictObject({ bytes: optionalBase64, uri: optionalText, name: optionalText, mimeType: optionalText }),
  })
  .transform(({ file, mediaType, ...fields }) => ({
    ...fields,
    bytes: file.bytes,
    url: file.uri,
    filename: file.name,
    mediaType: file.mimeType ?? mediaType,
  }))

function selectPartSchema(json: JsonObject): z.ZodType<Part> {
  if ('text' in json) return textPartSchema
  if ('data' in json) return dataPartSchema
  return 'file' in json ? legacyFilePartSchema : filePartSchema
}

const createPartContentProblem = (): Error =>
  createInvalidProblem(
    'A part is a JSON object with exactly one of "text", "data", "raw" and "url".',
    'Part 应为 JSON 对象，且恰好包含 "text"、"data"、"raw" 和 "url" 中的一个。',
  )

/** Accepts a part as 1.0 or 0.3 writes it. Throws an `invalid` Problem that names the field. */
export function parsePartInput(json: unknown): Part {
  if (!isObject(json)) throw createPartContentProblem()
  const part = parseWithSchema(selectPartSchema(json), json)
  if (part.kind === 'file' && (part.bytes === undefined) === (part.url === undefined)) throw createPartContentProblem()
  return part
}

const pushConfigSchema = z.strictObject({
  id: optionalText,
  url: z.string(),
  token: optionalText,
  authentication: z.strictObject({ scheme: z.string(), credentials: optionalText }).optional(),
})

const sendRequestSchema = z.strictObject({
  tenant: optionalText,
  message: z.strictObject({
    messageId: z.string().min(1).optional(),
    role: z.enum(['ROLE_USER', 'user']).optional(),
    parts: z.array(z.unknown()).min(1),
    taskId: optionalText,
    contextId: optionalText,
    referenceTaskIds: z.array(z.string()).optional(),
    extensions: z.array(z.string()).optional(),
    metadata: metadataSchema.optional(),
  }),
  configuration: z
    .strictObject({
      acceptedOutputModes: z.array(z.string()).optional(),
      historyLength: z.int().nonnegative().optional(),
      returnImmediately: z.boolean().optional(),
      taskPushNotificationConfig: pushConfigSchema.optional(),
    })
    .optional(),
  metadata: metadataSchema.optional(),
})

type SendRequestJson = z.output<typeof sendRequestSchema>

export interface SendRequestInput extends Omit<SendRequestJson, 'message'> {
  message: Omit<SendRequestJson['message'], 'role' | 'parts'> & { parts: Part[] }
}

function parseMessagePart(json: unknown, index: number): Part {
  try {
    return parsePartInput(json)
  } catch (error) {
    const { en, zh } = getProblemText(error)
    throw createInvalidProblem(`message.parts[${index}]: ${en}`, `message.parts[${index}]：${zh}`)
  }
}

/** Accepts the `SendMessageRequest` of 1.0. Throws an `invalid` Problem that names the field. */
export function parseSendRequestInput(json: unknown): SendRequestInput {
  const { message, ...requestFields } = parseWithSchema(sendRequestSchema, json)
  const { role: _role, parts, ...messageFields } = message
  return { ...requestFields, message: { ...messageFields, parts: parts.map(parseMessagePart) } }
}
