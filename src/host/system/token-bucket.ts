/** Holds up to `capacity` tokens, and gains one every `refillIntervalMs`. It starts full. */
export class TokenBucket {
  readonly #capacity: number
  readonly #refillIntervalMs: number
  #tokenCount: number
  #updatedAt = Date.now()

  constructor(capacity: number, refillIntervalMs: number) {
    this.#capacity = capacity
    this.#refillIntervalMs = refillIntervalMs
    this.#tokenCount = capacity
  }

  /** The time from the last `takeToken` until a token is available, or 0 if one is left. */
  get retryDelayMs(): number {
    return Math.max(0, 1 - this.#tokenCount) * this.#refillIntervalMs
  }

  /** Returns false if the bucket is empty. */
  takeToken(): boolean {
    const now = Date.now()
    const refillCount = Math.max(0, now - this.#updatedAt) / this.#refillIntervalMs
    this.#tokenCount = Math.min(this.#capacity, this.#tokenCount + refillCount)
    this.#updatedAt = now
    if (this.#tokenCount < 1) return false
    this.#tokenCount--
    return true
  }
}
