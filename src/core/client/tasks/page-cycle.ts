// Detects a repeated `nextPageToken` in a task list whose pages the user requests one at a time.
import { tryParseJson } from '../../common/json'
import { readObject, readString } from '../../common/json-fields'
import { getCodec } from '../../protocol/codecs/registry'
import type { Exchange } from '../../trace/exchange'
import type { Trace } from '../../trace/trace'
import { getFirstEvent } from '../connection/request'

function getRequestedPageToken({ call, request }: Exchange): string | undefined {
  const url = URL.parse(request.url)
  if (!call || !url) return undefined
  const body = readObject(tryParseJson(request.body)) ?? {}
  return readString(readObject(getCodec(call).getParams({ method: request.method, url, body }))?.pageToken)
}

function getNextPageToken(trace: Trace, exchange: Exchange): string | undefined {
  const event = getFirstEvent(trace, exchange)
  return event?.kind === 'task-list' ? event.nextPageToken : undefined
}

/** Whether the `nextPageToken` of `listExchange` was used for its own page, or for a page that led to it. */
export function hasRepeatedPageToken(trace: Trace, listExchange: Exchange): boolean {
  const nextPageToken = getNextPageToken(trace, listExchange)
  let pageToken = getRequestedPageToken(listExchange)
  for (const exchange of trace.exchanges.toReversed()) {
    if (!pageToken || pageToken === nextPageToken) break
    const isEarlierPage = exchange.seq < listExchange.seq && exchange.call?.operation === 'list'
    if (isEarlierPage && getNextPageToken(trace, exchange) === pageToken) pageToken = getRequestedPageToken(exchange)
  }
  return pageToken !== undefined && pageToken === nextPageToken
}
