// Limits how many students are graded at once, so that Baton's own CPU use does not add to the measured latencies.
import pLimit from 'p-limit'

export const SLOT_COUNT = 16
/** A job that takes longer is mostly waiting for its agent, so it continues without a slot. */
export const SLOT_TIMEOUT_MS = 3000

export type GradingQueue = <Result>(runJob: () => Promise<Result>) => Promise<Result>

async function waitForSlotRelease(job: Promise<unknown>): Promise<void> {
  const timeout = Promise.withResolvers<void>()
  const timer = setTimeout(timeout.resolve, SLOT_TIMEOUT_MS)
  await Promise.race([Promise.allSettled([job]), timeout.promise])
  clearTimeout(timer)
}

export function createGradingQueue(): GradingQueue {
  const runInSlot = pLimit(SLOT_COUNT)
  return async (runJob) => {
    const { job } = await runInSlot(async () => {
      const startedJob = runJob()
      await waitForSlotRelease(startedJob)
      // Returning the promise itself would hold the slot until it settles.
      return { job: startedJob }
    })
    return job
  }
}
