import { Session } from 'node:inspector/promises'
import type { Debugger } from 'node:inspector'
import { setTimeout } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import type { SourceLocation } from './worker-messages'

/** A thread that is inside a native call, such as `execSync`, does not pause. */
const PAUSE_TIMEOUT_MS = 5000

type DebuggerEvent =
  | { method: 'Debugger.scriptParsed'; params: Debugger.ScriptParsedEventDataType }
  | { method: 'Debugger.paused'; params: Debugger.PausedEventDataType }
  | { method: 'Debugger.resumed' }
  | { method?: undefined }

/**
 * Returns the innermost frame in one of `sourcePaths` of the worker whose `name` option is `workerName`. It pauses the
 * worker until it resolves. A worker that is terminated while it is paused never exits, and nor does the process.
 */
export async function findBusyLocation(workerName: string, sourcePaths: string[]): Promise<SourceLocation | undefined> {
  const session = new Session()
  const pathsByScriptId = new Map<string, string>()
  const resumed = Promise.withResolvers<void>()
  let frames: Debugger.CallFrame[] = []
  let lastRequestId = 0
  function sendToWorker(sessionId: string, method: string): void {
    lastRequestId++
    const message = JSON.stringify({ id: lastRequestId, method })
    session.post('NodeWorker.sendMessageToWorker', { sessionId, message }).catch(() => resumed.resolve())
  }
  session.on('NodeWorker.attachedToWorker', ({ params: { sessionId, workerInfo } }) => {
    if (!workerInfo.title.endsWith(workerName)) return
    sendToWorker(sessionId, 'Debugger.enable')
    sendToWorker(sessionId, 'Debugger.pause')
  })
  session.on('NodeWorker.receivedMessageFromWorker', ({ params }) => {
    const event = JSON.parse(params.message) as DebuggerEvent
    if (event.method === 'Debugger.paused') {
      frames = event.params.callFrames
      sendToWorker(params.sessionId, 'Debugger.resume')
    }
    if (event.method === 'Debugger.resumed') resumed.resolve()
    if (event.method !== 'Debugger.scriptParsed') return
    const { scriptId, url } = event.params
    const path = url.startsWith('file:') ? fileURLToPath(url) : url
    if (sourcePaths.includes(path)) pathsByScriptId.set(scriptId, path)
  })
  session.connect()
  try {
    await session.post('NodeWorker.enable', { waitForDebuggerOnStart: false })
    await Promise.race([resumed.promise, setTimeout(PAUSE_TIMEOUT_MS, undefined, { ref: false })])
    for (const { location } of frames) {
      const path = pathsByScriptId.get(location.scriptId)
      if (path) return { path, line: location.lineNumber + 1 }
    }
    return undefined
  } finally {
    session.disconnect()
  }
}
