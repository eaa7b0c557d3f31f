// Limits how many unauthorized calls are recorded for each agent.
import { TokenBucket } from '../../system/token-bucket'

export const MAX_RECORDED_BURST = 20
const REFILL_INTERVAL_MS = 60_000

/** `record-last` is the call that empties the bucket. */
export type QuotaDecision = 'record' | 'record-last' | 'omit'

/** Returns a function that takes one token for a call to `agent`. */
export function createRejectedCallQuota(): (agent: string) => QuotaDecision {
  const buckets = new Map<string, TokenBucket>()
  return (agent) => {
    const bucket = buckets.get(agent) ?? new TokenBucket(MAX_RECORDED_BURST, REFILL_INTERVAL_MS)
    buckets.set(agent, bucket)
    if (!bucket.takeToken()) return 'omit'
    return bucket.retryDelayMs > 0 ? 'record-last' : 'record'
  }
}
