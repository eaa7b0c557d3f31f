import { expect, test } from 'vitest'
import { parseJson } from '../../../src/core/common/json'
import { parseFlow, serializeFlow } from '../../../src/core/flow/flow-file'
import { mergeFlows } from '../../../src/core/flow/merge-flows'
import { getRunSnapshot } from '../../../src/core/flow/run-snapshot'
import { validateFlow } from '../../../src/core/flow/validation'
import { textPart } from '../../../src/core/protocol/model'
import { Trace } from '../../../src/core/trace/trace'
import { readTraceFile } from '../../../src/host/traces/read-trace-file'
import { askForOrder, createFlow, startFlowFixture } from './helpers'

const METADATA_JSON = '{"订单":12345678901234567890}'
const metadata = parseJson(METADATA_JSON)

test('an edge sends exact message and part metadata to its agent only, and the stored trace keeps it', async () => {
  const { runFlow, getTurns, host, transport } = await startFlowFixture()
  const flow = createFlow('in>a a>b b>out', { edges: { 'in>a': { metadata, partMetadata: metadata } } })
  await runFlow(parseFlow(serializeFlow(flow))).done
  const [{ message }] = getTurns('a')
  expect(JSON.stringify([message.metadata, message.parts[0].metadata])).toBe(`[${METADATA_JSON},${METADATA_JSON}]`)
  expect(getTurns('b')[0].message.metadata).toBeUndefined()

  await host.close()
  const { header, records } = await readTraceFile(host.traces.getPath(transport.trace.header.id))
  const storedTrace = new Trace(header)
  for (const record of records) storedTrace.add(record)
  expect(JSON.stringify(getRunSnapshot(storedTrace).current.get('a').metadata)).toBe(METADATA_JSON)
})

test('the metadata of several edges is merged, and the later edge wins', async () => {
  const { runFlow, getTurns } = await startFlowFixture()
  const edges = {
    'a>c': { metadata: { a: 1, shared: 'a' }, partMetadata: { a: 1 } },
    'b>c': { metadata: { shared: 'b' }, partMetadata: { b: 2 } },
  }
  await runFlow(createFlow('in>a in>b a>c b>c c>out', { edges })).done
  expect(getTurns('c')[0].message).toMatchObject({
    metadata: { a: 1, shared: 'b' },
    parts: [{ text: 'a(x)\n\nb(x)', metadata: { a: 1, b: 2 } }],
  })
})

test('a held step sends the edited metadata, and its answer has none', async () => {
  const { runFlow, getTurns } = await startFlowFixture({ a: askForOrder })
  const createHeldFlow = (revision) =>
    createFlow('in>a a>out', { edges: { 'in>a': { breakpoint: true, metadata: { revision } } } })
  const controller = runFlow(createHeldFlow(1))
  const { id, input } = (await controller.waitUntilPaused()).current.get('a')
  controller.editFlow(createHeldFlow(2))
  await expect.poll(async () => (await controller.waitUntilPaused()).current.get('a').metadata).toEqual({ revision: 2 })
  controller.releaseBreakpoint(id, input)
  await expect.poll(async () => (await controller.waitUntilPaused()).current.get('a').state).toBe('waiting')
  controller.submitAnswer(id, [textPart('A1')])
  await controller.done
  expect(getTurns('a').map(({ message }) => message.metadata)).toEqual([{ revision: 2 }, undefined])
})

test('metadata that is not an object is an error, and metadata that reaches no agent is a warning', () => {
  expect(() => createFlow('in>a', { edges: { 'in>a': { metadata: [] } } })).toThrow('must be a JSON object')
  expect(validateFlow(createFlow('in>a a>out', { edges: { 'a>out': { metadata } } }))).toMatchObject([
    { severity: 'warning', text: { en: expect.stringContaining('does not end at an agent') } },
  ])
})

test('an unchanged long number in metadata is no merge conflict', () => {
  const createVersion = (fields) => createFlow('in>a', { edges: { 'in>a': { metadata, ...fields } } })
  const local = createVersion({ breakpoint: true })
  const remote = createVersion({ carries: { kind: 'parts' } })
  expect(mergeFlows(createVersion({}), local, remote).hasConflict).toBe(false)
})
