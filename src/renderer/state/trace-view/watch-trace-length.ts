import type { Trace } from '../../../core/trace/trace'
import type { TraceView } from './trace-view-store'

const MAX_THROTTLE_MS = 200
const FRAME_MS = 1000 / 60

/** An update that takes one frame is followed by a pause of one frame, and one that takes three by a pause of nine. */
const getThrottleMs = (updateMs: number): number => Math.min(updateMs ** 2 / FRAME_MS, MAX_THROTTLE_MS)

/** No further record is expected, so the last update needs no throttling. */
const isTraceComplete = ({ records, runRecords }: Trace): boolean =>
  records.at(-1)?.type === (runRecords.length > 0 ? 'run-end' : 'end')

/** A hidden window gets no animation frames. */
function callAfterPaint(callback: () => void): void {
  if (document.hidden) setTimeout(callback, MAX_THROTTLE_MS)
  else requestAnimationFrame(() => setTimeout(callback))
}

/**
 * Updates the view's `length` as records are added, at most once per animation frame. An update has its own task, so
 * that input is handled between React's work and the layout. The longer it takes until the paint, the longer the
 * next update is delayed, so that rendering does not starve the socket, the flow runner or pointer events. Returns the
 * function that stops the updates.
 */
export function watchTraceLength(view: TraceView): () => void {
  const { trace } = view.getState()
  if (!trace) return () => {}
  let isStopped = false
  /** True from the scheduling of an update until its paint. */
  let isUpdating = false
  let throttleTimer: ReturnType<typeof setTimeout> | undefined

  const scheduleUpdate = (): void => {
    if (isStopped || isUpdating || view.getState().length === trace.records.length) return
    if (throttleTimer && !isTraceComplete(trace)) return
    isUpdating = true
    clearTimeout(throttleTimer)
    setTimeout(flushUpdate)
  }
  const endThrottle = (): void => {
    throttleTimer = undefined
    scheduleUpdate()
  }
  const flushUpdate = (): void => {
    if (isStopped) return
    const startTime = performance.now()
    view.setState({ length: trace.records.length })
    callAfterPaint(() => {
      isUpdating = false
      throttleTimer = setTimeout(endThrottle, getThrottleMs(performance.now() - startTime))
      scheduleUpdate()
    })
  }

  const unsubscribe = trace.subscribe(scheduleUpdate)
  return () => {
    isStopped = true
    unsubscribe()
  }
}
