import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import {
  createAnswerEvents,
  createChunkEvent,
  createRecordedTrace,
  createStatusEvent,
  createTaskEvent,
  recordStream,
} from '../../../tests/support/trace-fixtures'
import { getPartsText } from '../protocol/model'
import { getTaskSnapshot } from './task-snapshot'

function reduceEvents(events) {
  const trace = createRecordedTrace((sink) => recordStream(sink, events))
  const rules = trace.findings.map(({ rule }) => rule).filter((rule) => rule !== 'no-artifact')
  return { ...getTaskSnapshot(trace.tasks[0]), rules, trace }
}

const reduceTurn = (events, state = 'completed') =>
  reduceEvents([createTaskEvent('working'), ...events, createStatusEvent(state)])

const createArtifactEvent = (artifact, fields = {}) => ({
  ...createChunkEvent('', false),
  artifact: { artifactId: 'a', ...artifact },
  ...fields,
})

function createPartsStatus(state, parts) {
  const event = createStatusEvent(state, 'replaced')
  event.status.message.parts = parts
  return event
}

const createTextPart = (text) => ({ kind: 'text', text })
const createThoughtPart = (text, flag = 'adk_thought') => ({ kind: 'text', text, metadata: { [flag]: true } })
const createWorkingEvents = (texts) => texts.map((text) => createStatusEvent('working', text))

describe('a conforming stream', () => {
  // The small alphabet makes equal chunks, equal artifacts and chunks that extend each other frequent.
  const chunkText = fc.oneof(fc.constantFrom('ha', 'haha', 'a', 'b', 'ab', '好', ''), fc.string({ unit: 'grapheme' }))
  const step = fc.record({
    artifactId: fc.constantFrom('a', 'b', 'report'),
    text: chunkText,
    action: fc.constantFrom('append', 'append', 'append', 'replace', 'status'),
  })

  test('gives its exact text at every record, and no finding above info', async () => {
    await fc.assert(
      fc.property(fc.array(step, { maxLength: 12 }), fc.constantFrom(undefined, 'Finished.'), (steps, finalText) => {
        const textById = new Map([['a', 'ha']])
        const getExpectedText = () => [...textById.values()].filter(Boolean).join('\n\n')
        const events = [createTaskEvent('working'), createChunkEvent('ha', false)]
        const expectedTexts = ['', 'ha']
        for (const { artifactId, text, action } of steps) {
          const append = action === 'append' && textById.has(artifactId)
          if (action !== 'status') textById.set(artifactId, (append ? textById.get(artifactId) : '') + text)
          events.push(
            action === 'status'
              ? createStatusEvent('working', text || 'x')
              : createChunkEvent(text, append, artifactId),
          )
          expectedTexts.push(getExpectedText())
        }
        expectedTexts.push(getExpectedText() || finalText || '')
        const { state, trace } = reduceEvents([...events, createStatusEvent('completed', finalText)])
        const texts = trace.exchanges[0].chunks.map((seq) => getTaskSnapshot(trace.tasks[0], seq).text)
        expect(texts).toEqual(expectedTexts)
        expect([state, trace.findings.filter(({ severity }) => severity !== 'info')]).toEqual(['completed', []])
      }),
      { numRuns: 2000 },
    )
  })

  test('keeps repetitive chunks even if the final status equals half of them', () => {
    const events = createAnswerEvents('ha', 'ha', 'haha').with(-1, createStatusEvent('completed', 'haha'))
    expect(reduceEvents(events)).toMatchObject({ text: 'hahahaha', rules: [] })
  })

  test.each([
    ['no names', {}, {}],
    ['one name', { name: 'result' }, { name: 'result' }],
    ['names that contain "stream"', { name: 'upstream' }, { name: 'downstream' }],
    ['the names draft and final', { name: 'draft' }, { name: 'final' }],
  ])('keeps two artifacts with equal text and %s', (_, first, second) => {
    const parts = [createTextPart('Yes')]
    const events = [
      createArtifactEvent({ ...first, parts }),
      createArtifactEvent({ ...second, artifactId: 'b', parts }),
    ]
    expect(reduceTurn(events)).toMatchObject({ text: 'Yes\n\nYes', rules: [] })
  })
})

