import { describe, expect, onTestFinished, test, vi } from 'vitest'
import {
  sendTestMessage,
  connectToAgent,
  createV1CardFields,
  startStubAgent,
  wireEvents,
  createNonStreamingFields,
} from '../../../../tests/support/stub-agent'
import { getTaskSnapshot } from '../../trace/task-snapshot'
import { textPart } from '../../protocol/model'

const completedResult = { state: 'completed', text: 'Sunny' }
const initialEvents = [wireEvents.task('working'), wireEvents.chunk('Su')]
const replyWithStoredTask = (reply) => reply.result(wireEvents.task('completed', 'Sunny'))
const createNonStreamingCard = (url) => ({ ...createNonStreamingFields(), ...createV1CardFields(url) })
const createProtoTask = (state, fields = {}) => ({ id: 'job', status: { state: `TASK_STATE_${state}` }, ...fields })

describe.each(['cut', 'events'])(
  'a stream that ends early (%s) is resumed without resending the message',
  (closeMethod) => {
    test.each([
      [
        'a snapshot',
        (reply) =>
          reply.events([
            wireEvents.task('working', 'Sun'),
            wireEvents.chunk('ny', true),
            wireEvents.status('completed'),
          ]),
        [],
      ],
      [
        'no snapshot, and so a gap',
        (reply) => reply.events([wireEvents.chunk('ny', true), wireEvents.status('completed')]),
        ['tasks/get'],
      ],
      ['an error', (reply) => reply.error(-32004), ['tasks/get']],
      ['no new event', (reply) => reply.cut([wireEvents.task('working', 'Su')]), ['tasks/get']],
    ])('when subscribing returns %s', async (_, subscribe, expectedMethods) => {
      const { origin, methods } = await startStubAgent({
        'message/stream': (reply) => reply[closeMethod](initialEvents),
        'tasks/resubscribe': subscribe,
        'tasks/get': replyWithStoredTask,
      })
      expect(await sendTestMessage(origin)).toMatchObject({ ...completedResult, violatedRules: ['stream-cut'] })
      expect(methods()).toEqual(['message/stream', 'tasks/resubscribe', ...expectedMethods])
    })
  },
)

test('a result that was stored but not streamed is fetched', async () => {
  const { origin } = await startStubAgent({
    'message/stream': (reply) => reply.events([wireEvents.task('working'), wireEvents.status('completed')]),
    'tasks/get': replyWithStoredTask,
  })
  expect(await sendTestMessage(origin)).toMatchObject(completedResult)
})

test('chunks that came out of order are replaced by the stored task', async () => {
  const events = [
    wireEvents.task('working'),
    wireEvents.chunk('ny', true),
    wireEvents.status('completed'),
    wireEvents.chunk('Sun'),
  ]
  const { origin } = await startStubAgent({
    'message/stream': (reply) => reply.events(events),
    'tasks/get': replyWithStoredTask,
  })
  expect(await sendTestMessage(origin)).toMatchObject({
    ...completedResult,
    violatedRules: ['append-unopened', 'event-after-end'],
  })
})

test('a send that returns early is polled, despite a transient error', async () => {
  const polls = [
    (reply) => reply.result(wireEvents.task('working')),
    (reply) => reply.error(-32603),
    replyWithStoredTask,
  ]
  const { origin } = await startStubAgent(
    {
      'message/send': (reply) => reply.result(wireEvents.task('submitted')),
      'tasks/get': (reply) => polls.shift()(reply),
    },
    createNonStreamingFields,
  )
  expect(await sendTestMessage(origin)).toMatchObject({ ...completedResult, violatedRules: [] })
})

test.each([
  ['no longer has the task', (reply) => reply.error(-32001, 'Never heard of it'), 1],
  ['keeps failing', (reply) => reply.cut(), 5],
  ['reports the state unknown', (reply) => reply.result(wireEvents.task('unknown')), 5],
])('following stops, and keeps the text so far, when the agent %s', async (_, getTask, pollCount) => {
  const { origin, methods } = await startStubAgent({
    'message/stream': (reply) => reply.cut(initialEvents),
    'tasks/get': getTask,
  })
  expect(await sendTestMessage(origin)).toMatchObject({
    state: 'failed',
    text: 'Su',
    problem: { en: expect.stringContaining('stopped following') },
  })
  expect(methods().filter((method) => method === 'tasks/get')).toHaveLength(pollCount)
})

