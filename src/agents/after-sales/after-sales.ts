import type { AgentDefinition, AgentOutput, Turn } from '../api'
import { startToolServer } from './tool-server'

const MAX_PORT = 65_535
const TOOL_PORT_OFFSET = 10_000

/** Derived from `agentPort`, so that the MCP calls in a stored trace can be sent again after a restart. */
export function getToolServerPort(agentPort: number): number {
  return agentPort + TOOL_PORT_OFFSET <= MAX_PORT ? agentPort + TOOL_PORT_OFFSET : agentPort - TOOL_PORT_OFFSET
}

/** The dialogue and its vocabulary load on first use. */
async function* answerMessage(turn: Turn): AsyncGenerator<AgentOutput> {
  const { answerInquiry } = await import('./dialogue')
  yield* answerInquiry(turn)
}

export const afterSalesExamples = [
  '订单A1001，耳机有一边没声音，收到10天了，还能换吗？',
  'Order A1001: one earphone has no sound. Can I exchange it?',
]

export const afterSales: AgentDefinition = {
  id: 'after-sales',
  title: { en: 'After-sales', zh: '售后' },
  port: 8081,
  card: {
    name: 'after_sales_agent',
    description:
      "Advises on exchanges, from a demo shop's orders and its fictional policy. It only reads: it cannot refund, exchange or approve.",
    streaming: false,
    inputModes: ['text/plain', 'text/markdown'],
    outputModes: ['text/markdown', 'text/plain', 'application/json'],
    skills: [
      {
        id: 'after_sales_consultation',
        name: 'After-sales consultation',
        description:
          'Looks up an order and the exchange policy, asks for what is missing, and says whether the customer can apply.',
        tags: ['after-sales', 'order'],
        examples: afterSalesExamples,
      },
    ],
  },
  answer: answerMessage,
  start: ({ services, port }) => startToolServer(services, getToolServerPort(port)),
}
