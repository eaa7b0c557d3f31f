import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Problem } from '../../common/problem'
import { createYamlDocument, stringifyYaml } from '../generation/write-yaml'
import { parseTestFile } from './parse-test-file'

const HEADER = 'version: 1\nagent: hello\ntests:\n  - name: one\n    turns:\n'
/** The first of `lines` is line 6 of the file. */
const createFile = (...lines) => `${HEADER}      - ${lines.join('\n        ')}\n`
const parseTurn = (...lines) => parseTestFile(createFile(...lines), 'a.yaml')[0].turns[0]
const EXPECT = 'expect: { state: completed }'

test.each(['no', '007', '1.10', '1e3', 'null', 'true', '~', '0x1F', '2027-01-08', '12:30', '你好'])(
  'the scalar %s is the typed text in a text field',
  (text) => {
    const turn = parseTurn(`send: ${text}`, `expect: { contains: ${text}, equals: ${text} }`)
    expect([turn.parts, turn.expect]).toEqual([[{ kind: 'text', text }], { contains: [text], equals: text }])
  },
)

test('data has JSON types, and its numbers keep their digits', () => {
  const data = '{ a: no, b: 007, c: 1.10, d: 12345678901234567890, e: true, f: "1", g: null, h: 2, __proto__: 1 }'
  expect(JSON.stringify(parseTurn(`data: ${data}`, EXPECT).parts[0].data)).toBe(
    '{"a":"no","b":"007","c":1.10,"d":12345678901234567890,"e":true,"f":"1","g":null,"h":2,"__proto__":1}',
  )
})

test('a file reads the same with a byte order mark and any line ending', () => {
  const text = createFile('send: |', '  a', '  b', EXPECT)
  const serialize = (source) => JSON.stringify(parseTestFile(source, 'a.yaml'))
  for (const lineEnding of ['\r\n', '\r'])
    expect(serialize(`\uFEFF${text.replaceAll('\n', lineEnding)}`)).toBe(serialize(text))
})

test('the version may be quoted or have a fraction, and a newer one is refused', () => {
  const parseVersion = (version) => parseTestFile(createFile('send: hi', EXPECT).replace('1', version), 'a.yaml')
  for (const version of ['"1"', '1.0']) expect(parseVersion(version)).toHaveLength(1)
  expect(() => parseVersion('2')).toThrow('a.yaml:1: This test file has format version 2')
})

test('JSON indented with tabs is a test file', () => {
  const json = { version: 1, tests: [{ name: 'one', turns: [{ send: 'hi', expect: { state: 'completed' } }] }] }
  expect(parseTestFile(JSON.stringify(json, null, '\t'), 'a.json')[0].turns[0].parts[0].text).toBe('hi')
})

test.each([
  ['a misspelt field', ['sned: hi', EXPECT], ':6: The field "sned" is unknown'],
  ['an unknown expectation', ['send: hi', 'expect:', '  state: completed', '  contain: x'], ':9: The field "contain"'],
  ['a duplicate key', ['send: hi', EXPECT, 'send: ho'], ':8: The key "send" occurs twice'],
  ['a tab', ['send: hi', 'expect:\n\tstate: completed'], ':8: YAML does not allow a tab'],
  ['an alias bomb', ['data:', '  a: &a [x, x]', '  b: &b [*a, *a]', EXPECT], ':7: A test file cannot use YAML anchors'],
  ['text after #', ['send: Order #12', EXPECT], ':6: "#" starts a comment'],
  ['a tag', ['send: !important news', EXPECT], ':6: The YAML is invalid'],
  ['an unquoted colon', ['send: Order: 12', EXPECT], ':6: The YAML is invalid'],
  ['deep nesting', [`data: ${'['.repeat(300)}${']'.repeat(300)}`, EXPECT], ':6: The YAML is nested'],
  ['no expectation', ['send: hi', 'expect: {}'], ':4: The test "one" has no expectation'],
  [
    'an empty expectation',
    ['send: hi', 'expect:', '  contains:'],
    ':8: "tests[0].turns[0].expect.contains[0]" must not',
  ],
  ['empty expected data', ['send: hi', 'expect: { data: {} }'], ':7: "data" needs at least one path'],
  ['an unknown state', ['send: hi', 'expect: { state: done }'], ':7: "tests[0].turns[0].expect.state" must be one of'],
  ['a lookahead', ['send: hi', 'expect: { matches: "(?=a)" }'], ':7: "matches" is not a valid RE2 pattern'],
  ['an empty turn', [EXPECT], ':6: The turn sends nothing'],
  ['a parent path', ['files: a/../../b', EXPECT], ':6: The path "a/../../b" must be relative'],
  ['an absolute path', ['parts: [{ path: "C:\\\\b" }]', EXPECT], ':6: The path "C:\\b" must be relative'],
  ['a node outside a flow', ['send: hi', 'node: a', EXPECT], ':7: "node" is only for'],
])('%s is refused with its line', (_name, lines, message) => {
  expect(() => parseTurn(...lines)).toThrow(`a.yaml${message}`)
})

test('any text and data that is written is read back exactly', async () => {
  const trickyText = fc.string({
    unit: fc.constantFrom(...' \n\t\r#:-|>"\'\\&*a0.\u0085\u00a0\u2028\x9b\uFEFF好'),
    minLength: 1,
  })
  const text = fc.oneof(
    trickyText,
    fc.string({ unit: 'binary', minLength: 1 }),
    fc.constantFrom('no', 'tRue', 'nULL', '1.10', '1e3'),
  )
  await fc.assert(
    fc.property(text, fc.jsonValue(), (send, json) => {
      const data = { json, [send]: send, id: JSON.rawJSON('12345678901234567890') }
      const file = { version: 1, tests: [{ name: 'one', turns: [{ send, data, expect: { state: 'completed' } }] }] }
      const { parts } = parseTestFile(stringifyYaml(createYamlDocument(file)), 'a.yaml')[0].turns[0]
      expect(parts[0].text).toBe(send)
      expect(JSON.stringify(parts[1].data).replaceAll(/-0\b(?!\.)/g, '0')).toBe(
        JSON.stringify(data).replaceAll(/-0\b(?!\.)/g, '0'),
      )
    }),
    { numRuns: 300 },
  )
})

test('a damaged file is either read or refused with a line', async () => {
  const text = createFile('send: hi', 'data: { a: [1, 2] }', EXPECT)
  const insertion = fc.string({ unit: fc.constantFrom(...' \n\t#:-?|[]{},"&*!%a') })
  await fc.assert(
    fc.property(fc.nat(text.length), fc.nat(20), insertion, (index, removedCount, insertedText) => {
      try {
        parseTestFile(text.slice(0, index) + insertedText + text.slice(index + removedCount), 'a.yaml')
      } catch (error) {
        expect([error instanceof Problem, error.message]).toEqual([true, expect.stringMatching(/^a\.yaml:\d+: /)])
      }
    }),
    { numRuns: 300 },
  )
})
