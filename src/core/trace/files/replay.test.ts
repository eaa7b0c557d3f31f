import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import {
  createAnswerEvents,
  recordsArbitrary,
  createRecordedTrace,
  recordStream,
} from '../../../../tests/support/trace-fixtures'
import { writeHar } from '../../export/har'
import { serializeTraceLines } from './native'
import { readTraceData, readTraceOrHar } from './import'
import { createTraceHeader } from '../format/record'
import { getTaskSnapshot } from '../task-snapshot'
import { Trace } from '../trace'

const getTraceState = (trace, lastSeq) =>
  structuredClone({
    tasks: trace.tasks.filter(({ seq }) => seq <= lastSeq).map((taskHistory) => getTaskSnapshot(taskHistory, lastSeq)),
    findings: trace.findings.filter(({ seq }) => seq <= lastSeq),
  })

test('live, replayed and re-imported state are equal at every record', async () => {
  await fc.assert(
    fc.property(recordsArbitrary, async (records) => {
      const trace = new Trace(createTraceHeader('run', 'any'))
      const live = records.map((record, seq) => {
        trace.add(record)
        return getTraceState(trace, seq)
      })
      const imported = await readTraceOrHar(new Blob(serializeTraceLines(trace.header, trace.records)))
      expect(live.map((_, seq) => getTraceState(trace, seq))).toEqual(live)
      expect(live.map((_, seq) => getTraceState(imported, seq))).toEqual(live)
    }),
  )
})

test('a HAR export is imported with the same tasks and findings', async () => {
  await fc.assert(
    fc.property(recordsArbitrary, async (records) => {
      const trace = new Trace(createTraceHeader('run', 'any'), records)
      expect(getTraceState(await readTraceOrHar(new Blob(writeHar(trace))), Infinity)).toEqual(
        getTraceState(trace, Infinity),
      )
    }),
  )
})

const sample = createRecordedTrace((sink) => recordStream(sink, createAnswerEvents('你好', ', world')))
const native = serializeTraceLines(sample.header, sample.records).join('')
const readTaskText = async (file) => getTaskSnapshot((await readTraceOrHar(new Blob([file]))).tasks[0]).text

test.each([
  ['trace', native],
  ['HAR', writeHar(sample).join('')],
])('a %s reads the same with a byte-order mark, CRLF, stray spaces and empty lines', async (_, file) => {
  expect(await readTaskText(`\ufeff\r\n${file.replaceAll('\n', '  \r\n\r\n ')}`)).toBe('你好, world')
})

test('a trace truncated anywhere after its header opens with every complete record', async () => {
  const start = native.indexOf('\n')
  await fc.assert(
    fc.property(fc.integer({ min: start + 1, max: native.length }), async (length) => {
      const completeRecordCount = native.slice(0, length + 1).split('\n').length - 2
      expect((await readTraceOrHar(new Blob([native.slice(0, length)]))).records).toHaveLength(completeRecordCount)
    }),
  )
})

test('a trace has a notice exactly when it is truncated', async () => {
  const readNotice = async (text) => (await readTraceData(new Blob([text]))).notice?.en
  const lines = serializeTraceLines(sample.header, sample.records)
  expect(await readNotice(lines[0])).toContain('a header but no records')
  expect(await readNotice(lines.slice(0, -1).join(''))).toContain('1 exchange is still open')
  for (const text of [native, native.trimEnd(), `${native} \r`]) expect(await readNotice(text)).toBeUndefined()
  await fc.assert(
    fc.property(fc.integer({ min: lines[0].length - 1, max: native.length - 2 }), async (length) => {
      expect(await readNotice(native.slice(0, length))).toContain('truncated')
    }),
  )
})

test.each([
  [native.slice(0, 40), 'the header is incomplete'],
  ['', 'not a Baton trace'],
  ['# Notes', 'not a Baton trace'],
  ['{"version":1,"nodes":[]}', 'not a Baton trace'],
  [native.replace(/"version":\d/, '"version":3'), 'newer Baton'],
  [native.replace('"title":', '"title":1,"other":'), 'Line 1 of the trace is damaged'],
  ['{"log":{"entries":[]}}', 'no A2A requests'],
  ['{"log":{"entries":[{}]}}', '"log.entries[0].startedDateTime" is required.'],
  ['{"log":{"entr', 'not valid JSON'],
])('an unreadable file is rejected with the cause (%#)', async (file, cause) => {
  await expect(readTraceOrHar(new Blob([file]))).rejects.toThrow(cause)
})

