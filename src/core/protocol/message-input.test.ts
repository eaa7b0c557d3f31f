import { expect, test } from 'vitest'
import { parseJson } from '../common/json'
import { getCodec } from './codecs/registry'
import { parsePartInput } from './message-input'
import { versions } from './model'

const METADATA_JSON = '{"订单":12345678901234567890,"__proto__":{"rate":0.10000000000000000001}}'

test.each([
  [{ text: '' }, { kind: 'text', text: '' }],
  [
    { kind: 'data', data: null, metadata: { a: 1 } },
    { kind: 'data', data: null, metadata: { a: 1 } },
  ],
  [
    { raw: 'AAE=', filename: 'a.bin' },
    { kind: 'file', bytes: 'AAE=', filename: 'a.bin' },
  ],
  [
    { kind: 'file', bytes: '' },
    { kind: 'file', bytes: '' },
  ],
  [
    { kind: 'file', file: { uri: 'urn:a', mimeType: 'a/b' } },
    { kind: 'file', url: 'urn:a', mediaType: 'a/b' },
  ],
])('parsePartInput accepts %j', (json, expected) => {
  expect(parsePartInput(json)).toEqual(expected)
})

test.each([
  [[], 'exactly one of'],
  [{ metadata: {} }, 'exactly one of'],
  [{ raw: 'AAE=', url: 'urn:a' }, 'exactly one of'],
  [{ text: 'a', data: {} }, 'unknown fields: data'],
  [{ text: 'a', metdata: {} }, 'unknown fields: metdata'],
  [{ text: 'a', metadata: [] }, '"metadata" must be a JSON object'],
  [{ kind: 'data', text: 'a' }, '"kind" must be "text"'],
  [{ raw: 'not base64' }, '"raw" must have the format base64'],
])('parsePartInput rejects %j', (json, expectedMessage) => {
  expect(() => parsePartInput(json)).toThrow(expectedMessage)
})

test.each(versions.flatMap((version) => ['JSONRPC', 'HTTP+JSON'].map((binding) => [version, binding])))(
  '%s over %s sends the exact metadata of the request, the message and each part',
  (version, binding) => {
    const metadata = parseJson(METADATA_JSON)
    const parts = [{ text: 'a' }, { data: {} }, { url: 'urn:a' }].map((json) => parsePartInput({ ...json, metadata }))
    const request = { operation: 'send', metadata, message: { messageId: 'm', role: 'user', parts, metadata } }
    const { body } = getCodec({ version, binding }).encodeRequest(request, { endpoint: 'http://127.0.0.1/' })
    expect(body.split(`"metadata":${METADATA_JSON}`).length - 1).toBe(5)
  },
)
