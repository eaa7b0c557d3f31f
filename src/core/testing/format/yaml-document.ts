// Reads YAML into JSON values, and keeps the line of each. A scalar is the text that was typed, except in a JSON field.
import { isAlias, isMap, isScalar, isSeq, LineCounter, parseDocument, type ParsedNode, type Scalar } from 'yaml'
import type { YAMLError, YAMLMap } from 'yaml'
import type { JsonObject } from '../../common/json'
import { limits } from '../../common/limits'
import type { LocalizedText } from '../../common/localized-text'
import { createLineProblem } from './line-problem'

export type FieldPath = readonly PropertyKey[]

export interface YamlDocument {
  value: unknown
  /** Returns the line of the field at `path` or, if it is absent, of its nearest ancestor. */
  getLine(path: FieldPath): number
}

const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/
const QUOTE_ADVICE: LocalizedText = { en: 'If this is text, put it in quotes.', zh: '如果这是文本，请加上引号。' }

/** `no` and `007` stay strings, and a number keeps its digits. */
function parsePlainScalar(text: string): unknown {
  if (/^(?:true|false)$/i.test(text)) return text.toLowerCase() === 'true'
  if (/^(?:null|~|)$/i.test(text)) return null
  if (!JSON_NUMBER.test(text)) return text
  return String(Number(text)) === text ? Number(text) : JSON.rawJSON(text)
}

function describeSyntaxError({ code, message }: YAMLError): LocalizedText {
  if (code === 'TAB_AS_INDENT')
    return { en: 'YAML does not allow a tab as indentation. Use spaces.', zh: 'YAML 不允许用制表符缩进。请改用空格。' }
  if (code === 'MULTIPLE_DOCS')
    return {
      en: 'A second YAML document starts here. A test file has only one.',
      zh: '这里开始了第二个 YAML 文档，而测试文件只能有一个。',
    }
  return {
    en: `The YAML is invalid: ${message}. Check the indentation, and quote text that contains ": " or starts with a symbol.`,
    zh: `YAML 无效：${message}。请检查缩进；文本含有“: ”或以符号开头时，请加上引号。`,
  }
}

/** The scalars in the fields named `jsonFields`, at any depth, can also be numbers, booleans and null. */
export function parseYamlDocument(text: string, fileName: string, jsonFields: ReadonlySet<string>): YamlDocument {
  const lineCounter = new LineCounter()
  const source = text.replace(/^\uFEFF/, '').replaceAll(/\r\n?/g, '\n')
  // The library's check for duplicate keys is quadratic, and does not name the key.
  const options = { schema: 'failsafe', lineCounter, prettyErrors: false, uniqueKeys: false } as const
  const document = parseDocument(source, options)
  const lineByPath = new Map<string, number>()
  const getOffsetLine = (offset: number): number => Math.max(1, lineCounter.linePos(offset).line)
  const getNodeLine = (node: ParsedNode): number => getOffsetLine(node.range[0])
  const createNodeProblem = (node: ParsedNode, en: string, zh: string): Error =>
    createLineProblem(fileName, getNodeLine(node), { en, zh })

  function readScalar(node: Scalar.Parsed, isJson: boolean): unknown {
    const scalarText = String(node.value ?? '')
    if (node.type !== 'PLAIN' || node.tag) return scalarText
    if (/^[^\s#]/.test(node.comment ?? ''))
      throw createNodeProblem(
        node,
        `"#" starts a comment, so the rest of the line would be lost. ${QUOTE_ADVICE.en} If it is a comment, add a space after "#".`,
        `“#”表示注释，这一行的其余内容会丢失。${QUOTE_ADVICE.zh}如果是注释，请在“#”后加一个空格。`,
      )
    return isJson ? parsePlainScalar(scalarText) : scalarText
  }

  function readMap(node: YAMLMap.Parsed, path: FieldPath, isJson: boolean): JsonObject {
    const fields = new Map<string, unknown>()
    for (const { key, value } of node.items) {
      if (!isScalar(key))
        throw createNodeProblem(node, `A key must be text. ${QUOTE_ADVICE.en}`, `键必须是文本。${QUOTE_ADVICE.zh}`)
      const name = String(key.value ?? '')
      if (fields.has(name)) throw createNodeProblem(key, `The key "${name}" occurs twice.`, `键“${name}”出现了两次。`)
      lineByPath.set(JSON.stringify([...path, name]), getNodeLine(key))
      fields.set(name, readNode(value, [...path, name], isJson || jsonFields.has(name)))
    }
    return Object.fromEntries(fields)
  }

  function readNode(node: ParsedNode | null, path: FieldPath, isJson: boolean): unknown {
    if (!node) return null
    if (isAlias(node) || node.anchor)
      throw createNodeProblem(
        node,
        `A test file cannot use YAML anchors (&) or aliases (*). ${QUOTE_ADVICE.en}`,
        `测试文件不能使用 YAML 锚点（&）或别名（*）。${QUOTE_ADVICE.zh}`,
      )
    if (path.length > limits.jsonDepth)
      throw createNodeProblem(
        node,
        `The YAML is nested more than ${limits.jsonDepth} levels deep.`,
        `YAML 嵌套超过了 ${limits.jsonDepth} 层。`,
      )
    if (isMap(node)) return readMap(node, path, isJson)
    if (!isSeq(node)) return readScalar(node, isJson)
    return node.items.map((item, index) => {
      lineByPath.set(JSON.stringify([...path, index]), getNodeLine(item))
      return readNode(item, [...path, index], isJson)
    })
  }

  function getLine(path: FieldPath): number {
    if (path.length === 0) return document.contents ? getNodeLine(document.contents) : 1
    return lineByPath.get(JSON.stringify(path)) ?? getLine(path.slice(0, -1))
  }

  const [error] = [...document.errors, ...document.warnings]
  if (error) throw createLineProblem(fileName, getOffsetLine(error.pos[0]), describeSyntaxError(error))
  return { value: readNode(document.contents, [], false), getLine }
}
