import { once } from 'node:events'
import { expect, test } from 'vitest'
import { createTempDirectory, runBaton, spawnBaton } from '../support/cli'
import { startPeer } from '../support/host'
import { hostAgent } from '../support/hosted-agent'
import { createScriptedAgent } from '../support/scripted-agent'
import { createV1CardFields, startStubAgent, wireEvents } from '../support/stub-agent'

/** `run` shares the agent's data directory, so the agent lists the tasks that `run` starts. */
async function startScriptedAgent() {
  const definition = createScriptedAgent()
  const { origin, services } = await hostAgent(definition)
  const countSubscriptions = () => services.observed.filter(({ body }) => body?.includes('SubscribeToTask')).length
  return {
    ...definition,
    origin,
    countSubscriptions,
    run: (...args) => runBaton(args, { BATON_DATA_DIR: services.dataDir }),
  }
}

test('a task from send --no-wait is read, listed and followed, and an interrupted subscription leaves it running', async () => {
  const { origin, run, release, aborted, countSubscriptions } = await startScriptedAgent()
  const started = await run('send', origin, 'wait', '--no-wait')
  const taskId = started.stdout.trim()
  expect(started.exit).toBe(0)
  const fetched = await run('task', 'get', origin, taskId, '--json')
  expect(fetched).toMatchObject({
    exit: 0,
    json: { taskId, state: 'working', text: 'po', history: [{ role: 'user' }] },
  })
  expect((await run('task', 'list', origin, '--state', 'working')).stdout).toMatch(
    new RegExp(`^${taskId}  working  .*\n$`),
  )

  const interrupted = spawnBaton(['task', 'subscribe', origin, taskId])
  await expect.poll(countSubscriptions).toBe(1)
  interrupted.kill('SIGINT')
  expect([await once(interrupted, 'exit'), aborted]).toEqual([[1, null], []])

  const subscription = run('task', 'subscribe', origin, taskId)
  await expect.poll(countSubscriptions).toBe(2)
  release()
  expect(await subscription).toMatchObject({ exit: 0, stdout: 'pong\n' })
  expect(await run('task', 'cancel', origin, taskId)).toMatchObject({
    exit: 1,
    stderr: expect.stringContaining('-32002'),
  })
})

test('task cancel does not print the question that the task was waiting on', async () => {
  const { origin, run } = await startScriptedAgent()
  const { taskId, text } = (await run('send', origin, 'ask', '--json')).json
  expect(text).toBe('Which order?')
  expect(await run('task', 'cancel', origin, taskId)).toMatchObject({ exit: 0, stdout: '' })
})

test('task push-config manages a webhook without printing its secrets, and task cancel notifies it', async () => {
  const { origin, run, aborted } = await startScriptedAgent()
  const webhook = await startPeer()
  const { taskId } = (await run('send', origin, 'wait', '--no-wait', '--json')).json
  const runPushConfig = (operation, ...args) => run('task', 'push-config', operation, origin, taskId, ...args, '--json')
  const config = { id: 'hook', url: `${webhook.origin}/hook`, hasToken: true, authenticationScheme: 'Bearer' }
  const secrets = ['--token', 'token-12345678', '--authorization', 'Bearer secret-12345678']
  expect((await runPushConfig('create', config.url, '--id', 'hook', ...secrets)).json).toEqual(config)
  expect((await runPushConfig('get', 'hook')).json).toEqual(config)
  expect((await runPushConfig('list')).json).toEqual({ configs: [config] })

  expect(await run('task', 'cancel', origin, taskId, '--json')).toMatchObject({ exit: 0, json: { state: 'canceled' } })
  expect(aborted).toEqual([taskId])
  await expect.poll(() => webhook.requests[0]?.headers.authorization).toBe('Bearer secret-12345678')
  expect((await runPushConfig('delete', 'hook')).exit).toBe(0)
  expect((await runPushConfig('list')).json).toEqual({ configs: [] })
})

test('send --no-wait completes the task of an agent that runs inside the command', async () => {
  const env = { BATON_DATA_DIR: createTempDirectory() }
  const { stdout } = await runBaton(['send', 'hello', '世界', '--no-wait'], env)
  expect(await runBaton(['task', 'get', 'hello', stdout.trim()], env)).toMatchObject({
    exit: 0,
    stdout: 'hello from a2a: 世界\n',
  })
  expect(await runBaton(['task', 'get', 'hello', 'missing', '--json'], env)).toMatchObject({
    exit: 1,
    json: { error: { kind: 'failed' } },
  })
})

test('send --no-wait does not report the previous question of an answered task, and prints a Message reply', async () => {
  const { origin } = await startStubAgent({
    'message/send': (reply, { params }) =>
      reply.result(
        params.message.taskId ? wireEvents.task('input-required') : { ...wireEvents.message('Sun'), taskId: 'none' },
      ),
    'tasks/get': (reply) => reply.result(wireEvents.task('working')),
  })
  expect(await runBaton(['send', origin, 'Oslo', '--task', 'job', '--no-wait', '--json'])).toMatchObject({
    exit: 0,
    json: { state: 'working' },
  })
  expect(await runBaton(['send', origin, 'Oslo', '--no-wait'])).toMatchObject({ exit: 0, stdout: 'Sun\n' })
})

test('task list fails when the agent repeats its page token', async () => {
  const { origin } = await startStubAgent(
    { ListTasks: (reply) => reply.result({ tasks: [], nextPageToken: 'same' }) },
    createV1CardFields,
  )
  expect(await runBaton(['task', 'list', origin])).toMatchObject({
    exit: 1,
    stdout: '',
    stderr: expect.stringContaining('"same" twice'),
  })
})
