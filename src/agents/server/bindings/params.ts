// Strict schemas for the parameters of each operation. A codec accepts any input, so these validate it first.
import * as z from 'zod'
import { roundToDouble } from '../../../core/common/json-number'
import { isObject, type JsonObject } from '../../../core/common/json'
import { describeSchemaError, type SchemaError } from '../../../core/common/schema'
import type { Codec } from '../../../core/protocol/codecs/codec'
import {
  currentFormat,
  legacyGrpcFormat,
  legacyRpcFormat,
  toProtoState,
  type JsonFormat,
} from '../../../core/protocol/codecs/json/format'
import { taskStates } from '../../../core/protocol/model'
import type { RemoteOperation } from '../../../core/protocol/operations'
import { normalizeFieldNames } from '../../../core/protocol/proto-json'
import { ProtocolError } from '../errors/protocol-error'

type SchemaByOperation = Partial<Record<RemoteOperation, z.ZodType<JsonObject>>>

/** ProtoJSON accepts an enum's number in place of its name. */
const roleByNumber: Record<string | number, string> = { 1: 'ROLE_USER', 2: 'ROLE_AGENT' }

/** Removes null fields, which Java and Python clients send, and converts snake_case names, which ProtoJSON allows. */
function normalizeFields(value: unknown): unknown {
  // `z.object` would accept a raw number as an object without known fields.
  if (!isObject(value)) return roundToDouble(value)
  if (!Object.keys(value).some((key) => value[key] === null || key.includes('_'))) return value
  const presentFields = Object.entries(value).filter(([key, field]) => field !== null || key === 'data')
  return normalizeFieldNames(Object.fromEntries(presentFields))
}

const createObjectSchema = (shape: z.ZodRawShape): z.ZodType<JsonObject> =>
  z.preprocess(normalizeFields, z.object(shape))
/** The length is checked first, because reporting an invalid item costs far more than sending it. */
const createListSchema = (item: z.ZodType): z.ZodType<unknown[]> => z.array(z.unknown()).max(10_000).pipe(z.array(item))
const createOneOfSchema = (shape: z.ZodRawShape, names: string[]): z.ZodType =>
  createObjectSchema(shape).refine(
    (value) => names.filter((name) => value[name] !== undefined).length === 1,
    `must have exactly one of ${names.join(', ')}`,
  )

