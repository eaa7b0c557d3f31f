import { expect, test } from 'vitest'
import { visitJsonFields } from './body-fields'

function listFields(body) {
  const fields = []
  visitJsonFields(body, ({ kind, start, end }) => fields.push(`${kind} ${body.slice(start, end)}`))
  return fields
}

test.each([
  ['{"a" : [-1.5,true,"\\"]"]}', ['key "a"', 'literal -1.5', 'literal true', 'string "\\"]"']],
  [': "ping"\nid: 7\ndata: {"id":null}\n\n', ['text : "ping"', 'text id: 7', 'key "id"', 'literal null']],
  ['{"a":"unterminated', ['key "a"', 'string "unterminated']],
  [' ,:\n', []],
])('each field of %j is visited with its exact span', (body, expected) => {
  expect(listFields(body)).toEqual(expected)
})
