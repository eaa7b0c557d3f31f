import { expect, test } from 'vitest'
import {
  createAnswerEvents,
  createRecordedTrace,
  createStatusEvent,
  createTaskEvent,
  recordStream,
} from '../../../tests/support/trace-fixtures'
import { findLatestMatches, findMatches, findUnmetMatcher, isMatchingRecord } from './exchange-matcher'

const trace = createRecordedTrace((sink) => {
  recordStream(sink, createAnswerEvents('a', 'b'))
  recordStream(sink, createAnswerEvents('c').slice(0, -1))
})
const [completeExchange, interruptedExchange] = trace.exchanges
const findInTrace = (matchers, afterSeq = -1, lastSeq = Infinity) => findMatches(trace, matchers, afterSeq, lastSeq)

test('a matcher selects the event, the response or the request, depending on its fields', () => {
  expect(findInTrace({ end: { state: 'completed' }, ok: { status: 200 }, call: { to: 'writer' } })).toEqual({
    end: completeExchange.chunks.at(-1),
    ok: completeExchange.responseSeq,
    call: completeExchange.seq,
  })
})

test('every matcher must match, and all the fields of a matcher must match the same exchange', () => {
  expect(findInTrace({ call: { to: 'writer' }, other: { to: 'hello' } })).toBeUndefined()
  expect(trace.getExchangeAt(findInTrace({ cut: { finding: 'stream-cut' } }).cut)).toBe(interruptedExchange)
  expect(findInTrace({ both: { finding: 'stream-cut', state: 'completed' } })).toBeUndefined()
  expect(findInTrace({ answer: { continues: true } })).toBeUndefined()
})

test('records outside the range from afterSeq to lastSeq do not match', () => {
  const end = { end: { state: 'completed' } }
  expect(findInTrace(end, completeExchange.seq)).toBeUndefined()
  expect(findInTrace(end, -1, completeExchange.chunks.at(-1) - 1)).toBeUndefined()
})

test('isMatchingRecord accepts only the event for a state matcher, and any record of the exchange otherwise', () => {
  expect(completeExchange.chunks.filter((seq) => isMatchingRecord(trace, { state: 'completed' }, seq))).toEqual([
    completeExchange.chunks.at(-1),
  ])
  expect(
    [completeExchange.seq, interruptedExchange.seq, interruptedExchange.chunks[0]].map((seq) =>
      isMatchingRecord(trace, { finding: 'stream-cut' }, seq),
    ),
  ).toEqual([false, true, true])
})

test('findLatestMatches prefers the last attempt, unless only an earlier one has every match', () => {
  const call = { to: 'writer' }
  expect(findLatestMatches(trace, { call, cut: { finding: 'stream-cut' } }, -1, Infinity).call).toBe(
    interruptedExchange.seq,
  )
  expect(findLatestMatches(trace, { call, end: { state: 'completed' } }, -1, Infinity).call).toBe(completeExchange.seq)
})

test('findUnmetMatcher returns the first matcher with no match in the range', () => {
  const matchers = { call: { to: 'writer' }, end: { state: 'completed' } }
  expect(findUnmetMatcher(trace, matchers, -1, Infinity)).toBeUndefined()
  expect(findUnmetMatcher(trace, matchers, completeExchange.seq, Infinity)).toBe(matchers.end)
})

test('text matches a message that contains it in either language, ignoring case', () => {
  const [{ text }] = completeExchange.call.message.parts
  expect(findInTrace({ call: { text: { en: 'absent', zh: text.toUpperCase() } } })).toEqual({
    call: completeExchange.seq,
  })
  expect(findInTrace({ call: { text: { en: 'absent', zh: '没有' } } })).toBeUndefined()
})

const replyMessage = { kind: 'message', role: 'agent', messageId: 'r', parts: [{ kind: 'text', text: 'Booked' }] }
const createStatusEvents = (state) => [createTaskEvent('submitted'), createStatusEvent(state, 'Booked')]

test.each([
  ['text that is split between chunks', createAnswerEvents('Boo', 'KED.'), {}, true],
  ['the other language', createAnswerEvents('已预订'), {}, true],
  ['a Message reply', [replyMessage], {}, true],
  ['a question', createStatusEvents('input-required'), {}, true],
  ['a failure, if the matcher has that state', createStatusEvents('failed'), { state: 'failed' }, true],
  ['a failure', createStatusEvents('failed'), {}, false],
  ['an unfinished stream', createAnswerEvents('Booked').slice(0, -1), {}, false],
  ['text that is only in the request', createAnswerEvents('No'), {}, false],
])('whether answer matches %s', (_, events, fields, isMatch) => {
  const answerTrace = createRecordedTrace((sink) => recordStream(sink, events, { text: 'booked' }))
  const matches = findMatches(answerTrace, { end: { answer: { en: 'booked', zh: '预订' }, ...fields } }, -1, Infinity)
  expect(matches).toEqual(isMatch ? { end: answerTrace.exchanges[0].chunks.at(-1) } : undefined)
})
