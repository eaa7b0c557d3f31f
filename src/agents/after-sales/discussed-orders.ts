// The orders that a conversation has had an answer about, so that the customer can return to one of them.
import * as z from 'zod'
import { complaintSchema } from './complaint/complaint'
import { getItemPatterns } from './complaint/item-patterns'
import { normalizeWords } from './text/normalize'

export const discussedOrderSchema = z.object({
  orderId: z.string(),
  product: z.object({ en: z.string(), zh: z.string() }),
  /** The customer's messages about the order, up to the last answer. */
  words: z.string(),
  complaint: complaintSchema,
})
export type DiscussedOrder = z.output<typeof discussedOrderSchema>

const PUNCTUATION_BOUNDARY_PATTERN = /(?<=[,.;?!，。；？！])/

/** Returns the order whose product `text` names first. */
function findNamedOrder(text: string, orders: DiscussedOrder[]): DiscussedOrder | undefined {
  const words = normalizeWords(text)
  const mentions = orders.map((order) => {
    // A name with no English or Chinese word gives a pattern that matches the empty string.
    const match = getItemPatterns(order.product).productNames.exec(words)
    return { order, index: match?.[0] ? match.index : -1 }
  })
  return mentions.filter(({ index }) => index >= 0).sort((a, b) => a.index - b.index)[0]?.order
}

/**
 * Returns the order that `message` names last by its product, and `message` without the clauses about other orders:
 * "Forget the keyboard, what about the earbuds?" is about the earphones only.
 */
export function findOrderByProduct(
  message: string,
  orders: DiscussedOrder[],
): { orderId: string; text: string } | undefined {
  const clauses = message
    .split(PUNCTUATION_BOUNDARY_PATTERN)
    .map((text) => ({ text, order: findNamedOrder(text, orders) }))
  const lastOrder = clauses.findLast(({ order }) => order)?.order
  if (!lastOrder) return undefined
  const relevantClauses = clauses.filter(({ order }) => !order || order === lastOrder)
  return { orderId: lastOrder.orderId, text: relevantClauses.map(({ text }) => text).join('') }
}
