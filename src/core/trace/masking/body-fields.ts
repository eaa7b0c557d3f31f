// Locates the strings and numbers of a body, so that one can be replaced while every other byte stays as it is.
import { findStringEnd, tryParseJson } from '../../common/json'
import { limits } from '../../common/limits'
import { parsePayload } from '../format/framing'
import type { Span, TextEdit } from './spans'

export interface FieldContext {
  /** `key` is a property name, `literal` is a number or a keyword, and `text` is anything outside JSON. */
  kind: 'string' | 'key' | 'literal' | 'text'
  /** The name of the property that holds the value, or that holds its array. */
  name: string
  /** The outermost property that makes this field content or an error. */
  section?: 'content' | 'history' | 'error'
}

export interface BodyField extends FieldContext, Span {
  /** Without JSON quotes and escapes. */
  value: string
}

export const PLAIN_TEXT: FieldContext = { kind: 'text', name: '' }

/** The properties that hold content in A2A, in the model APIs and in MCP. */
const CONTENT_NAME = /^(?:parts|content|metadata|message|messages|artifacts?|status|choices|arguments|tools)$/
/** Fields that the client copies into later requests, or that determine how a message is decoded. */
const STRUCTURAL_NAME = /^(?:id|(?:task|context|message|artifact)_?id|jsonrpc|method|kind|type|role|state)$/i
/** The first character of a token. A colon at the start of a line begins an SSE comment. */
const TOKEN_START = /[^\s,:]|^:/gm
/** An SSE line without data, or a run of characters up to the next delimiter. */
const UNQUOTED_TOKEN = /^(?:id|event|retry)?:.*|[^\s"{}[\],:]+/my
const COLON = /\s*:/y

export const isStructuralField = ({ name }: FieldContext): boolean => STRUCTURAL_NAME.test(name)

export const isContentField = ({ section }: FieldContext): boolean => section === 'content' || section === 'history'

function getSection(name: string): FieldContext['section'] {
  if (name === 'error' || name === 'history') return name
  return CONTENT_NAME.test(name) ? 'content' : undefined
}

function decodeString(literal: string): string {
  const decoded = literal.includes('\\') ? tryParseJson(literal) : undefined
  return typeof decoded === 'string' ? decoded : literal.slice(1, -1)
}

/** Returns the exclusive end of the string, the bracket or the unquoted token at `start`. */
function findTokenEnd(body: string, start: number): number {
  if (body[start] === '"') return findStringEnd(body, start) + 1
  UNQUOTED_TOKEN.lastIndex = start
  return UNQUOTED_TOKEN.test(body) ? UNQUOTED_TOKEN.lastIndex : start + 1
}

/** Visits each field of JSON, which may be framed as an SSE event. Malformed JSON gives the fields that can be read. */
export function visitJsonFields(body: string, visit: (field: BodyField) => void): void {
  const parents: Omit<FieldContext, 'kind'>[] = []
  let name = ''
  let offset = 0
  while (parents.length <= limits.jsonDepth) {
    // `test` allocates no match array, unlike `exec`.
    TOKEN_START.lastIndex = offset
    if (!TOKEN_START.test(body)) return
    const start = TOKEN_START.lastIndex - 1
    const end = findTokenEnd(body, start)
    const token = body.slice(start, end)
    offset = end
    const parentSection = parents.at(-1)?.section
    if (token === '{' || token === '[') parents.push({ name, section: parentSection ?? getSection(name) })
    else if (token === '}' || token === ']') name = parents.pop()?.name ?? ''
    else if (token.startsWith('"')) {
      const value = decodeString(token)
      COLON.lastIndex = end
      const isKey = COLON.test(body)
      if (isKey) {
        name = value
        offset = COLON.lastIndex
      }
      visit({ kind: isKey ? 'key' : 'string', name, section: parentSection ?? getSection(name), value, start, end })
    } else if (token.includes(':')) visit({ ...PLAIN_TEXT, value: token, start, end })
    else if (body[end] !== ':') visit({ kind: 'literal', name, section: parentSection, value: token, start, end })
  }
}

/** Visits the fields of a request body or a response chunk. A body that is not JSON is one field. */
export function visitBodyFields(body: string, visit: (field: BodyField) => void): void {
  if (tryParseJson(parsePayload(body, true)?.data) === undefined)
    visit({ ...PLAIN_TEXT, value: body, start: 0, end: body.length })
  else visitJsonFields(body, visit)
}

/** A masked number becomes a string, so that the JSON stays valid. */
export function createFieldEdit({ kind, start, end }: BodyField, value: string): TextEdit {
  return { start, end, replacement: kind === 'text' ? value : JSON.stringify(value) }
}
