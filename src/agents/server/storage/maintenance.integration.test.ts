import { DatabaseSync } from 'node:sqlite'
import * as fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { copyVersion1DataDirectory } from '../../../../tests/support/data-directory'
import { readAllFiles, startHost } from '../../../../tests/support/host'
import {
  countTasks,
  createRpcClient,
  createTaskDirectory,
  getTask,
  spawnAgentProcess,
} from '../../../../tests/support/task-storage'
import { taskStates, textPart } from '../../../core/protocol/model'
import { createMask } from '../../../core/trace/masking/mask'
import { openTaskStore } from '../tasks/task-store'
import { createNextRevision, createStatus, createTask } from '../tasks/task-updates'
import { deleteAgentTasks, deleteFinishedTasks, getTaskStorageBytes } from './maintenance'
import { getDatabasePath } from './task-paths'
import { getActiveVacuum, vacuumDatabase } from './vacuum'

test('deleting old finished tasks frees their space, and keeps recent, waiting and running tasks', async () => {
  const { dataDir, start } = createTaskDirectory()
  const [agent, other, killed] = await Promise.all([start(), spawnAgentProcess(dataDir), spawnAgentProcess(dataDir)])
  await Promise.all(Array.from({ length: 250 }, () => other.send(`confidential ${'x'.repeat(10_000)}`)))
  await killed.send('wait', {}, false)
  await killed.kill()
  const keptTasks = [await agent.send('ask'), await other.send('wait', {}, false)]
  keptTasks.push(await createRpcClient(agent.endpoint).send('wait', {}, false))
  const recent = await agent.send('echo')
  expect(getTaskStorageBytes(dataDir)).toBeGreaterThan(5_000_000)

  expect(await deleteFinishedTasks(agent.services, new Date(recent.status.timestamp))).toBe(251)
  expect(getTaskStorageBytes(dataDir)).toBeLessThan(200_000)
  for (const { id } of [...keptTasks, recent]) expect(await getTask(other, id)).toMatchObject({ id })
  expect(await countTasks(other)).toBe(3)
  expect(readAllFiles(dataDir)).not.toContain('confidential')
})

test.each([50, 100, 1500])(
  'no deleted text remains beside kept tasks, at up to %i words a message',
  async (maxWordCount) => {
    const { dataDir } = createTaskDirectory()
    const dependencies = { dataDir, mask: createMask(), showNotice: expect.unreachable }
    const store = openTaskStore('scripted', dependencies, new Map())
    onTestFinished(store.close)
    const wordCount = fc.noBias(fc.integer({ min: 1, max: maxWordCount }))
    const samples = await fc.sample(fc.tuple(fc.noBias(fc.boolean()), wordCount, wordCount), { numRuns: 1000, seed: 1 })
    // The rows of a batch grow after all are inserted, so SQLite moves them between pages.
    async function saveTask([isKept, firstCount, secondCount]) {
      const word = isKept ? 'retained    ' : 'confidential'
      const createMessage = (count) => ({ messageId: 'm', role: 'user', parts: [textPart(word.repeat(count))] })
      const submitted = createTask(createMessage(firstCount), 'baton')
      await store.save(submitted)
      const status = createStatus(isKept ? 'input-required' : 'completed')
      await store.save(createNextRevision(submitted, status, createMessage(secondCount)))
    }
    for (let offset = 0; offset < samples.length; offset += 20)
      await Promise.all(samples.slice(offset, offset + 20).map(saveTask))
    const keptCount = samples.filter(([isKept]) => isKept).length
    expect(await deleteFinishedTasks(dependencies, new Date('2999-01-01'))).toBe(samples.length - keptCount)
    expect((await store.list({ owners: ['baton'], states: ['input-required'], limit: 1 })).totalCount).toBe(keptCount)
    expect(readAllFiles(dataDir).includes('confidential')).toBe(false)
  },
)

test('during a vacuum tasks are read, and a write waits for it beyond the lock timeout', async () => {
  const { dataDir } = createTaskDirectory()
  const store = openTaskStore('scripted', { dataDir, mask: createMask(), showNotice: expect.unreachable }, new Map())
  onTestFinished(store.close)
  const saveTask = () => store.save(createTask({ messageId: 'm', role: 'user', parts: [textPart('x')] }, 'baton'))
  await saveTask()
  const path = getDatabasePath(dataDir, 'scripted')
  // This lock keeps the vacuum from ending, and only the event loop can release it.
  using lockHolder = new DatabaseSync(path)
  lockHolder.exec('BEGIN IMMEDIATE')
  const vacuum = vacuumDatabase(path, 60_000)
  let now = 0
  using clock = vi.spyOn(performance, 'now').mockImplementation(() => {
    now += 60_000
    return now
  })
  const saving = saveTask()
  await expect.poll(() => clock.mock.calls.length).toBeGreaterThan(0)
  expect((await store.list({ owners: ['baton'], states: taskStates, limit: 5 })).totalCount).toBeGreaterThan(0)
  lockHolder.exec('COMMIT')
  await Promise.all([vacuum, saving])
  expect(lockHolder.prepare('SELECT count(*) AS count FROM tasks').get().count).toBe(2)
  expect(getActiveVacuum(path)).toBeUndefined()
})

test('a vacuum of a missing database rejects with the cause', async () => {
  const path = getDatabasePath(createTaskDirectory().dataDir, 'missing')
  await expect(vacuumDatabase(path, 0)).rejects.toThrow('unable to open database file')
})

test('deletion covers the files of storage version 1, and one agent’s deletion affects no other', async () => {
  const { dataDir, serverDependencies } = await startHost({ dataDir: copyVersion1DataDirectory() })
  await deleteAgentTasks(serverDependencies, 'hello')
  expect(await deleteFinishedTasks(serverDependencies, new Date(0))).toBe(0)
  await deleteAgentTasks(serverDependencies, 'order-desk')
  expect(await deleteFinishedTasks(serverDependencies, new Date('2999-01-01'))).toBe(2)
  const taskFiles = readAllFiles(`${dataDir}/tasks`)
  expect(taskFiles).toContain('My earphones are broken')
  expect(taskFiles).not.toMatch(/from curl|Order desk|Bonjour/)
})
