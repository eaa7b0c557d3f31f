// Validates the text of a card, and maps each syntax error and finding to its position in that text.
import { parse, parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser'
import { exceedsJsonDepth, isObject, parseJson, type JsonObject } from '../../common/json'
import { joinFieldPath } from '../../common/json-fields'
import type { LocalizedText } from '../../common/localized-text'
import { getProblemText } from '../../common/problem'
import type { Finding } from '../rules/finding'
import { isCardLike, readCard } from './card'

export interface TextRange {
  offset: number
  length: number
  /** `line` and `column` start at 1. */
  line: number
  column: number
}

export type CardValidation =
  | { kind: 'syntax-error'; text: LocalizedText; range: TextRange }
  | { kind: 'card'; json: JsonObject; findings: (Finding & { range: TextRange })[] }

const syntaxErrorTexts: Partial<Record<ReturnType<typeof printParseErrorCode>, LocalizedText>> = {
  PropertyNameExpected: {
    en: 'Expected a field name in double quotes. Is there a comma after the last field?',
    zh: '这里应为带双引号的字段名。最后一个字段后面是否多了逗号？',
  },
  ValueExpected: { en: 'Expected a value.', zh: '这里应有一个值。' },
  ColonExpected: { en: 'Expected a colon.', zh: '这里应有冒号。' },
  CommaExpected: { en: 'Expected a comma before this.', zh: '这里前面应有逗号。' },
  CloseBraceExpected: { en: 'Expected “}”.', zh: '这里应有“}”。' },
  CloseBracketExpected: { en: 'Expected “]”.', zh: '这里应有“]”。' },
  EndOfFileExpected: { en: 'Expected the end of the text.', zh: '文本应在这里结束。' },
  InvalidCommentToken: { en: 'JSON has no comments.', zh: 'JSON 不支持注释。' },
  UnexpectedEndOfString: { en: 'The string has no closing quote.', zh: '字符串缺少结束的引号。' },
}
const invalidTokenText = {
  en: 'This is not valid JSON. Check the quotes, the punctuation and any backslash.',
  zh: '这不是有效的 JSON。请检查引号、标点（须为半角）和反斜杠。',
}

function createRange(text: string, { offset, length }: { offset: number; length: number }): TextRange {
  const precedingLines = text.slice(0, offset).split('\n')
  return { offset, length, line: precedingLines.length, column: (precedingLines.at(-1)?.length ?? 0) + 1 }
}

/** Findings name a field in camelCase, also where the text has it in snake_case. */
const normalizePath = (path: string): string => path.replaceAll('_', '').toLowerCase()

/** Returns the node of the field at `path` or, if that field is missing, of its nearest ancestor. */
function findFieldNode(node: Node, path: string, nodePath = ''): Node {
  for (const [index, child] of (node.children ?? []).entries()) {
    const [keyNode, valueNode] = node.type === 'object' ? (child.children ?? []) : []
    const childPath = keyNode ? joinFieldPath(nodePath, normalizePath(String(keyNode.value))) : `${nodePath}[${index}]`
    if (path === childPath) return child
    if (path.startsWith(`${childPath}.`) || path.startsWith(`${childPath}[`))
      return findFieldNode(valueNode ?? child, path, childPath)
  }
  // Only the opening bracket is selected.
  return { ...node, length: 1 }
}

export function validateCardText(text: string): CardValidation {
  const createSyntaxError = (errorText: LocalizedText, span = { offset: 0, length: 0 }): CardValidation => ({
    kind: 'syntax-error',
    text: errorText,
    range: createRange(text, span),
  })
  const errors: ParseError[] = []
  const tree = exceedsJsonDepth(text) ? undefined : parseTree(text, errors, { disallowComments: true })
  const [firstError] = errors
  if (firstError)
    return createSyntaxError(syntaxErrorTexts[printParseErrorCode(firstError.error)] ?? invalidTokenText, firstError)
  let json: unknown
  try {
    json = parseJson(text)
  } catch (error) {
    return createSyntaxError(getProblemText(error))
  }
  if (!tree || !isObject(json)) return createSyntaxError({ en: 'A card is a JSON object.', zh: '名片应为 JSON 对象。' })
  const findings = readCard(json).findings.map((finding) => ({
    ...finding,
    range: createRange(text, findFieldNode(tree, normalizePath(finding.path ?? ''))),
  }))
  return { kind: 'card', json, findings }
}

/** Tolerates syntax errors, so that a damaged card file is still recognised. */
export function isCardText(text: string): boolean {
  const json: unknown = exceedsJsonDepth(text) ? undefined : parse(text)
  return isObject(json) && isCardLike(json)
}
