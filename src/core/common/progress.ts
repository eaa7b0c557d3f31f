/** `fraction` is the completed part of an operation, from 0 to 1. */
export type ProgressListener = (fraction: number) => void

export interface ProgressOptions {
  /** Cancels the operation, which then rejects with the signal's reason. */
  signal: AbortSignal
  onProgress: ProgressListener
}

const ITEMS_PER_REPORT = 1024

/** Returns the listener for a stage that covers the range from `start` to `end` of the whole operation. */
export function scaleProgress(onProgress: ProgressListener | undefined, start: number, end: number): ProgressListener {
  return (fraction) => onProgress?.(start + fraction * (end - start))
}

/** Iterates over `items`, and reports how many of them have been consumed. */
export function* trackProgress<Item>(items: readonly Item[], onProgress: ProgressListener): Generator<Item> {
  for (let index = 0; index < items.length; index++) {
    if (index % ITEMS_PER_REPORT === 0) onProgress(index / items.length)
    yield items[index] as Item
  }
}

/** Settles like `promise`, unless `signal` aborts first. The operation behind `promise` continues. */
export function rejectOnAbort<Result>(promise: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const handleAbort = (): void => reject(signal.reason)
    if (signal.aborted) handleAbort()
    signal.addEventListener('abort', handleAbort)
    void promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', handleAbort))
  })
}
