import { expect, test } from 'vitest'
import { compileTemplate, renderTemplate } from './template'

const replayChunk = (text, recordedRpcId = 1, rpcId = 2) =>
  renderTemplate(compileTemplate(text, recordedRpcId), new Map(), rpcId)

test('equal ids stay equal, and ids of different kinds become different', () => {
  const message = {
    message_id: '1',
    task_id: '1',
    context_id: '1',
    referenceTaskIds: ['1'],
    parts: [{ data: { id: '1' } }],
  }
  const text = JSON.stringify({ jsonrpc: '2.0', id: '1', result: { id: '1', history: [message] } })
  const { id, result } = JSON.parse(replayChunk(text, '1', 7))
  const [{ message_id, task_id, context_id, referenceTaskIds, parts }] = result.history
  expect([id, task_id, referenceTaskIds, parts]).toEqual([7, result.id, [result.id], message.parts])
  expect(new Set(['1', result.id, message_id, context_id]).size).toBe(4)
})

test.each([
  ['2001-02-03T04:05:06.123456+08:00', /^(?!2001).*Z$/],
  ['2001-02-03T04:05:06', /^(?!2001).*\d$/],
  ['yesterday', /^yesterday$/],
])('the timestamp %s keeps its deviation', (timestamp, pattern) => {
  expect(JSON.parse(replayChunk(JSON.stringify({ status: { timestamp } }))).status.timestamp).toMatch(pattern)
})

test('every truncation of an event is replayed unchanged', () => {
  const text = 'id: 4\ndata: {"jsonrpc":"2.0","id":1,"result":{"taskId":"a\\"b","artifact":{"parts":[{"text":"你"}]}}}'
  for (let length = 0; length < text.length; length++)
    expect(replayChunk(text.slice(0, length))).toBe(text.slice(0, length))
  expect(replayChunk(text)).toMatch(/^id: 4\ndata: {"jsonrpc":"2.0","id":2,"result":{"taskId":"[\da-f-]{36}",/)
})
