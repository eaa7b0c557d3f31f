// Runs jobs in time slices, and yields to the event loop between slices.
const SLICE_MS = 8
/** The slice inside the caller's task is shorter, because that task also renders the other panels. */
const INLINE_SLICE_MS = 2

const pendingJobs = new Set<() => void>()
let elapsedMs = 0
let isYielding = false

function runPendingJobs(sliceMs: number): void {
  for (const job of pendingJobs) {
    if (elapsedMs >= sliceMs) break
    pendingJobs.delete(job)
    const start = performance.now()
    job()
    elapsedMs += performance.now() - start
  }
  if (isYielding) return
  isYielding = true
  setTimeout(() => {
    isYielding = false
    elapsedMs = 0
    if (pendingJobs.size) runPendingJobs(SLICE_MS)
  })
}

/** Runs the job now if this slice has time left, else in a later one. Returns a function that cancels it. */
export function scheduleJob(job: () => void): () => void {
  pendingJobs.add(job)
  runPendingJobs(INLINE_SLICE_MS)
  return () => void pendingJobs.delete(job)
}
