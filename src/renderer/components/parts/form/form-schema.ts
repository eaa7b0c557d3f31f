// Converts an agent's JSON Schema to one that can be drawn and validated in bounded time.
import type { RJSFSchema } from '@rjsf/utils'
import * as z from 'zod'
import { isObject, type JsonObject } from '../../../../core/common/json'
import { formatExcerpt, joinFieldPath, readObject } from '../../../../core/common/json-fields'
import { createInvalidProblem, getProblemText } from '../../../../core/common/problem'
import { parseWithSchema } from '../../../../core/common/schema'
import { getProgramSize } from './form-pattern'

const MAX_SCHEMA_COUNT = 500
const MAX_DEPTH = 10
const MAX_ENUM_LENGTH = 1000
/** The RE2 instructions of all patterns together. A short pattern with nested repetition can have 250,000. */
const MAX_PROGRAM_SIZE = 20_000
const DRAWN_FORMATS = new Set(['date', 'date-time', 'email', 'uri'])
/** These add fields, and resolving them can take exponential time. */
const UNSUPPORTED_KEYWORDS = ['allOf', 'patternProperties', 'dependencies', 'dependentSchemas', 'if', 'prefixItems']

const typeName = z.enum(['string', 'number', 'integer', 'boolean', 'object', 'array', 'null'])
const count = z.int().nonnegative()

/** Other keywords are dropped. */
const keywordsSchema = z
  .object({
    type: z.union([typeName, z.array(typeName).min(1)]),
    title: z.string(),
    description: z.string(),
    format: z.string(),
    pattern: z.string(),
    default: z.unknown(),
    const: z.unknown(),
    enum: z.array(z.unknown()).min(1).max(MAX_ENUM_LENGTH),
    required: z.array(z.string()),
    readOnly: z.boolean(),
    uniqueItems: z.boolean(),
    minimum: z.number(),
    maximum: z.number(),
    exclusiveMinimum: z.number(),
    exclusiveMaximum: z.number(),
    multipleOf: z.number().positive(),
    minLength: count,
    maxLength: count,
    minItems: count,
    maxItems: count,
    properties: z.custom<JsonObject>(isObject, 'must be a JSON object'),
    additionalProperties: z.unknown(),
    items: z.unknown(),
    anyOf: z.array(z.unknown()).min(1),
    oneOf: z.array(z.unknown()).min(1),
  })
  .partial()
type Keywords = z.infer<typeof keywordsSchema>

interface Conversion {
  root: unknown
  schemaCount: number
  programSize: number
}

const createSchemaProblem = (path: string, en: string, zh: string): Error =>
  createInvalidProblem(`${formatExcerpt(path)}: ${en}`, `${formatExcerpt(path)}：${zh}`)

function resolveReference(root: unknown, reference: unknown, path: string): JsonObject {
  const [start, ...tokens] = String(reference).split('/')
  let target = start === '#' ? readObject(root) : undefined
  for (const token of tokens) target = readObject(target?.[token.replaceAll('~1', '/').replaceAll('~0', '~')])
  if (target) return target
  const excerpt = formatExcerpt(reference)
  throw createSchemaProblem(path, `$ref ${excerpt} is not in this schema.`, `此 Schema 中没有 $ref ${excerpt}。`)
}

/** Removes a `$ref`, an `allOf` of one schema, or Pydantic's `anyOf` of one schema and null. */
function unwrapSchema(schema: JsonObject, root: unknown, path: string): JsonObject | undefined {
  const { $ref, ...referenceSiblings } = schema
  if ($ref !== undefined) return { ...resolveReference(root, $ref, path), ...referenceSiblings }
  for (const keyword of ['allOf', 'anyOf']) {
    const { [keyword]: members, ...siblings } = schema
    if (!Array.isArray(members) || siblings.properties) continue
    const [member, ...otherMembers] = members.filter((candidate) => readObject(candidate)?.type !== 'null')
    if (isObject(member) && otherMembers.length === 0) return { ...member, ...siblings }
  }
  return undefined
}

function parseKeywords(schema: JsonObject, path: string): Keywords {
  const keyword = UNSUPPORTED_KEYWORDS.find((name) => name in schema)
  if (keyword) throw createSchemaProblem(path, `Baton does not draw ${keyword}.`, `Baton 无法绘制 ${keyword}。`)
  try {
    return parseWithSchema(keywordsSchema, schema)
  } catch (error) {
    const { en, zh } = getProblemText(error)
    throw createSchemaProblem(path, en, zh)
  }
}

/** Returns whether the form can check `pattern`. Any other pattern is left to the agent. */
function reservePattern(pattern: string, conversion: Conversion): boolean {
  const programSize = conversion.programSize < MAX_PROGRAM_SIZE ? getProgramSize(pattern) : undefined
  if (programSize === undefined) return false
  conversion.programSize += programSize
  return conversion.programSize <= MAX_PROGRAM_SIZE
}

function convertSchema(schema: unknown, path: string, depth: number, conversion: Conversion): JsonObject {
  conversion.schemaCount += 1
  if (conversion.schemaCount > MAX_SCHEMA_COUNT)
    throw createInvalidProblem(`It has more than ${MAX_SCHEMA_COUNT} fields.`, `字段超过了 ${MAX_SCHEMA_COUNT} 个。`)
  if (depth > MAX_DEPTH)
    throw createInvalidProblem(
      `It refers to itself, or is nested more than ${MAX_DEPTH} levels deep.`,
      `它引用了自身，或嵌套超过了 ${MAX_DEPTH} 层。`,
    )
  if (!isObject(schema)) throw createSchemaProblem(path, 'A schema must be a JSON object.', 'Schema 必须是 JSON 对象。')
  const unwrappedSchema = unwrapSchema(schema, conversion.root, path)
  if (unwrappedSchema) return convertSchema(unwrappedSchema, path, depth + 1, conversion)

  const keywords = parseKeywords(schema, path)
  const convertChild = (child: unknown, name: string): JsonObject =>
    convertSchema(child, joinFieldPath(path, name), depth + 1, conversion)
  if (!['type', 'properties', 'enum', 'const', 'anyOf', 'oneOf'].some((name) => name in keywords))
    throw createSchemaProblem(path, 'The field has no type.', '该字段没有 type。')

  const result: JsonObject = { ...keywords }
  if (keywords.default === null) delete result.default
  if (!keywords.pattern || !reservePattern(keywords.pattern, conversion)) delete result.pattern
  if (!DRAWN_FORMATS.has(keywords.format ?? '')) delete result.format
  if ([keywords.type].flat().includes('array')) result.items = convertChild(keywords.items, 'items')
  else delete result.items
  if (isObject(keywords.additionalProperties))
    result.additionalProperties = convertChild(keywords.additionalProperties, 'additionalProperties')
  for (const keyword of ['anyOf', 'oneOf'] as const)
    if (keywords[keyword]) result[keyword] = keywords[keyword].map((member) => convertChild(member, keyword))
  if (keywords.properties) {
    const entries = Object.entries(keywords.properties).map(([name, property]) => {
      if (name in Object.prototype)
        throw createSchemaProblem(joinFieldPath(path, name), 'The name is reserved.', '该名称是保留名称。')
      return [name, convertChild(property, name)]
    })
    result.properties = Object.fromEntries(entries)
  }
  return result
}

/** Throws a `Problem` that names the field if `schema` is invalid, too large or not supported. */
export const prepareFormSchema = (schema: unknown): RJSFSchema =>
  convertSchema(schema, 'form', 0, { root: schema, schemaCount: 0, programSize: 0 })
