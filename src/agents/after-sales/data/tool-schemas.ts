// The results of the `findOrder` and `readPolicy` tools.
import * as z from 'zod'
import { localizedTextSchema } from '../../../core/common/localized-text-schema'

export const orderSchema = z.object({
  id: z.string(),
  product: localizedTextSchema,
  /** Null until it has been delivered. */
  deliveredDaysAgo: z.number().nullable(),
  /** Absent if the orders do not record it. */
  warranty: z.enum(['active', 'expired', 'not-started']).optional(),
  /** Untrusted text from the buyer. It is sent to the model, but never copied into an answer. */
  buyerNote: z.string().optional(),
})
export type Order = z.output<typeof orderSchema>
export type Warranty = NonNullable<Order['warranty']>

export const orderLookupSchema = z.object({ orderId: z.string(), found: z.boolean(), order: orderSchema.optional() })
export type OrderLookup = z.output<typeof orderLookupSchema>

export const exchangePolicySchema = z.object({
  fictional: z.boolean(),
  exchangeDays: z.number(),
  text: localizedTextSchema,
})
export type ExchangePolicy = z.output<typeof exchangePolicySchema>

export const toolErrorSchema = z.object({ error: localizedTextSchema })
