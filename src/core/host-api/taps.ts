/** A request that waits at a tap's breakpoint. Each credential is a placeholder. */
export interface HeldRequestFields {
  method: string
  url: string
  headerText: string
  body: string
}

/** Without `body`, the request is forwarded byte for byte. */
export type HeldRequestDecision = { id: string } & ({ action: 'forward'; body?: string } | { action: 'reject' })
