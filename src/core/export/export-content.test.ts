// The content of each export: what it must keep, and what it must neutralise.
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import {
  createAnswerEvents,
  createChunkEvent,
  createRecordedTrace,
  createStatusEvent,
  createTaskEvent,
  recordsArbitrary,
  recordStream,
} from '../../../tests/support/trace-fixtures'
import { createTraceHeader } from '../trace/format/record'
import { Trace } from '../trace/trace'
import { exportFormats } from './formats'

const loadViewerHtml = async () => '<script type="application/json" id="trace"></script>'
const exportTrace = async (trace, format, options = {}) =>
  (await exportFormats[format].write(trace, { loadViewerHtml, language: 'en', agents: [], ...options })).join('')

const createDataPart = (data) => ({ kind: 'data', data })
const createMessage = (role, parts) => ({ kind: 'message', role, messageId: crypto.randomUUID(), parts })
const createArtifactEvent = (parts) => ({ ...createChunkEvent('', false), artifact: { artifactId: 'a', parts } })
const createStatusWithParts = (state, parts) => ({
  ...createStatusEvent(state),
  status: { state, message: createMessage('agent', parts) },
})

function recordTurn(sink, message, events) {
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'message/stream', params: { message } })
  recordStream(sink, events, { body })
}

/** Returns the blocks of the report's only task, after its heading and its states. */
async function exportTaskBlocks(write) {
  const report = await exportTrace(createRecordedTrace(write), 'md')
  return report.slice(report.indexOf('###'), report.indexOf('## Findings')).trim().split('\n\n').slice(2)
}

describe('the Markdown report', () => {
  test('has data-only turns, attachments, and the data and file parts of the answer', async () => {
    const attachment = { kind: 'file', file: { name: '发票.pdf', mimeType: 'application/pdf', bytes: 'cGRmIQ==' } }
    const link = { kind: 'file', file: { uri: 'https://files.example/a_b.png' } }
    const blocks = await exportTaskBlocks((sink) => {
      recordTurn(sink, createMessage('user', [attachment]), [
        createTaskEvent('working'),
        createStatusWithParts('input-required', [createDataPart({ form: 'order' })]),
      ])
      recordTurn(sink, { ...createMessage('user', [createDataPart(1001)]), taskId: 't' }, [
        createArtifactEvent([{ kind: 'text', text: 'Refunded' }, createDataPart(true), link]),
        createStatusEvent('completed', 'Allow 3 days'),
      ])
    })
    expect(blocks).toEqual([
      '**Sent**',
      'File: 发票.pdf, application/pdf, 4 bytes',
      '**Asked**',
      '```json\n{\n  "form": "order"\n}\n```',
      '**Sent**',
      '```json\n1001\n```',
      '**Message**',
      '```text\nAllow 3 days\n```',
      '**Answer**',
      '```text\nRefunded\n```',
      '```json\ntrue\n```',
      'File: unnamed',
      '```text\nhttps://files.example/a_b.png\n```',
    ])
  })

  test('has the question of a waiting task, and its draft apart from its reasoning', async () => {
    const events = [
      createTaskEvent('working'),
      createArtifactEvent([
        { kind: 'text', text: 'A draft is needed.', metadata: { adk_thought: true } },
        { kind: 'text', text: 'Draft' },
      ]),
      createStatusEvent('input-required', 'OK?'),
    ]
    const blocks = await exportTaskBlocks((sink) => recordStream(sink, events))
    expect(blocks.slice(2)).toEqual([
      '**Asked**',
      '```text\nOK?\n```',
      '**Reasoning**',
      '```text\nA draft is needed.\n```',
      '**Answer**',
      '```text\nDraft\n```',
    ])
  })

  test('has a Message reply once', async () => {
    const reply = createMessage('agent', [{ kind: 'text', text: 'Sunny' }, createDataPart(21)])
    const blocks = await exportTaskBlocks((sink) => recordStream(sink, [reply]))
    expect(blocks.slice(2)).toEqual(['**Answer**', '```text\nSunny\n```', '```json\n21\n```'])
  })
})

test.each(Object.keys(exportFormats))('the %s export has no raw control character', async (format) => {
  const text = 'a\x1b[2J\x07\x9b31m\x7f'
  const events = [...createAnswerEvents(text), createArtifactEvent([createDataPart(text)])]
  const trace = createRecordedTrace((sink) => recordStream(sink, events, { text, to: text }), text)
  expect(await exportTrace(trace, format)).not.toMatch(/[^\P{Cc}\n]/u)
})

test.each(['md', 'mermaid'])('the %s export names each party in the chosen language', async (format) => {
  const trace = createRecordedTrace((sink) =>
    recordStream(sink, createAnswerEvents('a'), { from: 'outside', to: '5ce7c8' }),
  )
  const agents = [{ id: '5ce7c8', name: { en: 'Translator', zh: '翻译助手' } }]
  const text = await exportTrace(trace, format, { agents, language: 'zh' })
  expect(text).toContain('p0 as 外部调用方\n  participant p1 as 翻译助手')
  expect(text).not.toMatch(/5ce7c8|outside/)
})

describe('the Mermaid diagram', () => {
  test('of a long stream merges repeated events, and says so', async () => {
    const eventPairs = Array.from({ length: 2000 }, () => [createChunkEvent('a'), createStatusEvent('working')])
    const events = [createTaskEvent('submitted'), ...eventPairs.flat(), createStatusEvent('completed')]
    const diagram = await exportTrace(
      createRecordedTrace((sink) => recordStream(sink, events)),
      'mermaid',
    )
    expect(diagram.trim().split('\n  ').slice(3)).toEqual([
      'Note over p0,p1: Folded to fit Mermaid: repeated events of a request share one arrow',
      'p0->>p1: message/stream',
      'p1-->>p0: task submitted',
      'p1-->>p0: artifact-update ×2000',
      'p1-->>p0: status-update working ×2000',
      'p1-->>p0: status-update completed',
    ])
  })

  test('of many parties with long names keeps both ends within the limit, and counts what it omits', async () => {
    const trace = createRecordedTrace((sink) => {
      for (let index = 0; index < 1500; index++)
        recordStream(sink, createAnswerEvents('a'), { to: `agent${index} ${'😀'.repeat(80)}` })
    })
    const diagram = await exportTrace(trace, 'mermaid')
    const [, omittedRequestCount, omittedEventCount] = /(\d+) requests and (\d+) responses/.exec(diagram)
    expect(diagram.length).toBeLessThanOrEqual(50_000)
    expect(diagram).toMatch(/as agent0 .*as agent1499 /s)
    expect(diagram.match(/\d->>/g).length + Number(omittedRequestCount)).toBe(1500)
    expect(diagram.match(/-->>/g).length + Number(omittedEventCount)).toBe(4500)
  })
})

test('any trace exports as a report whose diagram is not folded when it fits', async () => {
  await fc.assert(
    fc.asyncProperty(recordsArbitrary, async (records) => {
      const report = await exportTrace(new Trace(createTraceHeader('run', ''), records), 'md')
      expect(report).toContain('sequenceDiagram')
      expect(report).not.toContain('to fit Mermaid')
    }),
  )
})
