// Selects how order numbers are recognized: by a fixed pattern for the sample orders, or from the user's orders.
import type { AgentContext } from '../../shared/agent-definition'
import { createOrderNumberMarker } from '../text/order-number-marker'
import { extractMarkedOrderNumbers, extractOrderNumbers } from '../text/order-numbers'
import type { OrderMap } from './data-files'

export interface OrderNumberFormat {
  /** Returns `message` with its order numbers marked, so that the functions of `order-numbers.ts` find them. */
  markMessage(message: string): string
  extractOrderIds(markedText: string): string[]
  /** Shows a customer what an order number looks like. */
  exampleOrderId: string
}

const sampleFormat: OrderNumberFormat = {
  markMessage: (message) => message,
  extractOrderIds: extractOrderNumbers,
  exampleOrderId: 'A1234',
}

const formatByOrders = new WeakMap<OrderMap, OrderNumberFormat>()

function createFormat(orders: OrderMap): OrderNumberFormat {
  const orderIds = Array.from(orders.values(), ({ id }) => id)
  const [firstId = ''] = orderIds
  return {
    markMessage: createOrderNumberMarker(orderIds),
    extractOrderIds: extractMarkedOrderNumbers,
    // The example must not disclose a real order's number.
    exampleOrderId: /\d/.test(firstId) ? firstId.replaceAll(/\d/g, '0') : firstId.replaceAll(/[a-z]/gi, 'X'),
  }
}

export async function getOrderNumberFormat(services: AgentContext): Promise<OrderNumberFormat> {
  const { ordersFile } = services.getAfterSalesFiles()
  if (!ordersFile) return sampleFormat
  const { readOrders } = await import('./data-files')
  const orders = await readOrders(ordersFile)
  const format = formatByOrders.get(orders) ?? createFormat(orders)
  formatByOrders.set(orders, format)
  return format
}
