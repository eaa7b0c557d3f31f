import { expect, test } from 'vitest'
import { parseJson } from '../../common/json'
import { parseTestFile } from '../format/parse-test-file'
import { checkExpectations } from './check-expectations'
import { summarizeRuns } from './summarize-runs'

const outcome = {
  state: 'completed',
  text: 'Order A1\r\nships today',
  parts: [{ kind: 'data', data: parseJson('{"id": 12345678901234567891, "price": 1.1, "items": [{"code": "007"}]}') }],
  artifacts: [{ name: 'label', parts: [{ kind: 'file', filename: 'a.pdf', mediaType: 'application/pdf', bytes: '' }] }],
  findings: [{ rule: 'slow', severity: 'warning', text: { en: 'Slow.', zh: '慢。' } }],
  firstEventMs: 120,
}

function checkOutcome(expectations, fields = {}) {
  const text = `version: 1\ntests:\n- name: a\n  turns:\n  - send: hi\n    expect: { ${expectations} }`
  return checkExpectations(parseTestFile(text, 'a.yaml')[0].turns[0], { ...outcome, ...fields })
}

test.each([
  ['state: completed', 'state: failed'],
  ['contains: [A1, today]', 'contains: [A1, Today]'],
  ['notContains: A2', 'notContains: A1'],
  ['equals: "Order A1\\nships today\\n"', 'equals: Order A1'],
  ['matches: "(?i)^order a\\\\d"', 'matches: ^ships'],
  ['data: { id: 12345678901234567891 }', 'data: { id: 12345678901234567890 }'],
  ['data: { price: 1.10 }', 'data: { price: "1.1" }'],
  ['data: { "items[0].code": 007, items.length: 1 }', 'data: { missing: null }'],
  ['data: { items: [{ code: 007 }] }', 'data: { items: [{}] }'],
  ['artifact: label', 'artifact: report'],
  ['artifact: { filename: a.pdf, mediaType: application/pdf }', 'artifact: { name: label, filename: b.pdf }'],
  ['maxSeverity: warning', 'maxSeverity: info'],
  ['firstEventMs: 120', 'firstEventMs: 119'],
])('%s is met and %s is not', (metExpectation, unmetExpectation) => {
  expect(checkOutcome(metExpectation)).toEqual([])
  expect(checkOutcome(unmetExpectation)).toMatchObject([
    { line: 6, expected: expect.any(String), actual: expect.any(String) },
  ])
})

test('a failed task meets no expectation unless its state is expected', () => {
  expect(checkOutcome('notContains: secret', { state: 'failed' })).toMatchObject([{ actual: 'failed' }])
  expect(checkOutcome('state: failed', { state: 'failed' })).toEqual([])
})

test('a pattern that makes a backtracking engine hang is evaluated', () => {
  expect(checkOutcome('matches: "^(a+)+$"', { text: `${'a'.repeat(5000)}b` })).toHaveLength(1)
})

test('a long actual value is cut between words, so that no half of a secret is shown', () => {
  const [{ actual }] = checkOutcome('contains: z', { text: `${'a '.repeat(295)}sk-${'b'.repeat(40)}` })
  expect(actual).toBe(`"${'a '.repeat(295)}… (43 more characters)"`)
})

test('a long actual value without spaces still shows its start', () => {
  const [{ actual }] = checkOutcome('contains: z', { text: JSON.stringify(Array(500).fill('ab')) })
  expect(actual).toMatch(/^"\[(?:\\"ab\\",){100}/)
})

test('repeated runs give a pass count, nearest-rank percentiles and one entry for each kind of failure', () => {
  const mismatch = { line: 6, message: { en: 'No.', zh: '否。' } }
  const runs = Array.from({ length: 20 }, (_, index) => ({
    mismatches: index % 5 === 1 ? [mismatch] : [],
    turn: 1,
    durationMs: (20 - index) * 10,
    traceId: `trace-${index}`,
  }))
  expect(summarizeRuns({ name: 'a', file: 'a.yaml', line: 3 }, 'hello', runs)).toMatchObject({
    passed: false,
    runCount: 20,
    passCount: 16,
    durationMs: { p50: 100, p95: 190 },
    failures: [{ count: 4, traceId: 'trace-1' }],
  })
})
