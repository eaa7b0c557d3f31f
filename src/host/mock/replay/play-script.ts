// Turns a script into the items of a response, at the times that a playback allows.
import { getCodec } from '../../../core/protocol/codecs/registry'
import type { HeaderList } from '../../../core/protocol/http'
import { isFinished, isWaiting, type AgentEvent, type Call } from '../../../core/protocol/model'
import { isStreamingOperation } from '../../../core/protocol/operations'
import { agentDisconnectedFailure } from '../../relay/http/failure'
import type { ResponseItem, ResponseItems } from '../../tap/faults/response-pipeline'
import type { Playback } from './playback'
import { createEventScript, type ResponseScript } from './response-script'
import { renderTemplate, type SlotValues } from './template'
import { toStreamUpdates } from './turn-script'

type ChunkItem = Extract<ResponseItem, { kind: 'chunk' }>

const END: ResponseItem = { kind: 'end' }

function renderChunk({ template }: ResponseScript['chunks'][number], values: SlotValues, call: Call): ChunkItem {
  return { kind: 'chunk', chunk: { text: renderTemplate(template, values, call.rpcId) } }
}

/** Ignores the script's timing. */
export function renderScript(script: ResponseScript, call: Call, values: SlotValues = new Map()): ResponseItem[] {
  const { status = 200, headers = [] } = script.head ?? {}
  const chunks = script.chunks.map((chunk) => renderChunk(chunk, values, call))
  const body = script.isBuffered ? chunks[0]?.chunk.text : undefined
  const lengthHeaders: HeaderList = body === undefined ? [] : [['Content-Length', String(Buffer.byteLength(body))]]
  return [{ kind: 'head', status, headers: headers.concat(lengthHeaders) }, ...chunks, END]
}

export const renderEvent = (event: AgentEvent, call: Call, values?: SlotValues): ResponseItem[] =>
  renderScript(createEventScript(call, [{ delayMs: 0, event }]), call, values)

function renderCancellation(playback: Playback, call: Call, hasSentHead: boolean): ResponseItem[] {
  const task = playback.readTask()
  const update: AgentEvent = { kind: 'status-update', taskId: task.id, contextId: task.contextId, status: task.status }
  const isUpdate = hasSentHead && isStreamingOperation(call.operation)
  return renderEvent(isUpdate ? update : { kind: 'task', task }, call, playback.values).slice(hasSentHead ? 1 : 0)
}

export function playScript(script: ResponseScript, playback: Playback, call: Call, signal: AbortSignal): ResponseItems {
  const { isBuffered, chunks, end } = script
  const isDue = isBuffered && playback.isDue(Math.max(chunks[0]?.delayMs ?? 0, end.delayMs))
  return isDue ? renderScript(script, call, playback.values) : playTimedScript(script, playback, call, signal)
}

async function* playTimedScript(
  { head, chunks, end }: ResponseScript,
  playback: Playback,
  call: Call,
  signal: AbortSignal,
): AsyncGenerator<ResponseItem> {
  if (head) {
    if (!playback.isDue(head.delayMs) && !(await playback.waitUntilDue(head.delayMs, signal)))
      return yield* renderCancellation(playback, call, false)
    yield { kind: 'head', status: head.status, headers: head.headers }
  }
  for (const chunk of chunks) {
    if (!playback.isDue(chunk.delayMs) && !(await playback.waitUntilDue(chunk.delayMs, signal)))
      return yield* renderCancellation(playback, call, true)
    yield renderChunk(chunk, playback.values, call)
  }
  const isDue = await playback.waitUntilDue(end.ending === 'none' ? Infinity : end.delayMs, signal)
  const isBodyComplete = chunks.length > 0 && !isStreamingOperation(call.operation)
  if (!isDue && !isBodyComplete) return yield* renderCancellation(playback, call, !!head)
  yield end.ending === 'cut' || !head ? { kind: 'end', failure: agentDisconnectedFailure } : END
}

/** Sends the current task and its later events. In 1.0, the stream also follows the task's next turns. */
export async function* playSubscription(
  first: Playback,
  call: Call,
  signal: AbortSignal,
): AsyncGenerator<ResponseItem> {
  const { lastEvent } = first
  yield* renderEvent({ kind: 'task', task: first.readTask(lastEvent) }, call, first.values).slice(0, -1)
  let playback: Playback | undefined = first
  while (playback) {
    const { turn, values }: Playback = playback
    const laterEvents = turn.events.filter(({ seq }) => playback !== first || seq > (lastEvent?.seq ?? 0))
    for (const chunk of createEventScript(call, toStreamUpdates(turn, laterEvents)).chunks)
      if (await playback.waitUntilDue(chunk.delayMs, signal)) yield renderChunk(chunk, values, call)
    const { state }: Playback = playback
    const hasEnded: boolean = isFinished(state) || (isWaiting(state) && !getCodec(call).supportsSubscribeWhileWaiting)
    while (!hasEnded && !playback.isCanceled && !playback.next) await playback.waitForChange(signal)
    if (playback.isCanceled) return yield* renderCancellation(playback, call, true)
    playback = hasEnded ? undefined : playback.next
  }
  yield END
}
