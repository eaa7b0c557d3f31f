import { isObject } from '../../common/json'
import { createInvalidProblem } from '../../common/problem'
import { parseWithSchema } from '../../common/schema'
import { parseFlow } from '../../flow/flow-file'
import { createFieldContext, type FieldContext } from './field-context'
import { parseTurn } from './parse-turn'
import type { ParsedTestCase, TestTarget } from './test-case'
import { jsonFields, TEST_FILE_VERSION, testFileSchema, type TestFields, type TestFileFields } from './test-schema'
import { createLineProblem } from './line-problem'
import { parseYamlDocument, type YamlDocument } from './yaml-document'

const DEFAULT_TIMEOUT_SECONDS = 120
const targetFields = ['agent', 'flow', 'inlineFlow'] as const

type TargetFields = Pick<TestFields, (typeof targetFields)[number]>

/** An unknown field is reported first, because a misspelt field also makes the correct one missing. */
function parseFields({ value, getLine }: YamlDocument, fileName: string): TestFileFields {
  if (!isObject(value))
    throw createLineProblem(fileName, getLine([]), {
      en: 'This is not a test file: it needs the fields "version" and "tests".',
      zh: '这不是测试文件：缺少 "version" 和 "tests" 字段。',
    })
  if (typeof value.version === 'string' && Number(value.version) > TEST_FILE_VERSION)
    throw createLineProblem(fileName, getLine(['version']), {
      en: `This test file has format version ${value.version}, from a newer Baton. Update Baton to run it.`,
      zh: `这个测试文件的格式版本是 ${value.version}，来自更新的 Baton。请升级 Baton 后再运行。`,
    })
  const result = testFileSchema.safeParse(value)
  if (result.success) return result.data
  const unknownFieldIssue = result.error.issues.find((issue) => issue.code === 'unrecognized_keys')
  if (unknownFieldIssue) {
    const [name = ''] = unknownFieldIssue.keys
    throw createLineProblem(fileName, getLine([...unknownFieldIssue.path, name]), {
      en: `The field "${name}" is unknown here. Check its spelling and its indentation.`,
      zh: `这里不能使用字段“${name}”。请检查拼写和缩进。`,
    })
  }
  return parseWithSchema(
    testFileSchema,
    value,
    ({ path, text }) => createLineProblem(fileName, getLine(path), text).text,
  )
}

function parseTarget(
  fields: TargetFields,
  context: FieldContext,
): Pick<ParsedTestCase, 'target' | 'targetLine'> | undefined {
  const [field, secondField] = targetFields.filter((name) => fields[name] !== undefined)
  if (!field) return undefined
  if (secondField)
    throw context
      .at(secondField)
      .createProblem(`Give "${field}" or "${secondField}", not both.`, `"${field}" 和 "${secondField}" 只能选一个。`)
  const { agent, flow, inlineFlow } = fields
  const fieldContext = context.at(field)
  const target: TestTarget = agent
    ? { kind: 'agent', agent }
    : { kind: 'flow', flow: flow ?? fieldContext.parse(() => parseFlow(JSON.stringify(inlineFlow))) }
  return { target, targetLine: fieldContext.line }
}

/** Reads no other file and contacts nobody. Throws an `invalid` Problem that names `fileName` and the line. */
export function parseTestFile(text: string, fileName: string): ParsedTestCase[] {
  if (!text.trim()) throw createInvalidProblem(`${fileName} is empty.`, `${fileName} 是空文件。`)
  const document = parseYamlDocument(text, fileName, jsonFields)
  const fileFields = parseFields(document, fileName)
  const fileContext = createFieldContext(document, fileName, [])
  const fileTarget = parseTarget(fileFields, fileContext)
  const names = new Set<string>()

  return fileFields.tests.map((fields, testIndex) => {
    const { name } = fields
    const context = fileContext.at('tests', testIndex)
    if (names.has(name)) throw context.createProblem(`Two tests are named "${name}".`, `有两个测试都叫“${name}”。`)
    names.add(name)
    const { target, targetLine } = parseTarget(fields, context) ??
      fileTarget ?? { target: { kind: 'agent' }, targetLine: context.line }
    const turns = fields.turns.map((turn, index) =>
      parseTurn(turn, { index, targetKind: target.kind }, context.at('turns', index)),
    )
    if (turns.every(({ expect }) => Object.keys(expect).length === 0))
      throw context.createProblem(
        `The test "${name}" has no expectation. Add "expect" to a turn, such as expect: { state: completed }.`,
        `测试“${name}”没有任何预期。请为某一轮添加 "expect"，例如 expect: { state: completed }。`,
      )
    return {
      file: fileName,
      line: context.line,
      name,
      target,
      targetLine,
      language: fields.language ?? fileFields.language,
      timeoutSeconds: fields.timeoutSeconds ?? fileFields.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS,
      turns,
    }
  })
}
