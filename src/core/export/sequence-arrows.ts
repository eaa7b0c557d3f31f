// The arrows of a sequence diagram.
import type { Exchange } from '../trace/exchange'
import { formatResponseStatus } from '../trace/exchange-summary'
import type { Trace } from '../trace/trace'

export interface Arrow {
  exchange: Exchange
  line: '->>' | '-->>' | '--x'
  label: string
  count: number
}

/** Returns one arrow per request and per event. Consecutive events of an exchange with the same label share one. */
export function collectArrows(trace: Trace): Arrow[] {
  const arrows: Arrow[] = []
  const lastResponseArrows = new Map<Exchange, Arrow>()
  trace.records.forEach((record, seq) => {
    const exchange = trace.getExchangeAt(seq)
    if (!exchange) return
    const addResponseArrow = (label: string, line: Arrow['line'] = '-->>'): void => {
      const previousArrow = lastResponseArrows.get(exchange)
      if (previousArrow?.label === label) {
        previousArrow.count += 1
        return
      }
      const arrow = { exchange, line, label, count: 1 }
      arrows.push(arrow)
      lastResponseArrows.set(exchange, arrow)
    }
    const { kind = 'comment', state } = trace.getSummaryAt(seq) ?? {}
    // A response with no decoded event is labeled with its HTTP status.
    const showsHttpStatus = record.type === 'end' ? !lastResponseArrows.has(exchange) : kind === 'body'
    if (record.type === 'request') arrows.push({ exchange, line: '->>', label: exchange.label, count: 1 })
    else if (record.type === 'end' && record.failure) addResponseArrow(record.failure.cause, '--x')
    else if (showsHttpStatus) addResponseArrow(formatResponseStatus(exchange))
    else if (kind !== 'comment') addResponseArrow(state ? `${kind} ${state}` : kind)
  })
  return arrows
}

/** Gives the events of an exchange that have the same label one arrow, at the position of the first. */
export function mergeRepeatedArrows(arrows: Arrow[]): Arrow[] {
  const arrowByKey = new Map<string, Arrow>()
  for (const arrow of arrows) {
    const key = `${arrow.exchange.seq} ${arrow.line} ${arrow.label}`
    const previousCount = arrowByKey.get(key)?.count ?? 0
    arrowByKey.set(key, { ...arrow, count: previousCount + arrow.count })
  }
  return [...arrowByKey.values()]
}
