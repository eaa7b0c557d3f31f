// Selects the exchanges that a mock can replay, and recognises those that a mock has answered.
import { getHeaderValue, isRedirectStatus } from '../protocol/http'
import { isSendOperation } from '../protocol/operations'
import type { Exchange } from './exchange'
import { isUndelivered } from './exchange-delivery'
import type { Trace } from './trace'

/** Every response of a mock has this header. */
export const MOCK_HEADER = 'baton-mock'

export const isMockExchange = ({ response }: Exchange): boolean =>
  getHeaderValue(response?.headers ?? [], MOCK_HEADER) !== undefined

/** True for an A2A call that reached a real agent. After a redirect, that is the repeated call. */
export const isReplayable = (exchange: Exchange): boolean =>
  exchange.call !== undefined &&
  !isUndelivered(exchange) &&
  !isRedirectStatus(exchange.response?.status ?? 0) &&
  !isMockExchange(exchange)

export const isMessageExchange = ({ call }: Pick<Exchange, 'call'>): boolean =>
  !!call?.message && isSendOperation(call.operation)

/** Returns the replayable messages of `trace`, keyed by the party that received them. */
export function groupMessagesByAgent({ exchanges }: Trace): Map<string, Exchange[]> {
  const messageExchanges = exchanges.filter((exchange) => isMessageExchange(exchange) && isReplayable(exchange))
  return Map.groupBy(messageExchanges, ({ callee }) => callee)
}
