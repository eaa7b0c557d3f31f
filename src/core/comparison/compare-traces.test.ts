import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { createTaskReply, openCall, openSend, recordInvoiceSystem } from '../../../tests/support/system-trace'
import {
  createAnswerEvents,
  createRecordedTrace,
  createStatusEvent,
  createTaskEvent,
  recordsArbitrary,
  recordStream,
} from '../../../tests/support/trace-fixtures'
import { createTraceHeader } from '../trace/format/record'
import { Trace } from '../trace/trace'
import { compareTraces } from './compare-traces'

/** Returns `[kind, path, left, right]` for each change between the traces that the two functions record. */
function listChanges(recordLeft, recordRight) {
  const { turns } = compareTraces(createRecordedTrace(recordLeft), createRecordedTrace(recordRight))
  return turns.flatMap(({ changes }) =>
    changes.map(({ kind, path, left, right }) => [kind, path, left?.value, right?.value]),
  )
}

const recordData =
  (data, taskId = undefined) =>
  (sink) =>
    openSend(sink, 'client', 'shop', {}).reply(createTaskReply('completed', data, taskId))

/** Each turn is `request>answer`. */
const recordTurns =
  (...turns) =>
  (sink) => {
    for (const turn of turns) {
      const [text, answer] = turn.split('>')
      recordStream(sink, createAnswerEvents(answer), { text })
    }
  }

function recordAgent(sink, id, port, { answer = 'ok', ...card }) {
  const url = `http://127.0.0.1:${port}/`
  const request = { from: 'client', to: id, method: 'GET', url: `${url}.well-known/agent-card.json`, body: undefined }
  openCall(sink, request).reply({ url, protocolVersion: '0.3.0', skills: [], ...card })
  recordStream(sink, createAnswerEvents(answer), { to: id, url })
}

test('two runs of a system with nested, model and tool calls are the same', () => {
  expect(listChanges(recordInvoiceSystem, recordInvoiceSystem)).toEqual([])
})

test('any trace is the same as itself, and two traces differ in both directions or in neither', async () => {
  const createTrace = (records) => new Trace(createTraceHeader('run', ''), records)
  await fc.assert(
    fc.property(recordsArbitrary, recordsArbitrary, (left, right) => {
      expect(compareTraces(createTrace(left), createTrace(left)).same).toBe(true)
      expect(compareTraces(createTrace(left), createTrace(right)).same).toBe(
        compareTraces(createTrace(right), createTrace(left)).same,
      )
    }),
    { numRuns: 50 },
  )
})

test('chunk boundaries and timing are not differences, and timing is reported', () => {
  const left = createRecordedTrace((sink) => recordStream(sink, createAnswerEvents('Sun', 'ny', ' day')))
  const right = createRecordedTrace((sink) =>
    recordStream(
      (record) => sink({ ...record, t: record.type === 'request' ? 0 : 90_000 }),
      createAnswerEvents('Sunny day'),
    ),
  )
  expect(right.findings.map(({ rule }) => rule)).toContain('slow-answer')
  expect(compareTraces(left, right)).toMatchObject({
    same: true,
    turns: [{ right: { timing: { durationMs: 90_000, firstEventMs: 90_000 } } }],
  })
})

test('a task id, the current time and the agent’s address are ignored inside data', () => {
  function recordRun(offsetMs) {
    const id = crypto.randomUUID()
    const now = Date.now() + offsetMs
    const data = {
      job: id,
      note: `Task ${id} at ${new Date(now).toISOString()}`,
      link: `http://${offsetMs ? 'localhost' : '127.0.0.1'}:3002/report-${id}.pdf`,
      times: [now, now / 1000, new Date(now).toUTCString(), new Date(now).toISOString().slice(0, -1)],
      byTask: { [id]: 1 },
    }
    return recordData(data, id)
  }
  expect(listChanges(recordRun(0), recordRun(4321))).toEqual([])
})

test('a date, a UUID or a number that is content is compared', () => {
  const [left, right] = [1, 2].map((day) => ({
    departs: `2031-05-0${day}T10:00:00Z`,
    customer: crypto.randomUUID(),
    id: `${day}`,
  }))
  expect(listChanges(recordData(left, '1'), recordData(right, '2')).map(([, path]) => path)).toEqual([
    'data.departs',
    'data.customer',
    'data.id',
  ])
})

test('data is compared by path with exact numbers, whatever the key order, and an inserted item shifts nothing', () => {
  const [small, large] = ['9007199254740993', '9007199254740995'].map((digits) => JSON.rawJSON(digits))
  const left = { order: small, items: ['a', 'b', { price: 1 }], 'a.b': null, count: 1 }
  const right = { count: '1', items: ['new', 'a', 'b', { price: 2 }], order: large }
  expect(listChanges(recordData(left), recordData(right))).toEqual([
    ['data', 'data.order', small, large],
    ['data', 'data.items[0]', undefined, 'new'],
    ['data', 'data.items[2].price', 1, 2],
    ['data', 'data["a.b"]', null, undefined],
    ['data', 'data.count', 1, '1'],
  ])
})