test('a follow-up’s stream stays open when it starts with the waiting task and then pauses', async () => {
  const resumed = Promise.withResolvers()
  const { origin } = await startStubAgent({
    async 'message/stream'(reply) {
      const response = await reply.open([wireEvents.task('input-required')])
      await resumed.promise
      response.end(`data: ${reply.wrap(wireEvents.task('completed', 'Sunny'))}\n\n`)
    },
  })
  const client = await connectToAgent(origin)
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  onTestFinished(() => vi.useRealTimers())
  const sending = client.sendMessage({ parts: [textPart('Monday')], taskId: 'job' })
  await client.trace.waitUntil(() => client.trace.tasks[0]?.statuses.at(-1)?.state === 'input-required')
  // Longer than the client keeps a stream open after a final event.
  await vi.advanceTimersByTimeAsync(2000)
  resumed.resolve()
  expect(getTaskSnapshot(await sending)).toMatchObject(completedResult)
})

test('a follow-up’s stream that closes after the previous question is not treated as a new question', async () => {
  const { origin } = await startStubAgent({
    'message/stream': (reply) => reply.cut([wireEvents.task('input-required')]),
    'tasks/get': replyWithStoredTask,
  })
  expect(await sendTestMessage(origin, { draft: { taskId: 'job' } })).toMatchObject(completedResult)
})

test('an answer that cannot be delivered belongs to the failed send, and not to the waiting task', async () => {
  const server = await startStubAgent({
    'message/stream': (reply) => reply.events([wireEvents.task('input-required')]),
  })
  const { client } = await sendTestMessage(server.origin)
  server.stop()
  // A request on a pooled connection would fail as `cut`, and might have been delivered.
  await expect.poll(() => fetch(server.origin).catch(({ cause }) => cause.code)).toBe('ECONNREFUSED')
  await client.sendMessage({ parts: [textPart('Monday')], taskId: 'job' })
  expect(client.trace.tasks.map((taskHistory) => getTaskSnapshot(taskHistory))).toMatchObject([
    { state: 'input-required', messages: [{ parts: [textPart('Oslo?')] }] },
    { state: 'failed', messages: [{ parts: [textPart('Monday')] }] },
  ])
})

describe('when no response arrives', () => {
  test.each([
    ['the connection closes', (reply) => reply.cut()],
    ['a gateway times out', (reply) => reply.body(504, 'text/plain', 'Timed out')],
  ])('and %s, the task is found by its message', async (_, dropResponse) => {
    const history = []
    const finished = createProtoTask('COMPLETED', {
      history,
      artifacts: [{ artifactId: 'out', parts: [{ text: 'Sunny' }] }],
    })
    const { origin, methods } = await startStubAgent(
      {
        SendMessage: (reply, { params }) => {
          history.push(params.message)
          dropResponse(reply)
        },
        ListTasks: (reply) =>
          reply.result({
            tasks: [{ ...createProtoTask('WORKING'), id: 'other' }, createProtoTask('WORKING', { history })],
          }),
        GetTask: (reply) => reply.result(finished),
      },
      createNonStreamingCard,
    )
    const task = await sendTestMessage(origin)
    expect([task.state, task.text, task.client.trace.tasks.length]).toEqual(['completed', 'Sunny', 1])
    expect(methods()).toEqual(['SendMessage', 'ListTasks', 'GetTask'])
  })

  test('and the task cannot be found, the message is not repeated', async () => {
    const { origin, methods } = await startStubAgent({ 'message/stream': (reply) => reply.cut() })
    expect(await sendTestMessage(origin)).toMatchObject({ state: 'failed', violatedRules: ['answer-lost'] })
    expect(methods()).toEqual(['message/stream'])
  })

  test.each([
    ['completed', 'completed'],
    ['input-required', 'failed'],
  ])('to a follow-up, and the task is %s, the result is %s', async (remoteState, state) => {
    const { origin } = await startStubAgent({
      'message/stream': (reply, { params }) =>
        params.message.taskId ? reply.cut() : reply.events([wireEvents.task('input-required')]),
      'tasks/get': (reply) => reply.result(wireEvents.task(remoteState)),
    })
    const { client } = await sendTestMessage(origin)
    expect(getTaskSnapshot(await client.sendMessage({ parts: [textPart('Monday')], taskId: 'job' })).state).toBe(state)
  })
})