describe('working messages', () => {
  test.each([
    [['ha', 'ha', 'haha']],
    [['ha', 'haha', 'hahaha']],
    [['1', '10']],
    [['a', 'ab', 'abc', 'd']],
    [['Call ', 'f', 'fn', 'fns']],
  ])('%j are deltas', (texts) => {
    expect(reduceTurn(createWorkingEvents(texts))).toMatchObject({ text: texts.join(''), rules: [] })
  })

  test.each([
    [['今', '今天', '今天晴', '今天晴'], '今天晴'],
    [['Rain is expected in Oslo', 'Rain is expected in Oslo today.'], 'Rain is expected in Oslo today.'],
    [['Hm. ', 'Rain is due', 'Rain is due at', 'Rain is due at six.', ' Bye.'], 'Hm. Rain is due at six. Bye.'],
  ])('%j are cumulative', (texts, text) => {
    expect(reduceTurn(createWorkingEvents(texts))).toMatchObject({ text, rules: ['status-cumulative'] })
  })
})

describe('a repeated answer', () => {
  test.each([
    ['streaming_result', 'summary'],
    ['a', 'final-answer'],
  ])('in the artifacts %s and %s is used once', (streamedId, finalId) => {
    const task = reduceTurn([
      createChunkEvent('Sun', false, streamedId),
      createChunkEvent('ny', true, streamedId),
      createChunkEvent('Sunny', false, finalId),
    ])
    expect(task).toMatchObject({ text: 'Sunny', rules: ['artifact-repeated'], artifacts: { length: 2 } })
    expect(getPartsText(task.parts)).toBe('Sunny')
  })

  test.each([
    ['Sunny', 'Sunny', 'chunk-repeated'],
    ['Done', 'SunnySunny', 'chunk-may-repeat'],
  ])('in the last chunk, with the final status %s, gives %s', (statusText, text, rule) => {
    const events = createAnswerEvents('Sun', 'ny', 'Sunny').with(-1, createStatusEvent('completed', statusText))
    expect(reduceEvents(events)).toMatchObject({ text, rules: [rule] })
  })
})

test.each([
  [['1', '2', '3'], false, 'abc', ['artifacts-joined']],
  [['out', 'out', 'out'], false, 'a\n\nb\n\nc', []],
  [['out', 'out', 'out'], true, 'a\n\nb\n\nc', []],
])('artifacts named %j with lastChunk %s give %j', (names, lastChunk, text, rules) => {
  const events = ['a', 'b', 'c'].map((id, index) =>
    createArtifactEvent({ artifactId: id, name: names[index], parts: [createTextPart(id)] }, { lastChunk }),
  )
  expect(reduceTurn(events)).toMatchObject({ text, rules })
})

test.each([
  [['Price: 10', '20 items', '.gitignore'], 'Price: 10\n\n20 items\n\n.gitignore', []],
  [['Hel', 'lo', ' there'], 'Hello there', ['artifacts-joined']],
  [['你', '好', '。'], '你好。', ['artifacts-joined']],
])('the artifacts %j, which share a name, give %j', (texts, text, rules) => {
  const artifacts = texts.map((value, index) => ({
    artifactId: `a${index}`,
    name: 'out',
    parts: [createTextPart(value)],
  }))
  expect(reduceTurn(artifacts.map((artifact) => createArtifactEvent(artifact)))).toMatchObject({ text, rules })
  expect(reduceEvents([{ ...createTaskEvent('completed'), artifacts }]).text).toBe(text)
})

test('numbered artifacts in a stored task are joined only if they were streamed separately', () => {
  const artifacts = ['1', '2'].map((name) => ({ artifactId: name, name, parts: [createTextPart(`${name}0`)] }))
  const storedTask = { ...createTaskEvent('completed'), artifacts }
  const streamEvents = [createTaskEvent('working'), ...artifacts.map((artifact) => createArtifactEvent(artifact))]
  expect(reduceEvents([storedTask]).text).toBe('10\n\n20')
  expect(reduceEvents([...streamEvents, storedTask]).text).toBe('1020')
})

