// Turns an exchange or a task into the verdict of a check.
import type { LocalizedText } from '../../common/localized-text'
import { getHeaderValue } from '../../protocol/http'
import { isWaiting, type AgentEvent } from '../../protocol/model'
import type { Exchange } from '../../trace/exchange'
import { describeExchangeFailure, isAuthRejection, isStream } from '../../trace/exchange-summary'
import type { TaskSnapshot } from '../../trace/task-history'
import type { Trace } from '../../trace/trace'
import { getFirstEvent } from '../connection/request'
import { hasTaskEvent } from '../tasks/progress'

export interface CheckVerdict {
  result: 'pass' | 'fail' | 'skip'
  detail?: LocalizedText
}

export const passVerdict: CheckVerdict = { result: 'pass' }
export const createFailVerdict = (detail: LocalizedText): CheckVerdict => ({ result: 'fail', detail })
export const createSkipVerdict = (en: string, zh: string): CheckVerdict => ({ result: 'skip', detail: { en, zh } })

const timeoutMessage: LocalizedText = { en: 'No answer came in time.', zh: '未能按时收到应答。' }

/** A check aborts a request only when its timeout expires, so `aborted` is reported as a timeout. */
const describeFailure = (exchange: Exchange): LocalizedText =>
  !exchange.error && exchange.end?.failure?.cause === 'aborted' ? timeoutMessage : describeExchangeFailure(exchange)

/** The Go SDK's codes for 401 and 403. The specification leaves these to each server (1.0 §3.3.2). */
const AUTH_ERROR_CODES = [-31401, -31403]

export const isAuthError = (exchange: Exchange): boolean =>
  isAuthRejection(exchange) || AUTH_ERROR_CODES.some((code) => code === exchange.error?.code)

export function expectEventKind(trace: Trace, exchange: Exchange, expectedKind: AgentEvent['kind']): CheckVerdict {
  const event = getFirstEvent(trace, exchange)
  return event?.kind === expectedKind ? passVerdict : createFailVerdict(describeFailure(exchange))
}

export function expectErrorCode(exchange: Exchange, expectedCode: number): CheckVerdict {
  if (exchange.error?.code === expectedCode) return passVerdict
  const actual =
    exchange.error || exchange.end?.failure ? describeFailure(exchange) : { en: 'a result', zh: '正常结果' }
  return createFailVerdict({
    en: `Expected the error ${expectedCode}, got: ${actual.en}`,
    zh: `应返回错误 ${expectedCode}，实际是：${actual.zh}`,
  })
}

function describeRejection(reason: LocalizedText | undefined): LocalizedText {
  return {
    en: `The agent rejected the test message. ${reason?.en ?? ''}`.trim(),
    zh: `智能体拒绝了测试消息。${reason?.zh ?? ''}`,
  }
}

/** Passes only if the agent completed the task or asked the caller for something. */
export function evaluateFinalState({ state, problem }: TaskSnapshot): CheckVerdict {
  const detail = { en: `The task is ${state}.`, zh: `任务状态为 ${state}。` }
  if (state === 'completed' || isWaiting(state)) return { result: 'pass', detail }
  return createFailVerdict(state === 'rejected' ? describeRejection(problem) : (problem ?? detail))
}

/** `exchange` is the last attempt to send the message. The client may have got `task` by a fallback or by polling. */
export function evaluateStream(trace: Trace, exchange: Exchange | undefined, task: TaskSnapshot): CheckVerdict {
  if (exchange?.call?.operation !== 'stream')
    return createFailVerdict({ en: 'The agent refused to stream.', zh: '智能体拒绝了流式请求。' })
  if (!hasTaskEvent(trace, exchange)) return createFailVerdict(task.problem ?? describeFailure(exchange))
  if (isStream(exchange)) return evaluateFinalState(task)
  const mediaType = getHeaderValue(exchange.response?.headers ?? [], 'content-type') ?? ''
  return createFailVerdict({
    en: `The Content-Type of the response is "${mediaType}", not "text/event-stream".`,
    zh: `响应的 Content-Type 是“${mediaType}”，而不是“text/event-stream”。`,
  })
}
