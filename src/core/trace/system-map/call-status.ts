import { tryParseJson } from '../../common/json'
import { readObject } from '../../common/json-fields'
import type { Exchange } from '../exchange'
import { getExchangeStatus, type ExchangeStatus } from '../exchange-status'
import { findLastThroughSeq } from '../seq'
import { isSendExchange } from '../task-index'
import type { Trace } from '../trace'

const toolErrorCache = new WeakMap<Exchange, boolean>()

/** MCP reports an error with HTTP status 200. `exchange` must have ended. */
function hasToolError(trace: Trace, exchange: Exchange): boolean {
  const hasError =
    toolErrorCache.get(exchange) ??
    exchange.chunks.some((seq) => {
      const reply = readObject(tryParseJson(trace.getPayloadAt(seq)?.data))
      return !!reply?.error || readObject(reply?.result)?.isError === true
    })
  toolErrorCache.set(exchange, hasError)
  return hasError
}

/** Returns the seq that a call's result is read at. A send's turn lasts through polls, until its task's next send. */
export function getTurnEndSeq(exchange: Exchange, cursorSeq: number): number {
  if (!isSendExchange(exchange)) return Math.min(cursorSeq, exchange.endSeq ?? Infinity)
  const nextSend = exchange.task?.exchanges.find((other) => other.seq > exchange.seq && isSendExchange(other))
  return Math.min(cursorSeq, Math.max((nextSend?.seq ?? Infinity) - 1, exchange.endSeq ?? Infinity))
}

/** Like `getExchangeStatus`, but a send has the state at the end of its turn, and an MCP error is an error. */
export function getCallStatus(trace: Trace, exchange: Exchange, cursorSeq: number): ExchangeStatus {
  const status = getExchangeStatus(exchange, cursorSeq)
  if (status.kind === 'status' && status.status < 400 && exchange.request.protocol === 'mcp')
    return hasToolError(trace, exchange) ? { kind: 'error' } : status
  if (status.kind !== 'state') return status
  const state = findLastThroughSeq(exchange.task?.path ?? [], getTurnEndSeq(exchange, cursorSeq))?.state
  return { kind: 'state', state: state ?? status.state }
}

export function isFailedStatus(status: ExchangeStatus): boolean {
  switch (status.kind) {
    case 'state':
      return status.state === 'failed' || status.state === 'rejected'
    case 'status':
      return status.status >= 400
    case 'failure':
      return status.cause !== 'aborted'
    case 'error':
      return true
    case 'open':
      return false
  }
}
