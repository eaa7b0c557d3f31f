// The fields of a test file: docs/testing.md.
import * as z from 'zod'
import { isObject } from '../../common/json'
import { roundToDouble } from '../../common/json-number'
import { metadataSchema } from '../../protocol/metadata-schema'

export const TEST_FILE_VERSION = 1
const MAX_PATTERN_LENGTH = 1000

/** The fields whose value is JSON. In every other field, a scalar is the text that was typed. */
export const jsonFields: ReadonlySet<string> = new Set([
  'timeoutSeconds',
  'inlineFlow',
  'data',
  'metadata',
  'requestMetadata',
  'stream',
  'newTask',
  'firstEventMs',
])

export const expectedStates = [
  'completed',
  'input-required',
  'auth-required',
  'failed',
  'rejected',
  'canceled',
] as const

const textSchema = z.string().min(1)
const nameSchema = z.string().trim().min(1)
const jsonObjectSchema = metadataSchema

/** Accepts one item in place of a list. */
const createListSchema = <Item>(itemSchema: z.ZodType<Item>): z.ZodType<Item[]> =>
  z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(itemSchema).min(1))

const artifactSchema = z.preprocess(
  (value) => (isObject(value) ? value : { name: value }),
  z.strictObject({
    name: textSchema.optional(),
    filename: textSchema.optional(),
    mediaType: textSchema.optional(),
    contains: textSchema.optional(),
  }),
)
export type ArtifactExpectation = z.output<typeof artifactSchema>

const expectationsSchema = z.strictObject({
  state: z.enum(expectedStates).optional(),
  contains: createListSchema(textSchema).optional(),
  notContains: createListSchema(textSchema).optional(),
  equals: z.string().optional(),
  matches: createListSchema(textSchema.max(MAX_PATTERN_LENGTH)).optional(),
  /** The expected value at each path. */
  data: jsonObjectSchema.optional(),
  artifact: createListSchema(artifactSchema).optional(),
  maxSeverity: z.enum(['none', 'info', 'warning']).optional(),
  firstEventMs: z.preprocess(roundToDouble, z.number().positive()).optional(),
})
export type Expectations = z.output<typeof expectationsSchema>

const turnSchema = z.strictObject({
  send: textSchema.optional(),
  data: z.unknown().optional(),
  files: createListSchema(textSchema).optional(),
  parts: z.array(jsonObjectSchema).optional(),
  metadata: metadataSchema.optional(),
  requestMetadata: metadataSchema.optional(),
  stream: z.boolean().optional(),
  newTask: z.boolean().optional(),
  node: textSchema.optional(),
  expect: z.preprocess((value) => (value === '' ? {} : value), expectationsSchema).optional(),
})
export type TurnFields = z.output<typeof turnSchema>

/** A test takes these from the file unless it sets them. */
const inheritedFields = {
  agent: nameSchema.optional(),
  flow: nameSchema.optional(),
  inlineFlow: jsonObjectSchema.optional(),
  language: z
    .string()
    .regex(/^[ -~]+$/)
    .optional(),
  timeoutSeconds: z.preprocess(roundToDouble, z.number().positive().max(86_400)).optional(),
}

const testSchema = z.strictObject({ name: nameSchema, ...inheritedFields, turns: z.array(turnSchema).min(1) })
export type TestFields = z.output<typeof testSchema>

export const testFileSchema = z.strictObject({
  version: z.preprocess((text) => (typeof text === 'string' ? Number(text) : text), z.literal(TEST_FILE_VERSION)),
  ...inheritedFields,
  tests: z.array(testSchema).min(1),
})
export type TestFileFields = z.output<typeof testFileSchema>
