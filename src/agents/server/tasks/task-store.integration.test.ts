import { hash } from 'node:crypto'
import { chmodSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import * as fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { createTempDirectory } from '../../../../tests/support/cli'
import { readAllFiles } from '../../../../tests/support/host'
import { hostAgent, createUserMessage } from '../../../../tests/support/hosted-agent'
import { createScriptedAgent } from '../../../../tests/support/scripted-agent'
import {
  countTasks,
  createTaskDirectory,
  getTask,
  listTasks,
  spawnAgentProcess,
} from '../../../../tests/support/task-storage'

test('after a kill, finished tasks are intact, waiting ones resume and running ones have failed', async () => {
  const { dataDir, start } = createTaskDirectory()
  const agentProcess = await spawnAgentProcess(dataDir)
  const [completed, waiting, running] = [
    await agentProcess.send('echo'),
    await agentProcess.send('ask'),
    await agentProcess.send('wait', {}, false),
  ]
  const agent = await start()
  expect((await getTask(agent, running.id)).status.state).toBe('submitted')
  expect((await agent.rpc('tasks/cancel', { id: running.id })).error.message).toContain('another process')

  await agentProcess.kill()
  expect(await getTask(agent, completed.id)).toEqual(completed)
  expect((await agent.send('A1', { taskId: waiting.id })).artifacts[0].parts[0].text).toBe('order: A1')
  expect((await getTask(agent, running.id)).status).toMatchObject({
    state: 'failed',
    message: { parts: [{ text: expect.stringContaining('process ended') }] },
  })
})

test('a running task has failed once its process’s heartbeat expires, even if the pid is in use', async () => {
  const { dataDir, start } = createTaskDirectory()
  const other = await spawnAgentProcess(dataDir)
  const { id } = await other.send('wait', {}, false)
  const agent = await start()
  const name = readdirSync(join(dataDir, 'running')).find((fileName) => fileName.startsWith(`${other.pid}-`))
  const getStateAfterHeartbeatExpiry = async () => {
    utimesSync(join(dataDir, 'running', name), 0, 0)
    return (await getTask(agent, id)).status.state
  }
  await expect.poll(getStateAfterHeartbeatExpiry).toBe('failed')
})

test('a list by state or context finds the tasks of this process and of another', async () => {
  const { dataDir, start } = createTaskDirectory()
  const agent = await start()
  const listTaskIds = async (params) =>
    (await agent.rpc('ListTasks', params, { 'A2A-Version': '1.0' })).result.tasks.map(({ id }) => id)
  const completed = await agent.send('echo')
  await agent.send('count 1 200000')
  const params = { message: createUserMessage('wait'), configuration: { blocking: false } }
  const localTask = (await agent.rpc('message/send', params)).result
  await expect.poll(() => listTaskIds({ status: 'TASK_STATE_WORKING' })).toEqual([localTask.id])
  const otherProcessTask = await (await spawnAgentProcess(dataDir)).send('wait', {}, false)
  expect(await listTaskIds({ status: 'TASK_STATE_SUBMITTED' })).toEqual([otherProcessTask.id])
  expect(await listTaskIds({ contextId: completed.contextId })).toEqual([completed.id])
})

test('two processes that write concurrently lose no task', async () => {
  const { dataDir, start } = createTaskDirectory()
  const [agent, other] = await Promise.all([start(), spawnAgentProcess(dataDir)])
  const sends = Array.from({ length: 100 }, (_, n) => (n % 2 ? agent : other).send(`count 1 ${n * 1000}`))
  for (const task of await Promise.all(sends)) expect(await getTask(agent, task.id)).toEqual(task)
  expect(await countTasks(agent)).toBe(100)
})

test('the task file keeps content exact after a restart, and contains no credential', async () => {
  const { dataDir, start } = createTaskDirectory()
  const agent = await start()
  agent.services.mask.addCredential('secret-of-model')
  const message = createUserMessage('echo secret-of-model', {
    metadata: { apiKey: 'example-1', url: 'https://a.test/?token=9f8e7d6c5b4a' },
  })
  const { id } = (await agent.rpc('message/send', { message, apiKey: 'secret-in-params' })).result
  const pushNotificationConfig = { url: agent.origin, token: 'secret-of-webhook' }
  const { result } = await agent.rpc('tasks/pushNotificationConfig/set', { taskId: id, pushNotificationConfig })
  expect(result.pushNotificationConfig.token).toBe('secret-of-webhook')
  expect(readAllFiles(dataDir)).toContain(id)
  expect(readAllFiles(dataDir)).not.toContain('secret-')
  expect((await getTask(await start(), id)).history[0]).toMatchObject({
    metadata: message.metadata,
    parts: [{ text: 'echo [MASKED]' }],
  })
})

async function expectInMemoryFallback(agent, cause) {
  const { id } = await agent.send('ask')
  expect((await agent.send('A1', { taskId: id })).artifacts[0].parts[0].text).toBe('order: A1')
  expect(await countTasks(agent)).toBe(1)
  expect(agent.services.notices).toEqual([{ en: expect.stringMatching(cause), zh: expect.stringContaining('无法') }])
}

test('an unwritable data directory is reported once, and tasks are kept in memory', async () => {
  const { file } = createTaskDirectory()
  writeFileSync(file, '')
  await expectInMemoryFallback(await hostAgent(createScriptedAgent(), { dataDir: file }), /ENOTDIR|EEXIST|ENOENT/)
})

const isWindows = process.platform === 'win32'

test.skipIf(isWindows)('on a full disk, stored tasks are readable and new ones are kept in memory', async () => {
  const { dataDir, start } = createTaskDirectory()
  const first = await start()
  const waiting = await first.send('ask')
  await first.stop()
  const limited = await spawnAgentProcess(dataDir, { maxFileBlocks: 1 })
  expect(await getTask(limited, waiting.id)).toEqual(waiting)
  expect((await limited.send('A1', { taskId: waiting.id })).artifacts[0].parts[0].text).toBe('order: A1')
  await limited.send('echo')
  expect((await listTasks(limited)).tasks.map(({ status }) => status.state)).toEqual(
    Array(2).fill('TASK_STATE_COMPLETED'),
  )
  expect(await countTasks(limited)).toBe(2)
  expect(limited.getStderr().match(/cannot be saved/g)).toHaveLength(1)
  await limited.kill()
  expect(await getTask(await start(), waiting.id)).toEqual(waiting)
})

test.skipIf(isWindows || process.getuid() === 0)('the tasks in a read-only directory are readable', async () => {
  const { dataDir, start } = createTaskDirectory()
  const first = await start()
  const completed = await first.send('echo')
  await first.stop()
  chmodSync(join(dataDir, 'tasks'), 0o500)
  onTestFinished(() => chmodSync(join(dataDir, 'tasks'), 0o700))
  expect(await getTask(await start(), completed.id)).toEqual(completed)
})

test('the tasks of a version 2 database are still listed by their context', async () => {
  const { file, start } = createTaskDirectory()
  const first = await start()
  const contextIds = ['01a2f7b8-309a-746c-86fc-fceaa5d7649d', '9b1deb4d-3b7d-4bad-9bdd-2b0d7b3dcb6d', '订单 1']
  const tasks = await Promise.all([...contextIds, 'damaged'].map((contextId) => first.send('echo', { contextId })))
  await first.stop()
  const database = new DatabaseSync(file)
  database.function('hash_context_id', (id) => hash('sha256', id, 'base64').slice(0, 22))
  database.exec(`
    UPDATE tasks SET context_hash = hash_context_id(body ->> '$.task.contextId');
    UPDATE tasks SET body = '{"task":' WHERE id = '${tasks.at(-1).id}';
    PRAGMA user_version = 2`)
  database.close()

  const agent = await start()
  for (const [index, contextId] of contextIds.entries())
    expect(await listTasks(agent, { contextId })).toMatchObject({ tasks: [{ id: tasks[index].id }], totalSize: 1 })
  expect(await countTasks(agent)).toBe(4)
})

test('a database from a newer Baton is reported and left untouched', async () => {
  const { file, start } = createTaskDirectory()
  const database = new DatabaseSync(file)
  database.exec('PRAGMA user_version = 4')
  database.close()
  const originalBytes = readFileSync(file)
  await expectInMemoryFallback(await start(), /newer Baton/)
  expect(readFileSync(file)).toEqual(originalBytes)
})

test.each([
  ['header', 0],
  ['tables', 4096],
])('a database with damaged %s is renamed and reported, and new tasks are stored', async (_, offset) => {
  const { dataDir, file, start } = createTaskDirectory()
  const first = await start()
  await first.send('echo')
  await first.stop()
  const damagedBytes = readFileSync(file).fill('x', offset)
  writeFileSync(file, damagedBytes)
  const second = await start()
  const later = await second.send('echo')
  expect(second.services.notices).toMatchObject([{ en: expect.stringContaining('is damaged and was renamed') }])
  const backupName = readdirSync(join(dataDir, 'tasks')).find((name) => /damaged-\d+$/.test(name))
  expect(readFileSync(join(dataDir, 'tasks', backupName)).equals(damagedBytes)).toBe(true)
  expect(await getTask(await start(), later.id)).toEqual(later)
})

test.skipIf(isWindows)('the database, its write-ahead log and the proof are owner-only', async () => {
  const dataDir = createTempDirectory()
  await (await hostAgent(createScriptedAgent(), { dataDir })).send('echo')
  const names = readdirSync(dataDir, { recursive: true }).filter((name) => !/running.\d/.test(name))
  expect(names.filter((name) => /sqlite|agent-/.test(name))).toHaveLength(4)
  expect(names.filter((name) => statSync(join(dataDir, name)).mode & 0o077)).toEqual([])
})

test('a number that a double would change keeps its digits after a restart', async () => {
  const { start } = createTaskDirectory()
  const data = { id: JSON.rawJSON('12345678901234567891'), price: JSON.rawJSON('0.10000000000000000001') }
  const message = createUserMessage('', {
    parts: [
      { kind: 'text', text: 'echo' },
      { kind: 'data', data },
    ],
  })
  const { id } = (await (await start()).rpc('message/send', { message })).result
  expect(await (await (await start()).call('tasks/get', { id })).text()).toContain(JSON.stringify(data))
})

test('a write that waits for another process’s lock does not block other requests', async () => {
  const { file, start } = createTaskDirectory()
  const agent = await start()
  const completed = await agent.send('echo')
  const database = new DatabaseSync(file)
  database.exec('BEGIN IMMEDIATE')
  const blockedSend = agent.send('echo')
  await expect.poll(() => countTasks(agent)).toBe(2)
  expect(await getTask(agent, completed.id)).toEqual(completed)
  database.close()
  const { id } = await blockedSend
  expect((await getTask(await start(), id)).status.state).toBe('completed')
  expect(agent.services.notices).toEqual([])
})

test.each([
  ['two answers', (agent, id) => agent.rpc('message/send', { message: createUserMessage('A2', { taskId: id }) })],
  ['an answer and a cancel', (agent, id) => agent.rpc('tasks/cancel', { id })],
])('of %s from two processes, exactly one takes effect', async (_, sendSecondRequest) => {
  const { dataDir, start } = createTaskDirectory()
  const [first, second] = await Promise.all([spawnAgentProcess(dataDir), spawnAgentProcess(dataDir)])
  const reader = await start()
  for (let round = 0; round < 50; round++) {
    const { id } = await first.send('ask')
    const responses = await Promise.all([
      first.rpc('message/send', { message: createUserMessage('A1', { taskId: id }) }),
      sendSecondRequest(second, id),
    ])
    expect(responses.flatMap(({ result }) => result ?? [])).toEqual([await getTask(reader, id)])
  }
})

test('the pages of any list contain each matching task once, most recent first', async () => {
  const { start } = createTaskDirectory()
  const agent = await start()
  const sends = Array.from({ length: 40 }, (_, index) => {
    const message = createUserMessage(['echo', 'ask', 'throw', 'wait'][index % 4], { contextId: `c${index % 3}` })
    return agent.rpc('message/send', { message, configuration: { blocking: index % 4 !== 3 } })
  })
  await Promise.all(sends)
  const { tasks: allTasks } = await listTasks(agent)
  const sortKeys = allTasks.map(({ id, status }) => `${status.timestamp} ${id}`)
  expect(new Set(sortKeys).size).toBe(40)
  expect(sortKeys).toEqual(sortKeys.toSorted().toReversed())
  const filterArbitrary = fc.record(
    {
      contextId: fc.constantFrom('c0', 'c1', 'other'),
      status: fc.constantFrom(...allTasks.map(({ status }) => status.state)),
      statusTimestampAfter: fc.constantFrom(...allTasks.map(({ status }) => status.timestamp)),
    },
    { requiredKeys: [] },
  )
  await fc.assert(
    fc.asyncProperty(filterArbitrary, fc.integer({ min: 1, max: 15 }), async (filter, pageSize) => {
      const expectedTasks = allTasks
        .filter(({ contextId }) => contextId === (filter.contextId ?? contextId))
        .filter(({ status }) => status.state === (filter.status ?? status.state))
        .filter(({ status }) => status.timestamp >= (filter.statusTimestampAfter ?? ''))
      const pages = [await listTasks(agent, { ...filter, pageSize })]
      while (pages.at(-1).nextPageToken)
        pages.push(await listTasks(agent, { ...filter, pageSize, pageToken: pages.at(-1).nextPageToken }))
      expect(pages.flatMap(({ tasks }) => tasks)).toEqual(expectedTasks)
      expect(pages.at(-1).totalSize).toBe(expectedTasks.length)
    }),
    { numRuns: 40 },
  )
})
