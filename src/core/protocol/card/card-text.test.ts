import { expect, test } from 'vitest'
import { createCard } from '../../../../tests/support/stub-agent'
import { isCardText, validateCardText } from './card-text'

const formatCard = (fields) => JSON.stringify(createCard('http://localhost:9999/', fields), null, 2)

function getFindingText(text, rule) {
  const { range } = validateCardText(text).findings.find((finding) => finding.rule === rule)
  return text.slice(range.offset, range.offset + range.length)
}

test.each([
  ['{\n  "name": "a"\n  "url": "b"\n}', 3, 'Expected a comma'],
  ['{\n  "name": "a",\n}', 3, 'a comma after the last field'],
  ['{\n  // note\n}', 2, 'no comments'],
  ['{\n  "name"： "a"\n}', 2, 'not valid JSON'],
  ['', 1, 'Expected a value'],
  ['[]', 1, 'JSON object'],
  ['['.repeat(100_000), 1, 'nested more than'],
])('a syntax error has its line and cause (%#)', (text, line, cause) => {
  expect(validateCardText(text)).toMatchObject({ range: { line }, text: { en: expect.stringContaining(cause) } })
})

test('a finding has the range of its field, or of the opening brace of the object that lacks it', () => {
  expect(getFindingText(formatCard({ defaultInputModes: ['text/plain', 'text'] }), 'card-mode')).toBe('"text"')
  const snakeCaseText = formatCard({ defaultInputModes: undefined, default_input_modes: ['image'] })
  expect(getFindingText(snakeCaseText, 'card-mode')).toBe('"image"')
  const dottedText = formatCard({ securitySchemes: { 'corp.sso': {} } })
  expect(getFindingText(dottedText, 'card-scheme-unreadable')).toBe('"corp.sso": {}')
  const text = formatCard({ skills: [{ id: 'a', name: 'A', description: '' }] })
  const { range } = validateCardText(text).findings.find(({ path }) => path === 'skills[0].tags')
  expect(text.split('\n')[range.line]).toContain('"id": "a"')
})

test('every prefix of a card is a syntax error within the text', () => {
  const text = formatCard({ description: '名片 "x"' })
  for (let length = 0; length < text.length; length++) {
    const { kind, range } = validateCardText(text.slice(0, length))
    expect(kind).toBe('syntax-error')
    expect(range.offset).toBeLessThanOrEqual(length)
  }
})

test('a damaged card is recognised as a card, and a trace or a HAR file is not', () => {
  expect(isCardText(formatCard({}).replace(',', ''))).toBe(true)
  expect(isCardText('{"baton":2,"id":"a"}\n{"type":"request"}')).toBe(false)
  expect(isCardText('{"log":{"entries":[]}}')).toBe(false)
})
