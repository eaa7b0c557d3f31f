import { expect, test } from 'vitest'
import { getCodec, getFallbackCodec, getListCodec, negotiateCodec, selectInterface } from './registry'

const unsupported = { version: '1.0', transport: 'WEBSOCKET' }
const currentGrpc = { version: '1.0', binding: 'GRPC' }
const currentRpc = { version: '1.0', binding: 'JSONRPC' }
const currentRest = { version: '1.0', binding: 'HTTP+JSON' }
const legacyRpc = { version: '0.3', binding: 'JSONRPC' }

test.each([
  [undefined, '0.3'],
  ['', '0.3'],
  ['0.2.9', '0.2.5'],
  ['0.3.0', '0.3'],
  ['1.0', '1.0'],
  ['1.0.1', '1.0'],
  ['1.1', undefined],
  ['0.1', undefined],
  ['latest', undefined],
])('negotiateCodec maps A2A-Version %s to %s', (declaredVersion, expectedVersion) => {
  expect(negotiateCodec('JSONRPC', declaredVersion)?.version).toBe(expectedVersion)
})

test('getFallbackCodec changes the version and keeps the binding', () => {
  expect(getFallbackCodec(getCodec(currentRpc))).toBe(getCodec(legacyRpc))
  expect(getFallbackCodec(getCodec({ ...currentRest, version: '0.2.5' }))).toBe(getCodec(currentRest))
})

test('getListCodec requires a 1.0 interface with the same binding', () => {
  expect(getListCodec(getCodec(currentRpc), [])).toBe(getCodec(currentRpc))
  expect(getListCodec(getCodec(legacyRpc), [unsupported, currentRest, currentRpc])).toBe(getCodec(currentRpc))
  expect(getListCodec(getCodec(legacyRpc), [unsupported, currentRest])).toBeUndefined()
})

test('selectInterface skips unsupported bindings and prefers the overrides', () => {
  const interfaces = [unsupported, currentRpc, currentRest, legacyRpc]
  expect(selectInterface(interfaces)).toBe(currentRpc)
  expect(selectInterface(interfaces, { version: '0.2.5' })).toBe(legacyRpc)
  expect(selectInterface(interfaces, { version: '0.3', binding: 'HTTP+JSON' })).toBe(currentRest)
  expect(selectInterface([unsupported])).toBeUndefined()
})

test('selectInterface uses gRPC only if it is requested or the only supported binding', () => {
  expect(selectInterface([currentGrpc, legacyRpc])).toBe(legacyRpc)
  expect(selectInterface([currentRpc, currentGrpc], { binding: 'GRPC' })).toBe(currentGrpc)
  expect(selectInterface([unsupported, currentGrpc])).toBe(currentGrpc)
})