test.each([
  ['is not JSON', 3, native.replace('{"type":"response"', '{oops')],
  ['is not a record', 3, native.replace('"status":200', '"status":"fine"')],
  ['is the last complete line', sample.records.length + 1, native.replace('{"type":"end"', '{oops')],
])('a line that %s is replaced by a finding with its number', async (_, lineNumber, file) => {
  const { records } = await readTraceOrHar(new Blob([file]))
  const finding = { rule: 'trace-damaged', text: { en: expect.stringContaining(`Line ${lineNumber} `) } }
  expect(records).toMatchObject(sample.records.with(lineNumber - 2, { type: 'finding', finding }))
})

test.each([
  ['"not "', { state: 'unknown', text: 'Do ' }],
  ['"Do "', { state: 'unknown', text: '' }],
  ['"type":"end"', { state: 'completed', text: 'Do not delete it' }],
])('damage to the line with %s gives no answer with a missing chunk', async (marker, expected) => {
  const { header, records } = createRecordedTrace((sink) =>
    recordStream(sink, createAnswerEvents('Do ', 'not ', 'delete it')),
  )
  const lines = serializeTraceLines(header, records).map((line) =>
    line.replaceAll('\\', '').includes(marker) ? '{"type":"chu\n' : line,
  )
  expect(getTaskSnapshot((await readTraceOrHar(new Blob(lines))).tasks[0])).toMatchObject(expected)
})

test('a corrupted file is read as a trace or rejected with an invalid Problem', async () => {
  const files = fc.constantFrom(native, writeHar(sample).join(''))
  await fc.assert(
    fc.property(
      files,
      fc.nat(),
      fc.nat(20),
      fc.constantFrom('', '"', 'null', '{}', '-1', '\n'),
      async (file, offset, length, replacement) => {
        const corrupted =
          file.slice(0, offset % file.length) + replacement + file.slice((offset % file.length) + length)
        const result = await readTraceOrHar(new Blob([corrupted])).catch((error) => error)
        expect(result instanceof Trace || result.kind === 'invalid').toBe(true)
      },
    ),
    { numRuns: 1000 },
  )
})

test("importing a browser's HAR keeps only A2A calls, rebuilds a stream from its events, and masks secrets", async () => {
  const har = JSON.parse(writeHar(sample).join(''))
  const [entry] = har.log.entries
  delete entry._baton
  delete entry.response.content.text
  entry.request.headers.push(
    { name: ':authority', value: 'x' },
    { name: 'Authorization', value: 'Bearer sk-live-12345678' },
  )
  har.log.entries.push({ ...entry, request: { method: 'GET', url: 'http://127.0.0.1:3002/logo.png', headers: [] } })
  const trace = await readTraceOrHar(new Blob([JSON.stringify(har, null, 2)]))
  expect(trace.exchanges.map(({ label, request }) => [label, request.from, request.to])).toEqual([
    ['message/stream', 'outside', '127.0.0.1:3002'],
  ])
  expect(getTaskSnapshot(trace.tasks[0])).toMatchObject({ state: 'completed', text: '你好, world' })
  expect(JSON.stringify(trace.records)).not.toContain('sk-live')
})

test("a credential in a browser's HAR is also masked where a later exchange echoes it", async () => {
  const createEntry = (text) => {
    const trace = createRecordedTrace((sink) => recordStream(sink, createAnswerEvents(text)))
    return { ...JSON.parse(writeHar(trace).join('')).log.entries[0], _baton: undefined }
  }
  const entries = [createEntry('Hello'), createEntry('You sent q8Zr2mX7vK4pL9wT3nB6')]
  entries[0].request.headers.push({ name: 'Authorization', value: 'Bearer q8Zr2mX7vK4pL9wT3nB6' })
  const { records } = await readTraceData(new Blob([JSON.stringify({ log: { entries } })]))
  expect(JSON.stringify(records)).toContain('You sent [MASKED]')
})
