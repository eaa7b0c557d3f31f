let lastTimestamp = { epochMs: NaN, text: '' }

/** Returns the current time in ISO 8601. The calls of one millisecond share its formatting, which is slow. */
export function getIsoTimestamp(): string {
  const epochMs = Date.now()
  if (epochMs !== lastTimestamp.epochMs) lastTimestamp = { epochMs, text: new Date(epochMs).toISOString() }
  return lastTimestamp.text
}
