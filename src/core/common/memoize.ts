const MAX_CACHED_KEYS = 256
/** A longer key is unlikely to recur, and a peer could fill the memory with such keys. */
const MAX_KEY_LENGTH = 256

/** Caches the results of the pure function `compute`, for strings that recur in most requests, such as header names. */
export function memoize<Result>(compute: (key: string) => Result): (key: string) => Result {
  const results = new Map<string, Result>()
  return (key) => {
    const cachedResult = results.get(key)
    if (cachedResult !== undefined) return cachedResult
    const result = compute(key)
    if (results.size >= MAX_CACHED_KEYS) results.clear()
    if (key.length <= MAX_KEY_LENGTH) results.set(key, result)
    return result
  }
}
