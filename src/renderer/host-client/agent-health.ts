// An agent's health is the outcome of this window's last exchange with it. No request is sent to measure it.
import { describeExchangeFailure } from '../../core/trace/exchange-summary'
import type { LocalizedText } from '../../core/common/localized-text'
import type { Trace } from '../../core/trace/trace'

export interface AgentHealth {
  status: 'answered' | 'failed'
  problem?: LocalizedText
}

/** Calls `onHealth` when the response of the exchange starts, and again when the exchange ends. */
export async function trackAgentHealth(
  trace: Trace,
  exchangeId: string,
  onHealth: (agentId: string, health: AgentHealth) => void,
): Promise<void> {
  for (const phase of ['response', 'end'] as const) {
    await trace.waitUntil(() => trace.getExchange(exchangeId)?.[phase] ?? trace.getExchange(exchangeId)?.end)
    const exchange = trace.getExchange(exchangeId)!
    const { request, response, error, end } = exchange
    // An error with a protocol code, such as "task not found", is a valid response from a healthy agent.
    const isHttpError = (error?.status ?? response?.status ?? 0) >= 400 && error?.code === undefined
    if (end?.failure?.cause === 'aborted' || (isHttpError && !end)) continue
    const problem = isHttpError || end?.failure ? describeExchangeFailure(exchange) : undefined
    onHealth(request.to, { status: problem ? 'failed' : 'answered', problem })
  }
}