function buildParamsSchemas(): Map<JsonFormat, SchemaByOperation> {
  const id = z.string().min(1)
  const text = z.string().optional()
  const stringList = createListSchema(z.string()).optional()
  const metadata = z.custom(isObject, 'must be an object').optional()
  const bytes = z.string().regex(/^[\w+/\s-]*(={1,2}\s*)?$/, 'must be base64')
  // A query string and ProtoJSON may both encode numbers as strings.
  const createIntegerSchema = (min: number, max = 2 ** 31): z.ZodType =>
    z.coerce.number().int().min(min).max(max).optional()
  const historyLength = createIntegerSchema(0)
  const header = z.string().regex(/^[ -~]*$/, 'must be printable ASCII, because it is sent in an HTTP header')
  const webhook = {
    id: text,
    url: z.url({ protocol: /^https?$/, error: 'must be an http or https URL' }),
    token: header.optional(),
  }
  const createMessageSchema = (role: z.ZodType, part: z.ZodType, partsField = 'parts'): z.ZodType =>
    createObjectSchema({
      messageId: id,
      role,
      [partsField]: createListSchema(part).refine((parts) => parts.length > 0, 'must have at least one part'),
      taskId: text,
      contextId: text,
      referenceTaskIds: stringList,
      extensions: stringList,
      metadata,
    })

  const contents = { text, raw: bytes.optional(), url: text, data: z.unknown().optional() }
  const part = createOneOfSchema({ ...contents, filename: text, mediaType: text, metadata }, Object.keys(contents))
  const push = {
    ...webhook,
    authentication: createObjectSchema({ scheme: header, credentials: header.optional() }).optional(),
  }
  const role = z
    .literal(['ROLE_USER', 'ROLE_AGENT', 1, 2], 'must be ROLE_USER or ROLE_AGENT')
    .transform((value) => roleByNumber[value] ?? value)
  const send = createObjectSchema({
    message: createMessageSchema(role, part),
    configuration: createObjectSchema({
      acceptedOutputModes: stringList,
      historyLength,
      returnImmediately: z.boolean().optional(),
      taskPushNotificationConfig: createObjectSchema(push).optional(),
    }).optional(),
    metadata,
  })

  const file = createOneOfSchema({ bytes: bytes.optional(), uri: text, name: text, mimeType: text }, ['bytes', 'uri'])
  const legacyPart = z.preprocess(
    normalizeFields,
    z.discriminatedUnion('kind', [
      z.object({ kind: z.literal('text'), text: z.string(), metadata }),
      z.object({ kind: z.literal('data'), data: metadata.unwrap(), metadata }),
      z.object({ kind: z.literal('file'), file, metadata }),
    ]),
  )
  const legacyPush = createObjectSchema({
    ...webhook,
    authentication: createObjectSchema({
      schemes: createListSchema(header),
      credentials: header.optional(),
    }).optional(),
  })
  const legacyConfiguration = { acceptedOutputModes: stringList, historyLength, blocking: z.boolean().optional() }
  const legacySend = createObjectSchema({
    message: createMessageSchema(z.enum(['user', 'agent']), legacyPart),
    configuration: createObjectSchema({
      ...legacyConfiguration,
      pushNotificationConfig: legacyPush.optional(),
    }).optional(),
    metadata,
  })

  // Protobuf has already checked the types of these fields.
  const grpcFile = createOneOfSchema({ fileWithBytes: text, fileWithUri: text, name: text, mimeType: text }, [
    'fileWithBytes',
    'fileWithUri',
  ])
  const grpcContents = { text, file: grpcFile.optional(), data: metadata }
  const legacyGrpcSend = createObjectSchema({
    message: createMessageSchema(
      role,
      createOneOfSchema({ ...grpcContents, metadata }, Object.keys(grpcContents)),
      'content',
    ),
    configuration: createObjectSchema({ ...legacyConfiguration, pushNotification: legacyPush.optional() }).optional(),
    metadata,
  })

  const task = createObjectSchema({ id })
  const taskWithHistory = createObjectSchema({ id, historyLength })
  const currentSchemas: SchemaByOperation = {
    send,
    stream: send,
    get: taskWithHistory,
    cancel: task,
    subscribe: task,
    list: createObjectSchema({
      contextId: text,
      status: z.enum(taskStates.map(toProtoState)).optional(),
      pageSize: createIntegerSchema(1, 100),
      pageToken: text,
      historyLength,
      statusTimestampAfter: z.iso.datetime({ offset: true }).optional(),
      includeArtifacts: z.union([z.boolean(), z.stringbool()]).optional(),
    }),
    'push-set': createObjectSchema({ ...push, taskId: id }),
    'push-get': createObjectSchema({ taskId: id, id }),
    'push-list': createObjectSchema({ taskId: id }),
    'push-delete': createObjectSchema({ taskId: id, id }),
    'extended-card': createObjectSchema({}),
  }
  const legacySchemas: SchemaByOperation = {
    send: legacySend,
    stream: legacySend,
    get: taskWithHistory,
    cancel: task,
    subscribe: task,
    'push-set': createObjectSchema({ taskId: id, pushNotificationConfig: legacyPush }),
    'push-get': createObjectSchema({ id, pushNotificationConfigId: text }),
    'push-list': task,
    'push-delete': createObjectSchema({ id, pushNotificationConfigId: id }),
    'extended-card': createObjectSchema({}),
  }
  return new Map([
    [currentFormat, currentSchemas],
    [legacyRpcFormat, legacySchemas],
    [legacyGrpcFormat, { ...legacySchemas, send: legacyGrpcSend, stream: legacyGrpcSend }],
  ])
}

// Built on first use, to keep it out of start-up.
let cachedSchemas: ReturnType<typeof buildParamsSchemas> | undefined

/** Returns undefined if the server does not support `operation` in the format of `codec`. */
export function getParamsSchema(codec: Codec, operation: RemoteOperation): z.ZodType<JsonObject> | undefined {
  cachedSchemas ??= buildParamsSchemas()
  return cachedSchemas.get(codec.format)?.[operation]
}

const compiledSchemas = new Map<z.ZodType, z.ZodType>()

/** Returns only the fields that `schema` defines, so an extra field such as `apiKey` never reaches the agent. */
export function parseParams<T>(schema: z.ZodType<T>, params: unknown): T {
  if (!compiledSchemas.has(schema)) compiledSchemas.set(schema, z.compile(schema))
  const result = (compiledSchemas.get(schema) as z.ZodType<T>).safeParse(params ?? {})
  if (result.success) return result.data
  const { text } = describeSchemaError(z.object({ params: schema }), { params: params ?? {} }) as SchemaError
  throw new ProtocolError('INVALID_PARAMS', text.en)
}