describe('cancel', () => {
  /** Aborts when the agent gets the message, before it has responded. */
  async function cancelDuringSend(sendMethod, handlers, getCardFields = undefined) {
    const controller = new AbortController()
    const server = await startStubAgent(
      {
        ...handlers,
        [sendMethod]: (reply, request) => {
          controller.abort()
          handlers[sendMethod](reply, request)
        },
      },
      getCardFields,
    )
    return { ...(await sendTestMessage(server.origin, { signal: controller.signal })), methods: server.methods() }
  }

  test('waits for the stream to return the task id', async () => {
    const task = await cancelDuringSend('message/stream', {
      'message/stream': (reply) => reply.open(initialEvents),
      'tasks/cancel': (reply) => reply.result(wireEvents.task('canceled')),
    })
    expect(task).toMatchObject({ state: 'canceled', violatedRules: [], methods: ['message/stream', 'tasks/cancel'] })
  })

  test('returns the result of a task that had just finished', async () => {
    const handlers = { 'message/send': (reply) => reply.result(wireEvents.task('working')) }
    const controller = new AbortController()
    function abortAndReply(reply) {
      controller.abort()
      reply.result(wireEvents.task('working'))
    }
    const getHandlers = [abortAndReply, replyWithStoredTask]
    const { origin } = await startStubAgent(
      {
        ...handlers,
        'tasks/get': (reply) => getHandlers.shift()(reply),
        'tasks/cancel': (reply) => reply.error(-32002),
      },
      createNonStreamingFields,
    )
    expect(await sendTestMessage(origin, { signal: controller.signal })).toMatchObject(completedResult)
  })

  test('reports a problem when the agent rejects the cancel', async () => {
    const task = await cancelDuringSend('message/stream', {
      'message/stream': (reply) => reply.open(initialEvents),
      'tasks/cancel': (reply) => reply.error(-32002, 'Too late'),
    })
    expect(task.state).toBe('canceled')
    expect(task.problem.en).toMatch(/did not confirm a cancel: Too late/)
    expect(task.client.trace.exchanges.every(({ end }) => end)).toBe(true)
  })

  test('does not repeat a ListTasks request that timed out', { timeout: 40_000 }, async () => {
    const handlers = { SendMessage: () => {}, ListTasks: () => {} }
    const task = await cancelDuringSend('SendMessage', handlers, createNonStreamingCard)
    expect(task).toMatchObject({ state: 'canceled', methods: ['SendMessage', 'ListTasks'] })
    expect(task.rules).toContain('cancel-unreached')
  })

  test('reports cancel-unreached for a blocking 0.3 send, whose task id is unknown', async () => {
    const task = await cancelDuringSend('message/send', { 'message/send': () => {} }, createNonStreamingFields)
    expect(task).toMatchObject({ state: 'canceled', rules: expect.arrayContaining(['cancel-unreached']) })
  })
})

test('a task known only by its id is followed by subscribing', async () => {
  const { origin } = await startStubAgent({
    'tasks/get': (reply) => reply.result(wireEvents.task('working', 'Su')),
    'tasks/resubscribe': (reply) =>
      reply.events([wireEvents.task('working', 'Sun'), wireEvents.chunk('ny', true), wireEvents.status('completed')]),
  })
  const client = await connectToAgent(origin)
  expect(getTaskSnapshot(await client.followTaskById('job'))).toMatchObject(completedResult)
})
