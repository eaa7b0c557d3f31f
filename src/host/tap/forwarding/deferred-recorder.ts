// Records a response just after it has been written to its caller, which therefore does not wait for the recording.
import type { ResponseHandler } from '../../relay/http/http-client'
import { waitForWritePhase } from './write-phase'

type RecordingStep = (recorder: ResponseHandler) => void

/** Passes each part of a response to all of `recorders`, in the iteration of the event loop in which it arrived. */
export function createDeferredRecorder(recorders: ResponseHandler[]): ResponseHandler {
  const pendingSteps: RecordingStep[] = []
  function runSteps(): void {
    for (const step of pendingSteps.splice(0)) recorders.forEach(step)
  }
  function addStep(step: RecordingStep): void {
    if (recorders.length === 0 || pendingSteps.push(step) > 1) return
    // The second microtask follows the writes to all callers.
    void waitForWritePhase().then(() => queueMicrotask(runSteps))
  }

  return {
    response: (status, headers) => addStep((recorder) => recorder.response(status, headers)),
    data: (bytes) => addStep((recorder) => recorder.data(bytes)),
    end(failure) {
      addStep((recorder) => recorder.end(failure))
      // The cause may be that the host is closing its traces.
      if (failure) runSteps()
    },
  }
}
