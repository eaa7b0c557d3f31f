import type { LocalizedText } from '../common/localized-text'
import type { TaskState } from '../protocol/model'
import type { Exchange } from './exchange'
import type { ExchangeFailure } from './format/record'
import { findLastThroughSeq } from './seq'

interface ResponseStatus {
  kind: 'status'
  status: number
  label: string
}

export type ExchangeStatus =
  | { kind: 'state'; state: TaskState }
  | ResponseStatus
  | { kind: 'failure'; cause: ExchangeFailure['cause']; text: LocalizedText; hasResponse: boolean }
  | { kind: 'error' | 'open' }

/** A call to a child process or to a table uses no HTTP. */
export const isLocalCall = ({ url }: { url: string }): boolean => /^(?:stdio|local):/.test(url)

/** The status of a local call was supplied by Baton, so it is not shown. */
export const getResponseStatus = (exchange: Exchange | undefined, status: number): ResponseStatus => ({
  kind: 'status',
  status,
  label: exchange && isLocalCall(exchange.request) ? 'response' : `HTTP ${status}`,
})

export const hasExchangeEnded = ({ endSeq }: Exchange, cursorSeq: number): boolean =>
  endSeq !== undefined && endSeq <= cursorSeq

/** Returns the exchange's status at `cursorSeq`: a failure, else the state of its task, else its HTTP status. */
export function getExchangeStatus(exchange: Exchange, cursorSeq: number): ExchangeStatus {
  const { call, task, response, end, endSeq = Infinity, error } = exchange
  const ended = hasExchangeEnded(exchange, cursorSeq)
  if (ended && end?.failure) return { kind: 'failure', ...end.failure, hasResponse: response !== undefined }
  if (ended && response && response.status >= 400) return getResponseStatus(exchange, response.status)
  if (ended && error) return { kind: 'error' }
  // A push configuration belongs to a task, but its response does not contain the task's state.
  const state =
    task && !call?.operation.startsWith('push-') && findLastThroughSeq(task.path, Math.min(cursorSeq, endSeq))?.state
  if (state) return { kind: 'state', state }
  return ended && response ? getResponseStatus(exchange, response.status) : { kind: 'open' }
}
