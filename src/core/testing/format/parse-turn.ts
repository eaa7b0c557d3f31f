import * as z from 'zod'
import type { JsonObject } from '../../common/json'
import { parseWithSchema } from '../../common/schema'
import { parsePartInput } from '../../protocol/message-input'
import { metadataSchema } from '../../protocol/metadata-schema'
import { textPart, type Part } from '../../protocol/model'
import type { FieldContext } from './field-context'
import { compilePattern } from './pattern'
import type { FileReference, TestTarget, TestTurn } from './test-case'
import type { Expectations, TurnFields } from './test-schema'

interface TurnPosition {
  index: number
  targetKind: TestTarget['kind']
}

const ABSOLUTE_PATH = /^(?:[\\/]|[a-z]:)/i

const fileReferenceSchema = z.strictObject({
  path: z.string().min(1),
  filename: z.string().optional(),
  mediaType: z.string().optional(),
  metadata: metadataSchema.optional(),
})

/** The host also resolves symbolic links when it reads the file. */
function parseFileReference(json: JsonObject, context: FieldContext): FileReference {
  const { path, ...fields } = context.parse(() => parseWithSchema(fileReferenceSchema, json))
  const segments = path.split(/[\\/]/)
  if (ABSOLUTE_PATH.test(path) || segments.includes('..'))
    throw context.createProblem(
      `The path "${path}" must be relative to the test file's directory, and must not contain "..".`,
      `路径“${path}”必须是相对于测试文件所在目录的路径，且不能含有“..”。`,
    )
  return { kind: 'path', path: segments.join('/'), ...fields, line: context.line }
}

function parseParts(
  { send, data, files = [], parts = [] }: TurnFields,
  context: FieldContext,
): (Part | FileReference)[] {
  const turnParts: (Part | FileReference)[] = []
  if (send !== undefined) turnParts.push(textPart(send))
  if (data !== undefined) turnParts.push({ kind: 'data', data })
  for (const [index, path] of files.entries()) turnParts.push(parseFileReference({ path }, context.at('files', index)))
  for (const [index, json] of parts.entries()) {
    const partContext = context.at('parts', index)
    turnParts.push(
      'path' in json ? parseFileReference(json, partContext) : partContext.parse(() => parsePartInput(json)),
    )
  }
  if (turnParts.length > 0) return turnParts
  throw context.createProblem(
    'The turn sends nothing. Give "send", "data", "files" or "parts".',
    '这一轮没有要发送的内容。请填写 "send"、"data"、"files" 或 "parts"。',
  )
}

function assertApplicableFields(fields: TurnFields, { index, targetKind }: TurnPosition, context: FieldContext): void {
  const agentFields: (keyof TurnFields)[] = ['requestMetadata', 'stream', 'newTask']
  // A flow's input has no metadata, but an answer to one of its tasks has.
  if (index === 0) agentFields.push('metadata')
  const agentField = agentFields.find((name) => fields[name] !== undefined)
  if (agentField && targetKind === 'flow')
    throw context
      .at(agentField)
      .createProblem(`"${agentField}" cannot be used in this turn of a flow.`, `流程的这一轮不能使用 "${agentField}"。`)
  if (fields.node !== undefined && (targetKind === 'agent' || index === 0))
    throw context
      .at('node')
      .createProblem('"node" is only for a turn that answers a flow.', '"node" 只能用于回答流程的轮次。')
}

function assertValidExpectations({ matches = [], data }: Expectations, context: FieldContext): void {
  for (const [index, pattern] of matches.entries()) context.at('matches', index).parse(() => compilePattern(pattern))
  if (data && Object.keys(data).length === 0)
    throw context
      .at('data')
      .createProblem('"data" needs at least one path and its value.', '"data" 至少需要一个路径及其值。')
}

export function parseTurn(
  fields: TurnFields,
  position: TurnPosition,
  context: FieldContext,
): TestTurn<Part | FileReference> {
  const { metadata, requestMetadata, stream, newTask, node, expect = {} } = fields
  assertApplicableFields(fields, position, context)
  assertValidExpectations(expect, context.at('expect'))
  return {
    line: context.line,
    parts: parseParts(fields, context),
    metadata,
    requestMetadata,
    stream,
    newTask,
    node,
    expect,
    getExpectationLine: (path) => context.at('expect', ...path).line,
  }
}