describe('reasoning is only in the reasoning field', () => {
  const parts = [createThoughtPart('Hmm.'), createTextPart('Sunny')]
  const completed = createStatusEvent('completed')
  const working = createTaskEvent('working')
  test.each([
    ['an artifact', [working, createArtifactEvent({ parts }), completed]],
    [
      'its own artifact',
      [
        working,
        createArtifactEvent({ artifactId: 'b', parts: [createThoughtPart('Hmm.', 'thought')] }),
        createChunkEvent('Sunny', false),
        completed,
      ],
    ],
    ['working messages', [working, ...parts.map((part) => createPartsStatus('working', [part])), completed]],
    [
      'a status and an artifact',
      [working, createPartsStatus('working', parts), createArtifactEvent({ parts }), completed],
    ],
    ['a question', [working, createPartsStatus('input-required', parts)]],
    ['a Message', [createPartsStatus('completed', parts).status.message]],
  ])('when it is sent in %s', (_, events) => {
    const { reasoning, trace: _trace, ...task } = reduceEvents(events)
    expect({ reasoning, ...task }).toMatchObject({ reasoning: 'Hmm.', text: 'Sunny', rules: ['reasoning-separated'] })
    expect(JSON.stringify(task)).not.toContain('Hmm.')
  })
})

describe('a question in data', () => {
  const properties = { day: { type: 'string', format: 'date', description: 'Departure' }, seat: { enum: ['A', 'B'] } }
  test.each([
    [{ question: '哪一天？', id: 7 }, '哪一天？'],
    [{ id: 'x', value: { prompt: 'Which day?' } }, 'Which day?'],
    [{ name: 'confirm', args: { toolConfirmation: { hint: 'Refund 20?' } } }, 'Refund 20?'],
    [
      { instructions: 'Book a seat.', form: { properties, required: ['day'] } },
      'Book a seat.\n\n- day* (date): Departure\n- seat (A | B)',
    ],
    [{ choices: [1, 2] }, '{"choices":[1,2]}'],
  ])('%j has readable text in a status or an artifact', (data, text) => {
    const parts = [{ kind: 'data', data }]
    const expected = { text, parts: [{ data }], rules: ['question-in-data'] }
    expect(reduceEvents([createTaskEvent('working'), createPartsStatus('input-required', parts)])).toMatchObject(
      expected,
    )
    expect(reduceTurn([createArtifactEvent({ parts })], 'input-required')).toMatchObject(expected)
  })

  test('does not change a question that has text', () => {
    const parts = [createTextPart('Which day?'), { kind: 'data', data: { message: 'internal' } }]
    const events = [createTaskEvent('working'), createPartsStatus('input-required', parts)]
    expect(reduceEvents(events)).toMatchObject({ text: 'Which day?', rules: [] })
  })
})

test('a recorded stream that lost an event is never completed, and has only the text before that event', () => {
  const events = createAnswerEvents('Never ', 'ever ', 'retry').with(2, { kind: 'artifact-updat', text: 'ever ' })
  expect(reduceEvents(events)).toMatchObject({
    state: 'unknown',
    text: 'Never ',
    problem: { en: expect.stringContaining('lost') },
  })
})

describe('an answer with one Message per token', () => {
  const createMessageEvent = (parts, index) => ({ kind: 'message', messageId: `m${index}`, role: 'agent', parts })
  const dataPart = { kind: 'data', data: { a: 1 } }

  test('has, at each record, the text and the data of the Messages so far', async () => {
    const partArbitrary = fc.oneof(fc.constantFrom('ha', ' ', '智').map(createTextPart), fc.constant(dataPart))
    await fc.assert(
      fc.property(fc.array(fc.array(partArbitrary, { minLength: 1 }), { minLength: 2 }), (partLists) => {
        const { trace } = reduceEvents(partLists.map(createMessageEvent))
        for (const [index, seq] of trace.exchanges[0].chunks.entries()) {
          const sentParts = partLists.slice(0, index + 1).flat()
          const { text, parts } = getTaskSnapshot(trace.tasks[0], seq)
          const isData = ({ kind }) => kind === 'data'
          expect(text).toBe(getPartsText(sentParts))
          expect(parts.filter(isData)).toMatchObject(sentParts.filter(isData))
        }
      }),
    )
  })
})
