import { readFileSync } from 'node:fs'
import { Readable } from 'node:stream'
import { expect, onTestFinished, test } from 'vitest'
import { createHttpRequest, startHost } from '../../../tests/support/host'
import { openHostClient } from '../../../tests/support/host-client'
import { serializeTraceLines } from '../../core/trace/files/native'
import { createTraceHeader, createTraceId } from '../../core/trace/format/record'
import { startTraceImport } from '../traces/trace-import'
import { startWebServer } from './web-server'

const API_KEY = 'their-key-0123456789abcdef'
const request = {
  type: 'request',
  t: 1,
  id: 'a',
  from: 'client',
  ...createHttpRequest('http://127.0.0.1:1'),
  headers: [['X-Api-Key', API_KEY]],
}
const chunks = Array.from({ length: 60_000 }, (_, index) => ({
  type: 'chunk',
  t: 2 + index,
  id: 'a',
  text: `data: 第${index}\n\n`,
}))

const serializeRecords = (records) => serializeTraceLines(createTraceHeader('run', 'Imported title'), records)

async function startImportClient() {
  const host = await startHost()
  const { url, close } = await startWebServer(host)
  onTestFinished(close)
  const hostClient = await openHostClient(url)
  const importLines = (lines, signal = new AbortController().signal) =>
    hostClient.importTraceFile(new File([lines.join('')], 'recorded.baton'), { signal, onProgress() {} })
  return { host, url, hostClient, importLines }
}

test('an imported trace opens with the same records, its secrets masked and its open exchange ended', async () => {
  const { host, hostClient, importLines } = await startImportClient()
  const { id, notice } = await importLines(serializeRecords([request, ...chunks]))
  expect(notice.en).toContain('1 exchange is still open')
  const { trace } = await hostClient.acquireTrace(id)
  await trace.waitUntil(() => trace.getExchange('a').end)
  expect(trace.header).toMatchObject({ kind: 'import', title: 'Imported title' })
  expect(trace.records[0].headers).toEqual([['X-Api-Key', expect.stringMatching(/^MASKED_/)]])
  expect(trace.records.slice(1, -1)).toEqual(chunks)
  expect(readFileSync(host.traces.getPath(id), 'utf8')).toBe(serializeTraceLines(trace.header, trace.records).join(''))
})

test('an import stores nothing while it runs, nor after it is cancelled or fails', async () => {
  const { host, hostClient, importLines } = await startImportClient()
  const controller = new AbortController()
  const idsDuringImport = []
  // The first binary frame shows that the host has begun to mask the records.
  hostClient.getSocket().on('message', (_data, isBinary) => {
    if (!isBinary || controller.signal.aborted) return
    idsDuringImport.push(host.traces.listIds())
    controller.abort()
  })
  const lines = serializeRecords([request, ...chunks])
  await expect(importLines(lines, controller.signal)).rejects.toMatchObject({
    name: 'AbortError',
  })
  expect(idsDuringImport).toEqual([[]])
  for (const invalidLines of [[], ['not a trace'], lines.slice(1)])
    await expect(importLines(invalidLines)).rejects.toThrow('not a Baton trace')
  expect((await hostClient.callHost('traces.list', { limit: 10 })).count).toBe(0)
  await host.close()
  expect(host.traces.listIds()).toEqual([])
})

test('an echoed credential is masked and a damaged line gets the preceding time, wherever the parts are split', async () => {
  const { traces } = await startHost()
  const createEcho = (text, t) => ({
    type: 'chunk',
    t,
    id: 'a',
    text: `data: ${JSON.stringify({ choices: [{ delta: { content: text } }] })}\n\n`,
  })
  const response = { type: 'response', t: 2, id: 'a', status: 200, headers: [['content-type', 'text/event-stream']] }
  const echoes = [createEcho(API_KEY.slice(0, 10), 3), createEcho(`${API_KEY.slice(10)} `, 4)]
  const id = createTraceId()
  const traceImport = startTraceImport(traces, id)
  const lines = [...serializeRecords([request, response, ...echoes]), 'damaged\n']
  await traceImport.read(Readable.from(lines.map((line) => Buffer.from(line))))
  traceImport.finish()
  const storedText = readFileSync(traces.getPath(id), 'utf8')
  expect(storedText).not.toContain(API_KEY.slice(0, 10))
  expect(storedText).not.toContain(API_KEY.slice(10))
  expect(JSON.parse(storedText.trimEnd().split('\n').at(-1))).toMatchObject({
    t: 4,
    finding: { rule: 'trace-damaged' },
  })
})

test('an upload is rejected unless a window has just started its import', async () => {
  const { host, url, importLines } = await startImportClient()
  const lines = serializeRecords([request])
  const { id } = await importLines(lines)
  for (const uploadId of [id, createTraceId()]) {
    const response = await fetch(new URL(`/imports/${uploadId}`, url), { method: 'PUT', body: lines.join('') })
    expect(response.status).toBe(404)
  }
  expect(host.traces.listIds()).toEqual([id])
})

test('an upload that is interrupted cannot be stored', async () => {
  const { traces } = await startHost()
  const traceImport = startTraceImport(traces, createTraceId())
  async function* readParts() {
    yield Buffer.from(serializeRecords([request]).join(''))
    throw new Error('aborted')
  }
  await traceImport.read(readParts())
  expect(() => traceImport.finish()).toThrow('could not be read to its end')
  expect(traces.listIds()).toEqual([])
})
