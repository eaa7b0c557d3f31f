import type { Exchange } from '../trace/exchange'
import { isDamagedLineRecord } from '../trace/files/record-line'
import { isNamedByAddress } from '../trace/server-parties'
import { Trace } from '../trace/trace'

/** Maps each agent that is named only by its card to the first exchange that returned that card. */
function indexCardExchanges(trace: Trace): Map<string, Exchange> {
  const cardExchanges = trace.exchanges.filter(
    ({ request, chunks }) =>
      isNamedByAddress(request) && chunks.some((seq) => trace.getSummaryAt(seq)?.kind === 'card'),
  )
  return new Map(cardExchanges.toReversed().map((exchange) => [exchange.callee, exchange]))
}

/**
 * Returns a new trace with the exchanges of `exchangeIds`, all their descendants, and the cards that name their
 * parties. The finding for a damaged line is kept, because that line may have belonged to one of them.
 */
export function filterTraceByExchanges(trace: Trace, exchangeIds: Iterable<string>): Trace {
  const selectedExchanges = new Set([...exchangeIds].flatMap((id) => trace.getExchange(id) ?? []))
  // Iteration over a Set also visits the items added during it, so this reaches every descendant.
  for (const exchange of selectedExchanges) {
    for (const child of exchange.children) selectedExchanges.add(child)
  }
  const cardExchanges = indexCardExchanges(trace)
  for (const { caller, callee } of selectedExchanges) {
    for (const card of [cardExchanges.get(caller), cardExchanges.get(callee)]) if (card) selectedExchanges.add(card)
  }
  const records = trace.records.filter((record, seq) => {
    const exchange = trace.getExchangeAt(seq)
    return (exchange && selectedExchanges.has(exchange)) || isDamagedLineRecord(record)
  })
  return new Trace(trace.header, records)
}
