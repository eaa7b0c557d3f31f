import * as z from 'zod'
import type { JsonObject } from '../../common/json'
import { bindings, versions } from '../../protocol/model'

export const connectionOverridesSchema = z.object({
  endpoint: z.string().trim().optional(),
  version: z.enum(versions).optional(),
  binding: z.enum(bindings).optional(),
  /** Overrides the tenant of the selected interface. It needs A2A 1.0. */
  tenant: z.string().trim().optional(),
  /** Overrides the idle timeout in Settings. */
  idleSeconds: z.number().positive().max(86_400).optional(),
  /** The URIs of the extensions to request. */
  extensions: z.array(z.string().trim()).optional(),
})

export type ConnectionOverrides = z.output<typeof connectionOverridesSchema>

/** The input of discovery. `id` identifies the agent in traces and selects its credential. */
export interface AgentAddress {
  id: string
  url: string
  overrides?: ConnectionOverrides
  /** A card from a file or a registry. If it is set, no card is requested, and `url` is the card's endpoint. */
  providedCard?: JsonObject
  /** The `Accept-Language` value of the requests to the agent. */
  locale?: string
}
