// Answers the operations on the tasks that a mock has started.
import { ProtocolError } from '../../../agents/server/errors/protocol-error'
import { copyTask } from '../../../agents/server/tasks/task-updates'
import { getCodec } from '../../../core/protocol/codecs/registry'
import type { AgentEvent, Call, Task } from '../../../core/protocol/model'
import type { TaskQuery } from '../../../core/protocol/operations'
import type { Exchange } from '../../../core/trace/exchange'
import type { ResponseItems } from '../../tap/faults/response-pipeline'
import type { Playback } from './playback'
import { playSubscription, renderEvent, renderScript } from './play-script'
import { createErrorScript, createRecordedScript, encodeEventTemplate } from './response-script'
import { renderTemplate } from './template'

const DEFAULT_PAGE_SIZE = 50

/** Returns undefined unless `exchange` has the operation, version and binding of `call`. */
function renderRecordedResponse(exchange: Exchange, playback: Playback, call: Call): ResponseItems | undefined {
  if (exchange.call?.operation !== call.operation || getCodec(exchange.call) !== getCodec(call)) return undefined
  return renderScript(createRecordedScript(playback.turn.trace, exchange, 'normal'), call, playback.values)
}

function getTask(playback: Playback, call: Call, { historyLength }: TaskQuery): ResponseItems {
  const { lastEvent, isCanceled, values } = playback
  const isUnchanged = lastEvent && !isCanceled && historyLength === undefined
  const recordedResponse = isUnchanged ? renderRecordedResponse(lastEvent.exchange, playback, call) : undefined
  return (
    recordedResponse ?? renderEvent({ kind: 'task', task: copyTask(playback.readTask(), historyLength) }, call, values)
  )
}

/** `call` is a get, a cancel or a subscription. */
export function runTaskOperation(playback: Playback, call: Call, query: TaskQuery, signal: AbortSignal): ResponseItems {
  const { operation } = call
  if (operation !== 'get' && playback.isFinished) {
    const reason = operation === 'cancel' ? 'TASK_NOT_CANCELABLE' : 'UNSUPPORTED_OPERATION'
    throw new ProtocolError(reason, `The task ${playback.taskId} is already ${playback.state}.`)
  }
  const rejection = playback.turn.rejections.get(operation)
  if (rejection?.error)
    return (
      renderRecordedResponse(rejection, playback, call) ?? renderScript(createErrorScript(call, rejection.error), call)
    )
  if (operation === 'subscribe') return playSubscription(playback, call, signal)
  if (operation === 'cancel') playback.cancel()
  return getTask(playback, call, query)
}

/** Each task has its own ids, so it is rendered alone and decoded again. */
function readTaskWithFreshIds(playback: Playback, listCall: Call): Task[] {
  const call: Call = { ...listCall, operation: 'get' }
  const template = encodeEventTemplate({ kind: 'task', task: playback.readTask() }, call)
  const data = renderTemplate(template, playback.values, call.rpcId)
  const event = getCodec(call).decodeEvent({ data }, { call, status: 200 }, () => {})
  return event?.kind === 'task' ? [event.task] : []
}

export function listTaskPage(playbacks: Playback[], call: Call, query: TaskQuery): AgentEvent {
  const { state = 'unknown', pageSize = DEFAULT_PAGE_SIZE, historyLength, includeArtifacts } = query
  const matches = playbacks.filter((playback) => state === 'unknown' || playback.state === state)
  const offset = Number(query.pageToken) || 0
  const tasks = matches
    .slice(offset, offset + pageSize)
    .flatMap((playback) => readTaskWithFreshIds(playback, call))
    .map((task) => copyTask(includeArtifacts ? task : { ...task, artifacts: [] }, historyLength))
  const nextPageToken = offset + pageSize < matches.length ? String(offset + pageSize) : ''
  const totalSize = matches.length
  return { kind: 'task-list', tasks, nextPageToken, pageSize, totalSize, includesArtifacts: includeArtifacts }
}
