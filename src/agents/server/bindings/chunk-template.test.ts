import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { getCodec } from '../../../core/protocol/codecs/registry'
import { applyArtifactChunk, createTask } from '../tasks/task-updates'
import { cacheChunkTemplate } from './chunk-template'

const createBiasedArbitrary = (value, ...others) =>
  fc.oneof({ arbitrary: fc.constant(value), weight: 4 }, { arbitrary: fc.constantFrom(...others), weight: 1 })

const textPart = fc.record({
  kind: fc.constant('text'),
  text: fc.string({ unit: fc.constantFrom('a', '"', '\\', '\n', '$&', '智', '\ud83d') }),
  mediaType: createBiasedArbitrary(undefined, 'text/markdown'),
  metadata: createBiasedArbitrary(undefined, { index: 1 }),
})
const output = fc.record({
  kind: fc.constant('artifact'),
  id: createBiasedArbitrary('draft', 'notes'),
  name: createBiasedArbitrary(undefined, 'Draft'),
  metadata: createBiasedArbitrary(undefined, { step: 2 }),
  last: createBiasedArbitrary(false, true),
  replace: createBiasedArbitrary(false, true),
  parts: fc.oneof(
    { arbitrary: fc.tuple(textPart), weight: 4 },
    { arbitrary: fc.array(fc.oneof(textPart, fc.constant({ kind: 'data', data: 1 })), { maxLength: 2 }), weight: 1 },
  ),
})

test.each([
  ['1.0', 'JSONRPC'],
  ['0.3', 'JSONRPC'],
  ['1.0', 'HTTP+JSON'],
])('a cached template does not change any event of %s over %s', async (version, binding) => {
  const codec = getCodec({ version, binding })
  const formatEvent = (event) => JSON.stringify(codec.encodeEvent(event, { operation: 'stream', rpcId: 1 }))
  const property = fc.property(fc.array(output, { minLength: 20 }), (outputs) => {
    const { task } = createTask({ messageId: 'm1', role: 'user', parts: [] }, 'anonymous')
    const events = outputs.map((chunk) => applyArtifactChunk(task, chunk))
    expect(events.map(cacheChunkTemplate(formatEvent))).toEqual(events.map(formatEvent))
  })
  await fc.assert(property, { seed: 1, numRuns: 50 })
})
