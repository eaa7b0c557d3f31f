import { expect, onTestFinished, test, vi } from 'vitest'
import { createGradingQueue, SLOT_COUNT, SLOT_TIMEOUT_MS } from './grading-queue'

test('a slot is released when its job ends or exceeds the timeout, and the slow job keeps its result', async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const enqueueJob = createGradingQueue()
  const startedJobs = []
  function runJob() {
    startedJobs.push(Promise.withResolvers())
    return startedJobs.at(-1).promise
  }
  const results = Array.from({ length: 3 * SLOT_COUNT }, () => enqueueJob(runJob).catch(({ message }) => message))
  await vi.advanceTimersByTimeAsync(SLOT_TIMEOUT_MS - 1)
  expect(startedJobs).toHaveLength(SLOT_COUNT)

  startedJobs[0].reject(new Error('canceled'))
  expect(await results[0]).toBe('canceled')
  await vi.advanceTimersByTimeAsync(0)
  expect(startedJobs).toHaveLength(SLOT_COUNT + 1)

  await vi.advanceTimersByTimeAsync(1)
  expect(startedJobs).toHaveLength(2 * SLOT_COUNT)
  startedJobs[1].resolve('passed')
  expect(await results[1]).toBe('passed')
})
