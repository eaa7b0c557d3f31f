// OTLP/JSON's encoding of attributes and times.

/** An attribute whose value is undefined is omitted. */
export type SpanAttributes = Record<string, string | number | undefined>

export const toUnixNanoseconds = (timeMs: number): string => `${BigInt(Math.round(timeMs * 1000)) * 1000n}`

export const toOtlpAttributes = (attributes: SpanAttributes): object[] =>
  Object.entries(attributes).flatMap(([key, value]) => {
    if (value === undefined) return []
    return { key, value: typeof value === 'string' ? { stringValue: value } : { intValue: `${Math.round(value)}` } }
  })