test('a missing turn does not shift the turns after it', () => {
  expect(
    listChanges(recordTurns('yes>1', 'b>2', 'yes>3', 'd>4'), recordTurns('b>2', 'yes>three', 'e>5', 'd>4')),
  ).toEqual([
    ['turn', '', '1', undefined],
    ['text', 'text', '3', 'three'],
    ['turn', '', undefined, '5'],
  ])
})

test('a changed request is paired with the turn at its position', () => {
  expect(listChanges(recordTurns('a>1', 'b>2', 'c>3'), recordTurns('a>1', 'x>2', 'c>3'))).toEqual([
    ['request', 'text', 'b', 'x'],
  ])
})

test('the user’s messages in another order differ', () => {
  expect(listChanges(recordTurns('a>1', 'b>2'), recordTurns('b>2', 'a>1'))).toEqual([['order', '', 'after', 'before']])
})

test('nested calls may start and end in any order', async () => {
  const recordBranches = (branches) => (sink) => {
    const desk = openSend(sink, 'client', 'Desk', {})
    for (const [to, city] of branches)
      openSend(sink, 'Desk', to, { city }, { parent: desk.id }).reply(createTaskReply('completed', { to, city }))
    desk.reply(createTaskReply('completed', {}))
  }
  const branches = [
    ['Air', 'Oslo'],
    ['Air', 'Rome'],
    ['Hotel', 'Oslo'],
    ['Air', 'Oslo'],
  ]
  await fc.assert(
    fc.property(fc.shuffledSubarray(branches, { minLength: 4 }), (shuffled) => {
      expect(listChanges(recordBranches(branches), recordBranches(shuffled))).toEqual([])
    }),
    { numRuns: 20 },
  )
})

test('agents are paired by their cards, whatever their ids, ports and order', () => {
  const changes = listChanges(
    (sink) => {
      recordAgent(sink, 'a', 4001, { name: 'Air', version: '1' })
      recordAgent(sink, 'b', 4002, { name: 'Hotel', answer: 'room' })
    },
    (sink) => {
      recordAgent(sink, 'a', 5001, { name: 'Hotel', answer: 'room' })
      recordAgent(sink, 'mock', 5002, { name: 'Air', version: '2' })
    },
  )
  expect(changes.filter(([kind]) => kind !== 'order')).toEqual([['card', 'version', '1', '2']])
})

test('a card that only one trace requested is not a difference', () => {
  expect(listChanges((sink) => recordAgent(sink, 'writer', 3002, { name: 'Writer' }), recordTurns('go>ok'))).toEqual([])
})

test('the number of polls is not a difference', () => {
  const recordPolls = (pollCount) => (sink) => {
    const id = crypto.randomUUID()
    openSend(sink, 'client', 'shop', {}).reply(createTaskReply('submitted', undefined, id))
    const request = { from: 'client', to: 'shop', body: { jsonrpc: '2.0', id: 1, method: 'tasks/get', params: { id } } }
    for (let index = 0; index < pollCount; index++)
      openCall(sink, request).reply(createTaskReply('working', undefined, id))
    openCall(sink, request).reply(createTaskReply('completed', { total: 3 }, id))
  }
  expect(listChanges(recordPolls(0), recordPolls(3))).toEqual([])
})

test('an error is reported with the state, the content and the findings that it changes', () => {
  const recordError = (sink) =>
    openSend(sink, 'client', 'shop', {}).reply({ jsonrpc: '2.0', id: 1, error: { code: -32603, message: 'boom' } })
  expect(listChanges(recordData({ total: 3 }), recordError)).toEqual([
    ['error', 'error', undefined, expect.objectContaining({ code: -32603, message: 'boom' })],
    ['state', 'state', 'completed', 'failed'],
    ['data', 'data', { total: 3 }, undefined],
    ['finding', 'agent-error', undefined, expect.stringContaining('agent-error')],
  ])
})

test('a file is compared by its bytes, and each side links to the record that contains it', () => {
  const [left, right] = ['aGVsbG8=', 'aGVsbE8='].map((bytes) => {
    const artifact = { artifactId: 'f', parts: [{ kind: 'file', file: { name: 'a.txt', bytes } }] }
    const events = [
      createTaskEvent('working'),
      { kind: 'artifact-update', taskId: 't', contextId: 'c', artifact },
      createStatusEvent('completed'),
    ]
    return createRecordedTrace((sink) => recordStream(sink, events))
  })
  const { changes } = compareTraces(left, right).turns[0]
  expect(changes).toMatchObject([{ kind: 'file', path: 'file.checksum' }])
  expect(left.getPayloadAt(changes[0].left.seq).data).toContain('aGVsbG8=')
})
