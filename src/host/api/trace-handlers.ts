// The handlers of one window's trace calls, and the ownership of runs.
import type { CallHandlers, TraceCalls } from '../../core/host-api/socket'
import { getTimestamp, parties } from '../../core/trace/format/record'
import type { Host } from '../host'
import { hostClosedFailure } from '../relay/http/failure'
import { startTraceImport, type TraceImport } from '../traces/trace-import'
import { createTraceNotFoundError } from '../traces/trace-store'

/** Maps a trace id to the id of the window that executes its run. */
export type RunOwners = Map<string, string>

export interface WindowTraceSession {
  handlers: CallHandlers<keyof TraceCalls>
  /** Called when the socket closes, so that another window can claim this window's runs. */
  releaseRuns(): void
  /** Called on reconnection. Restores the runs that no other window has claimed. */
  reclaimRuns(): void
  /** Called when the session expires. */
  releaseScratchTraces(): void
  /** Returns the import `id` if this window has started it and its file has not been uploaded. */
  claimUpload(id: string): TraceImport | undefined
}

export function createWindowTraceSession(
  { traces, relay, commandCallJoiner }: Host,
  runOwners: RunOwners,
  windowId: string,
  stopFollowing: (id: string) => void,
): WindowTraceSession {
  const scratchTraceIds = new Set<string>()
  const claimedTraceIds = new Set<string>()
  const imports = new Map<string, TraceImport>()
  const expectedUploadIds = new Set<string>()

  function getImport(id: string): TraceImport {
    const traceImport = imports.get(id)
    if (!traceImport) throw createTraceNotFoundError()
    return traceImport
  }

  function discardImport(id: string): void {
    imports.get(id)?.discard()
    imports.delete(id)
    expectedUploadIds.delete(id)
  }

  function releaseRun(id: string): void {
    if (runOwners.get(id) === windowId) runOwners.delete(id)
  }

  function claimRun(id: string): boolean {
    if ((runOwners.get(id) ?? windowId) !== windowId || traces.find(id).hasOtherWriter) return false
    runOwners.set(id, windowId)
    claimedTraceIds.add(id)
    return true
  }

  /** A window that lost its run while disconnected still has a runner, whose steps must be discarded. */
  const hasLostRun = (id: string): boolean => claimedTraceIds.has(id) && runOwners.get(id) !== windowId

  return {
    releaseRuns: () => claimedTraceIds.forEach(releaseRun),
    reclaimRuns() {
      for (const id of claimedTraceIds) if (!runOwners.has(id)) runOwners.set(id, windowId)
    },
    releaseScratchTraces() {
      scratchTraceIds.forEach(traces.releaseTransient)
      imports.keys().forEach(discardImport)
    },
    claimUpload: (id) => (expectedUploadIds.delete(id) ? imports.get(id) : undefined),
    handlers: {
      'trace.create'({ header, scratch }) {
        traces.create(header, scratch)
        if (scratch) scratchTraceIds.add(header.id)
      },
      'trace.find'({ id }) {
        const log = traces.find(id)
        log.flush()
        log.refreshSize()
        if (log.size && !log.read(0, 1).length) throw createTraceNotFoundError()
        return { header: log.header, bytes: log.size }
      },
      'trace.close'({ id }) {
        stopFollowing(id)
        if (scratchTraceIds.delete(id)) traces.releaseTransient(id)
      },
      'import.start'({ id }) {
        imports.set(id, startTraceImport(traces, id))
        expectedUploadIds.add(id)
      },
      'import.waitForHeader': ({ id }) => getImport(id).waitForHeader(),
      'import.getSize': ({ id }) => getImport(id).getSize(),
      'import.finish'({ id }) {
        const notice = getImport(id).finish()
        imports.delete(id)
        return notice
      },
      'import.discard': ({ id }) => discardImport(id),
      'trace.endExchanges'({ id, offset, t, exchanges }) {
        const log = traces.find(id)
        log.flush()
        log.refreshSize()
        // If the log has grown past `offset`, it may already contain the end records of `exchanges`.
        if (log.hasOtherWriter || log.size !== offset) return
        for (const exchange of exchanges)
          if (!log.openExchangeIds.has(exchange))
            log.append({ type: 'end', t, id: exchange, failure: hostClosedFailure })
      },
      'run.claim': ({ id }) => claimRun(id),
      'run.release'({ id }) {
        releaseRun(id)
        claimedTraceIds.delete(id)
      },
      'relay.send'({ id, exchange, request }) {
        commandCallJoiner.start()
        if (!request.step || !hasLostRun(id))
          relay.open({ log: traces.find(id), from: parties.client }, request, exchange)
      },
      'relay.abort': ({ exchange }) => relay.abort(exchange),
      'trace.append'({ id, record }) {
        if (record.type === 'finding' || !hasLostRun(id)) traces.find(id).append({ ...record, t: getTimestamp() })
      },
    },
  }
}
