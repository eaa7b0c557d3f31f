// The host's end of each window's socket. A session persists while its socket is disconnected.
import type { WebSocket } from 'ws'
import { parseExactJson } from '../../core/common/json-number'
import type { HostState } from '../../core/host-api/contract'
import type {
  CallName,
  CallHandlers,
  HostBatch,
  SocketReply,
  SocketCall,
  WindowBatch,
} from '../../core/host-api/socket'
import { Problem, getProblemText } from '../../core/common/problem'
import { createHostHandlers } from './host-handlers'
import type { Host } from '../host'
import type { TraceImport } from '../traces/trace-import'
import { followTraceLog } from './trace-follower'
import { createWindowTraceSession, type RunOwners, type WindowTraceSession } from './trace-handlers'

const SESSION_EXPIRY_MS = 10 * 60_000
/** State changes within this delay share one message. A reply is sent without delay. */
const STATE_BATCH_DELAY_MS = 20

interface WindowSession {
  handlers: CallHandlers<CallName>
  traces: WindowTraceSession
  /** By call number. Kept until the window acknowledges them, so that a resent call is not executed twice. */
  replies: Map<number, Promise<SocketReply>>
  followers: Map<string, () => void>
  detach?(): void
  expiryTimer?: NodeJS.Timeout
}

async function executeCall(handlers: CallHandlers<CallName>, { n, name, params }: SocketCall): Promise<SocketReply> {
  try {
    return { n, result: await handlers[name](params as never) }
  } catch (error) {
    return { n, problem: { text: getProblemText(error), kind: error instanceof Problem ? error.kind : 'failed' } }
  }
}

/** Keeps one message in flight and merges later changes, so that only the latest state is queued for a stalled window. */
function createBatchSender(socket: WebSocket): {
  queueReply(reply: SocketReply): void
  queueState(change: Partial<HostState>): void
} {
  let batch: HostBatch | undefined
  let sending = false

  function sendBatch(): void {
    if (sending || !batch) return
    sending = true
    socket.send(JSON.stringify(batch), () => {
      sending = false
      if (batch) setImmediate(sendBatch)
    })
    batch = undefined
  }

  return {
    queueReply(reply) {
      batch ??= { replies: [], state: {} }
      batch.replies.push(reply)
      if (batch.replies.length === 1) setImmediate(sendBatch)
    },
    queueState(change) {
      if (!batch) setTimeout(sendBatch, STATE_BATCH_DELAY_MS)
      batch ??= { replies: [], state: {} }
      Object.assign(batch.state, change)
    },
  }
}

export interface WindowSessions {
  attach(windowId: string, socket: WebSocket): void
  /** Returns the import `id` if a window has started it and its file has not been uploaded. */
  claimUpload(id: string): TraceImport | undefined
}

export function createWindowSessions(host: Host): WindowSessions {
  const sharedHandlers = createHostHandlers(host)
  const sessions = new Map<string, WindowSession>()
  const runOwners: RunOwners = new Map()

  function getOrCreateSession(windowId: string): WindowSession {
    const existing = sessions.get(windowId)
    if (existing) return existing
    const followers: WindowSession['followers'] = new Map()
    function stopFollowing(id: string): void {
      followers.get(id)?.()
      followers.delete(id)
    }
    const traces = createWindowTraceSession(host, runOwners, windowId, stopFollowing)
    const session = { handlers: { ...sharedHandlers, ...traces.handlers }, traces, followers, replies: new Map() }
    sessions.set(windowId, session)
    // A file that was edited by hand is not detected by `watchDataLock`.
    void host.reloadStorage()
    return session
  }

  function followTrace(
    { followers }: WindowSession,
    socket: WebSocket,
    [id, offset]: WindowBatch['follow'][number],
  ): void {
    followers.get(id)?.()
    try {
      followers.set(id, followTraceLog(host.traces.find(id), offset, socket))
    } catch {
      // The trace was deleted while the window was disconnected.
    }
  }

  function attach(windowId: string, socket: WebSocket): void {
    const session = getOrCreateSession(windowId)
    session.detach?.()
    clearTimeout(session.expiryTimer)
    session.traces.reclaimRuns()
    const sender = createBatchSender(socket)
    const unsubscribe = host.state.subscribe(sender.queueState)
    sender.queueState(host.state.current)

    function handleBatch({ calls, answered, follow: followRequests }: WindowBatch): void {
      for (const n of session.replies.keys()) if (n < answered) session.replies.delete(n)
      for (const call of calls) {
        const reply = session.replies.get(call.n) ?? executeCall(session.handlers, call)
        session.replies.set(call.n, reply)
        void reply.then(sender.queueReply)
      }
      for (const followRequest of followRequests) followTrace(session, socket, followRequest)
    }

    const detach = (): void => {
      session.detach = undefined
      socket.off('close', detach).removeAllListeners('message').terminate()
      unsubscribe()
      for (const stop of session.followers.values()) stop()
      session.followers.clear()
      session.traces.releaseRuns()
      session.expiryTimer = setTimeout(session.traces.releaseScratchTraces, SESSION_EXPIRY_MS).unref()
    }
    session.detach = detach
    socket.on('close', detach).on('error', () => socket.terminate())
    socket.on('message', (data) => {
      try {
        handleBatch(parseExactJson(data.toString()) as WindowBatch)
      } catch {
        socket.close(1007, 'The message is not a valid batch of calls.')
      }
    })
  }

  const claimUpload = (id: string): TraceImport | undefined =>
    sessions
      .values()
      .map(({ traces }) => traces.claimUpload(id))
      .find(Boolean)

  return { attach, claimUpload }
}
