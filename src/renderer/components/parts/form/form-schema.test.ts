import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Problem } from '../../../../core/common/problem'
import { prepareFormSchema } from './form-schema'

const createForm = (field, rootFields = {}) => ({ type: 'object', properties: { field }, ...rootFields })

test('references and optional fields are inlined, and unknown formats are dropped', () => {
  const field = { anyOf: [{ $ref: '#/$defs/Code' }, { type: 'null' }], default: null, title: 'Code' }
  const $defs = { Code: { type: 'string', pattern: '^(a+)+$', format: 'data-url', maxLength: 5 } }
  expect(prepareFormSchema(createForm(field, { $defs }))).toEqual(
    createForm({ type: 'string', title: 'Code', pattern: '^(a+)+$', maxLength: 5 }),
  )
})

const createFanOut = (target) => ({
  properties: Object.fromEntries(Array.from({ length: 50 }, (_, index) => [`f${index}`, target])),
})

test.each([
  ['a schema that is text', 'name', 'must be a JSON object'],
  ['an unknown type', createForm({ type: 'strng' }), 'form.field'],
  ['an array without items', createForm({ type: 'array' }), 'form.field.items'],
  ['a remote reference', createForm({ $ref: 'https://example.invalid/s.json' }), 'is not in this schema'],
  ['a cycle', createForm({ $ref: '#' }), 'refers to itself'],
  ['a fan-out', createFanOut(createFanOut({ type: 'string' })), 'more than 500 fields'],
  ['patternProperties', createForm({ type: 'object', patternProperties: {} }), 'does not draw patternProperties'],
  ['a reserved name', JSON.parse('{"properties": {"__proto__": {"type": "string"}}}'), 'reserved'],
])('%s is rejected with its cause', (_, schema, expectedCause) => {
  expect(() => prepareFormSchema(schema)).toThrow(expectedCause)
})

test('any value of a keyword gives a schema or a Problem', async () => {
  const keyword = fc.constantFrom('type', '$ref', 'allOf', 'anyOf', 'oneOf', 'items', 'properties', 'enum', 'required')
  await fc.assert(
    fc.property(fc.dictionary(keyword, fc.jsonValue({ maxDepth: 2 }), { maxKeys: 3 }), (field) => {
      try {
        return prepareFormSchema(createForm(field)).type === 'object'
      } catch (error) {
        return error instanceof Problem
      }
    }),
    { numRuns: 200 },
  )
})
