// Schemas for the records that are read from a file.
import * as z from 'zod'
import { findEncoding } from './body'
import { roundToDouble } from '../../common/json-number'
import { metadataSchema } from '../../protocol/metadata-schema'
import { severities } from '../../protocol/rules/finding'
import { flowSchema } from './flow-schema'
import { stepStates } from './run-record'
import { isObject } from '../../common/json'
import { failureCauses, trafficProtocols, TRACE_VERSION, traceKinds } from './record'
import type { ChunkRecord, TraceHeader, TraceRecord } from './record'

const localizedTextSchema = z.lazy(() => z.object({ en: z.string(), zh: z.string() }))
const headersSchema = z.lazy(() => z.array(z.tuple([z.string(), z.string()])))
const optionalText = z.string().optional()
const partFields = { mediaType: optionalText, metadata: z.record(z.string(), z.unknown()).optional() }
const partsSchema = z.lazy(() =>
  z.array(
    z.discriminatedUnion('kind', [
      z.object({ kind: z.literal('text'), text: z.string(), ...partFields }),
      z.object({ kind: z.literal('data'), data: z.unknown(), ...partFields }),
      z.object({
        kind: z.literal('file'),
        bytes: optionalText,
        url: optionalText,
        filename: optionalText,
        ...partFields,
      }),
    ]),
  ),
)
/** Within the range of a `Date`. */
const MAX_TIMESTAMP = 8e15
const t = z.preprocess(roundToDouble, z.number().min(0).max(MAX_TIMESTAMP))
const exchangeFields = { t, id: z.string() }
const originalBytesFields = { base64: z.base64().optional(), charset: z.string().refine(findEncoding).optional() }

export const failureSchema = z.lazy(() => z.object({ cause: z.enum(failureCauses), text: localizedTextSchema }))

export const headerSchema: z.ZodType<TraceHeader> = z.lazy(() =>
  z.object({
    format: z.literal('baton-trace'),
    version: z.literal([1, TRACE_VERSION]),
    id: z.string().regex(/^[0-9a-f]{32}$/),
    kind: z.enum(traceKinds),
    title: z.string(),
    t,
  }),
)

/** Nearly every record is a UTF-8 chunk, and this manual validation is several times faster than `recordSchema`. */
export function parseChunkRecord(json: unknown): ChunkRecord | undefined {
  if (!isObject(json) || json.type !== 'chunk' || 'base64' in json) return undefined
  const { t: time, id, text } = json
  const hasValidTime = typeof time === 'number' && time >= 0 && time <= MAX_TIMESTAMP
  return hasValidTime && typeof id === 'string' && typeof text === 'string'
    ? { type: 'chunk', t: time, id, text }
    : undefined
}

export const recordSchema: z.ZodType<TraceRecord> = z.lazy(() =>
  z.discriminatedUnion('type', [
    z.object({
      type: z.literal('request'),
      ...exchangeFields,
      parent: optionalText,
      protocol: z.enum(trafficProtocols),
      from: z.string(),
      callerAddress: optionalText,
      callerPorts: z.array(z.int()).optional(),
      studentName: optionalText,
      to: z.string(),
      step: optionalText,
      method: z.string(),
      url: z.string(),
      headers: headersSchema,
      body: optionalText,
      ...originalBytesFields,
    }),
    z.object({ type: z.literal('response'), ...exchangeFields, status: z.int(), headers: headersSchema }),
    z.object({ type: z.literal('chunk'), ...exchangeFields, text: z.string(), ...originalBytesFields }),
    z.object({
      type: z.literal('end'),
      ...exchangeFields,
      failure: failureSchema.optional(),
      trailers: headersSchema.optional(),
    }),
    z.object({
      type: z.literal('finding'),
      t,
      exchange: optionalText,
      finding: z.object({
        rule: z.string(),
        severity: z.enum(severities),
        text: localizedTextSchema,
        path: optionalText,
      }),
      final: z.boolean().optional(),
    }),
    z.object({ type: z.literal('run'), t, flow: flowSchema, input: partsSchema, from: optionalText }),
    z.object({ type: z.literal('run-edit'), t, flow: flowSchema, hasErrors: z.boolean().optional() }),
    z.object({ type: z.literal('run-queue'), t, from: z.string(), input: partsSchema }),
    z.object({ type: z.literal('run-cancel'), t }),
    z.object({
      type: z.literal('step'),
      t,
      step: z.string(),
      node: z.string(),
      state: z.enum(stepStates),
      input: partsSchema.optional(),
      metadata: metadataSchema.optional(),
      answer: partsSchema.optional(),
      after: z.array(z.string()).optional(),
      edges: z.array(z.string()).optional(),
      branch: z.enum(['yes', 'no']).optional(),
      problem: localizedTextSchema.optional(),
    }),
    z.object({ type: z.literal('run-end'), t, state: z.enum(['completed', 'failed', 'canceled']) }),
  ]),
)
