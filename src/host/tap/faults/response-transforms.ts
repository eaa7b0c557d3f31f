// The faults that delay, cut or edit a response on its way through a tap.
import { once } from 'node:events'
import { setTimeout } from 'node:timers/promises'
import { isObject } from '../../../core/common/json'
import { getCodec } from '../../../core/protocol/codecs/registry'
import {
  EVENT_COUNT_BEFORE_DISCONNECT,
  SLOW_EVENT_DELAY_MS,
  SLOW_START_DELAY_MS,
  type Fault,
} from '../../../core/protocol/faults'
import { isEventStream } from '../../../core/protocol/http'
import type { AgentEvent, Call, TaskStatus } from '../../../core/protocol/model'
import { parsePayload } from '../../../core/trace/format/framing'
import type { ExchangeFailure } from '../../../core/trace/format/record'
import { formatEvent } from './local-responses'
import type { ResponseItem, ResponseTransform } from './response-pipeline'

const cutFailure: ExchangeFailure = {
  cause: 'cut',
  text: {
    en: 'Baton closed the connection because the “cut-stream” fault is switched on.',
    zh: 'Baton 断开了连接，因为已打开“切断事件流”故障开关。',
  },
}

const delayResponse: ResponseTransform = async function* (items, signal) {
  await setTimeout(SLOW_START_DELAY_MS, undefined, { signal })
  for await (const item of items)
    yield item.kind === 'chunk' ? await setTimeout(SLOW_EVENT_DELAY_MS, item, { signal }) : item
}

/** A response that is not a stream is cut before its head. */
const cutResponse: ResponseTransform = async function* (items) {
  let eventCount = 0
  for await (const item of items) {
    const isBlockingHead = item.kind === 'head' && !isEventStream(item.headers)
    yield isBlockingHead || item.kind === 'end' ? { kind: 'end', failure: cutFailure } : item
    if (item.kind === 'chunk' && parsePayload(item.chunk.text, true)) eventCount++
    if (eventCount === EVENT_COUNT_BEFORE_DISCONNECT) yield { kind: 'end', failure: cutFailure }
  }
}

/** `editEvent` returns its argument to keep the event's bytes, and undefined to drop the event. */
function createEventTransform(call: Call, editEvent: (event: AgentEvent) => AgentEvent | undefined): ResponseTransform {
  return async function* (items) {
    let status = 200
    let isStream = false
    for await (const item of items) {
      if (item.kind === 'head') {
        status = item.status
        isStream = isEventStream(item.headers)
      }
      const payload = item.kind === 'chunk' ? parsePayload(item.chunk.text, isStream) : undefined
      const event = payload && getCodec(call).decodeEvent(payload, { call, status }, () => {})
      const editedEvent = event && editEvent(event)
      if (editedEvent === event) yield item
      else if (editedEvent?.kind === 'card') yield createChunkItem(JSON.stringify(editedEvent.json))
      else if (editedEvent) yield createChunkItem(formatEvent(editedEvent, call, isStream))
    }
  }
}

const createChunkItem = (text: string): ResponseItem => ({ kind: 'chunk', chunk: { text } })

function advertiseStreaming(event: AgentEvent): AgentEvent {
  if (event.kind !== 'card') return event
  const capabilities = isObject(event.json.capabilities) ? event.json.capabilities : {}
  return { ...event, json: { ...event.json, capabilities: { ...capabilities, streaming: true } } }
}

function removeArtifacts(event: AgentEvent): AgentEvent | undefined {
  if (event.kind === 'task') return { ...event, task: { ...event.task, artifacts: [] } }
  return event.kind === 'artifact-update' ? undefined : event
}

/** Reports a completed task as working. A stream that would have ended with it then stays open. */
function createNeverCompleteTransform(call: Call): ResponseTransform {
  const workingStatus: TaskStatus = { state: 'working' }
  let hasHiddenCompletion = false
  const editEvents = createEventTransform(call, (event) => {
    if (event.kind !== 'task' && event.kind !== 'status-update') return event
    if ((event.kind === 'task' ? event.task : event).status.state !== 'completed') return event
    hasHiddenCompletion = true
    if (event.kind === 'task') return { ...event, task: { ...event.task, status: workingStatus } }
    return { ...event, status: workingStatus, final: false }
  })
  return async function* (items, signal) {
    let isStream = false
    for await (const item of editEvents(items, signal)) {
      if (item.kind === 'head') isStream = isEventStream(item.headers)
      if (item.kind === 'end' && isStream && hasHiddenCompletion && !signal.aborted) await once(signal, 'abort')
      yield item
    }
  }
}

export function createResponseTransform(faults: Fault[], call: Call | undefined): ResponseTransform {
  const transforms: ResponseTransform[] = []
  if (call && faults.includes('refuse-stream')) transforms.push(createEventTransform(call, advertiseStreaming))
  if (call && faults.includes('no-artifact')) transforms.push(createEventTransform(call, removeArtifacts))
  if (call && faults.includes('never-complete')) transforms.push(createNeverCompleteTransform(call))
  if (faults.includes('slow')) transforms.push(delayResponse)
  if (faults.includes('cut-stream')) transforms.push(cutResponse)
  return (items, signal) => transforms.reduce((source, transform) => transform(source, signal), items)
}
