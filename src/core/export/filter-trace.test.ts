import { expect, test } from 'vitest'
import { createWatchedSystem, describeCalls } from '../../../tests/support/watched-system'
import { filterTraceByExchanges } from './filter-trace'

test('selected exchanges keep the cards that name their parties, and no other card', () => {
  const { trace, fetchCard, sendMessage } = createWatchedSystem()
  const ports = { Desk: 7001, Extractor: 7002, Auditor: 7003 }
  for (const name of ['Desk', 'Extractor', 'Auditor', 'Extractor']) fetchCard(`http://localhost:${ports[name]}`, name)
  sendMessage('http://127.0.0.1:7001', { callerPorts: [] })
  const { exchange } = sendMessage('http://127.0.0.1:7002', { callerPorts: [7001] })
  const selectedTrace = filterTraceByExchanges(trace, [exchange.id])
  expect(describeCalls(selectedTrace)).toEqual(['Desk > Extractor'])
  expect(selectedTrace.exchanges).toHaveLength(3)
})
