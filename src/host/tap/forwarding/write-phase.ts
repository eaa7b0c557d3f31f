// A proxy first reads from every ready connection, and then writes to all of them. A write to a sleeping process must
// wake it, which costs more than the write itself, and consecutive writes find it awake.
import { setImmediate as waitForCheckPhase } from 'node:timers/promises'

let nextWritePhase: Promise<void> | undefined

/** Resolves for all of its callers at once, when this iteration of the event loop has finished its reads. */
export function waitForWritePhase(): Promise<void> {
  nextWritePhase ??= waitForCheckPhase().then(() => {
    nextWritePhase = undefined
  })
  return nextWritePhase
}
