import { expect, test } from 'vitest'
import { createAnswerEvents, createRecordedTrace, recordStream } from '../../../../tests/support/trace-fixtures'
import { createExchangeRecorder } from '../../../core/trace/recording/exchange-recorder'
import { getTaskSnapshot } from '../../../core/trace/task-snapshot'
import { advanceCursor, getAdjacentStepSeq } from './timing'

/** One stream whose records are `gapMs` apart. */
function createStreamTrace(chunks, gapMs) {
  let time = 0
  return createRecordedTrace((sink) => {
    const addRecord = (record) => {
      time += gapMs
      sink({ ...record, t: time })
    }
    recordStream(addRecord, createAnswerEvents(...chunks))
  })
}

test('each step forward shows one more event, and each step back hides it', () => {
  const trace = createStreamTrace(['a', 'b', 'c'], 1)
  const cursorSeqs = [-1]
  while (cursorSeqs.at(-1) < trace.records.length - 1) cursorSeqs.push(getAdjacentStepSeq(trace, cursorSeqs.at(-1), 1))
  const texts = cursorSeqs.slice(1).map((cursorSeq) => getTaskSnapshot(trace.tasks[0], cursorSeq).text)
  expect(texts).toEqual(['', '', '', 'a', 'ab', 'abc', 'abc'])
  expect(cursorSeqs.slice(1).map((cursorSeq) => getAdjacentStepSeq(trace, cursorSeq, -1))).toEqual(
    cursorSeqs.slice(0, -1),
  )
})

test('a step to a blocking request stops before its response, and the next step shows the whole response', () => {
  const trace = createRecordedTrace((sink) => {
    const request = { protocol: 'http', from: 'client', to: 'peer', method: 'GET', url: 'http://peer/', headers: [] }
    const recorder = createExchangeRecorder(sink, request)
    recorder.response(200, [['content-type', 'application/json']])
    recorder.data('{}')
    recorder.end()
  })
  expect(trace.records.map(({ type }) => type)).toEqual(['request', 'response', 'chunk', 'end'])
  expect([-1, 0].map((cursorSeq) => getAdjacentStepSeq(trace, cursorSeq, 1))).toEqual([0, 3])
  expect([3, 0].map((cursorSeq) => getAdjacentStepSeq(trace, cursorSeq, -1))).toEqual([0, -1])
})

test('a replay keeps the recorded gaps, divided by its speed', () => {
  const trace = createStreamTrace(['a', 'b', 'c'], 100)
  expect(advanceCursor(trace, -1, 250, { speed: 1, paceDelayMs: 0 })).toEqual([2, 50])
  expect(advanceCursor(trace, -1, 250, { speed: 2, paceDelayMs: 0 })).toEqual([5, 0])
})

test('a long gap between records is clamped', () => {
  expect(advanceCursor(createStreamTrace(['a'], 3_600_000), 0, 3000, { speed: 1, paceDelayMs: 0 })).toEqual([1, 0])
})

test('a pace delays each event, and bounds the total delay of the tokens of a long stream', () => {
  const trace = createStreamTrace(Array(2000).fill('word '), 0.01)
  const timing = { speed: Infinity, paceDelayMs: 500 }
  expect(advanceCursor(trace, -1, 499, timing)[0]).toBe(-1)
  expect(advanceCursor(trace, -1, 1500, timing)[0]).toBe(2)
  expect(advanceCursor(trace, -1, 4000, timing)[0]).toBe(trace.records.length - 1)
})
