// Lets a window show the trace that `baton watch` or `baton tap` records in another process on the same data directory.
import { join } from 'node:path'
import * as z from 'zod'
import type { CommandTraceEntry } from '../../core/host-api/contract'
import { createJsonFormat, openFileStore } from '../storage/file-store'
import { withDataLock } from '../system/file-lock'
import type { HostStateStore } from '../system/state-store'
import { hasOtherWriter } from './trace-file'
import type { TraceStore } from './trace-store'

const MAX_ANNOUNCEMENTS = 20
/** A process that is killed cannot announce its end, so its trace is polled. */
const POLL_INTERVAL_MS = 1000
const announcementsSchema = z.object({ traces: z.array(z.object({ id: z.string(), announcedAt: z.number() })) })

export interface CommandTraces {
  /** Tells the other processes about a trace whose file exists. */
  announce(id: string): void
  /** Publishes the traces that are being recorded, and those that were announced since this host started. */
  reload(): void
}

export function openCommandTraces(dataDir: string, traces: TraceStore, state: HostStateStore): CommandTraces {
  const format = createJsonFormat(1, announcementsSchema)
  const file = openFileStore(join(dataDir, 'command-traces.json'), format, state.addNotice)
  const startTime = Date.now()
  let pollTimer: NodeJS.Timeout | undefined

  function readEntries(): CommandTraceEntry[] {
    return (file.read()?.traces ?? []).flatMap(({ id, announcedAt }) => {
      try {
        const isRecording = hasOtherWriter(traces.getPath(id))
        if (!isRecording && announcedAt < startTime) return []
        const { kind, title } = traces.getHeader(id)
        return [{ traceId: id, kind, title, isRecording }]
      } catch {
        // The trace has been deleted.
        return []
      }
    })
  }

  function reload(): void {
    const commandTraces = readEntries()
    const knownIds = new Set(state.current.commandTraces.map(({ traceId }) => traceId))
    if (commandTraces.some(({ traceId }) => !knownIds.has(traceId)))
      state.set({ tracesChanged: state.current.tracesChanged + 1 })
    state.setChanged({ commandTraces })
    clearTimeout(pollTimer)
    if (commandTraces.some(({ isRecording }) => isRecording)) pollTimer = setTimeout(reload, POLL_INTERVAL_MS).unref()
  }

  return {
    announce(id) {
      const announcement = { id, announcedAt: Date.now() }
      // Taking the lock makes each window's host call `reload`. The trace's own writes report an unwritable directory.
      withDataLock(dataDir, () =>
        file.update((stored) => ({ traces: [...(stored?.traces ?? []), announcement].slice(-MAX_ANNOUNCEMENTS) })),
      ).catch(() => {})
    },
    reload,
  }
}
