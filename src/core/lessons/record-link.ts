// A link in a lesson's text to a matched record: `#name`, `#name/status.state` or `#name/header:Authorization`.
export interface RecordLink {
  matcherName: string
  /** A header name, or the end of a path in the JSON body. */
  field?: { format: 'body' | 'headers'; name: string }
}

/** Returns undefined for any other link. */
export function parseRecordLink(href: string): RecordLink | undefined {
  const [, matcherName, headerPrefix, name] = /^#([\w-]+)(?:\/(header:)?([\w.-]+))?$/.exec(href) ?? []
  if (!matcherName) return undefined
  return { matcherName, field: name ? { format: headerPrefix ? 'headers' : 'body', name } : undefined }
}
