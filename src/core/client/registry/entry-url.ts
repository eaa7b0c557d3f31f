// An entry URL names a card that a registry holds: a list's URL or path with `#agent=NAME`, or Nacos's URL of a card.
import { parseHttpUrl } from '../../protocol/url'

/** Follows Nacos's context path, which is /nacos by default. */
export const NACOS_A2A_PATH = '/v3/admin/ai/a2a'

const ENTRY_FRAGMENT_PREFIX = '#agent='

/** `ordinal` distinguishes the cards that have the same `name`, and starts at 1. */
export function formatListEntryUrl(source: string, name: string, ordinal: number): string {
  const ordinalSuffix = ordinal > 1 ? `,${ordinal}` : ''
  return source + ENTRY_FRAGMENT_PREFIX + encodeURIComponent(name.toWellFormed()) + ordinalSuffix
}

/** Accepts a name that is not percent-encoded, as a user would type it. */
export function parseListEntryUrl(text: string): { source: string; name: string; ordinal: number } | undefined {
  const fragmentIndex = text.lastIndexOf(ENTRY_FRAGMENT_PREFIX)
  if (fragmentIndex < 0) return undefined
  const [, encodedName = '', ordinal = '1'] =
    /^(.*?)(?:,(\d+))?$/s.exec(text.slice(fragmentIndex + ENTRY_FRAGMENT_PREFIX.length)) ?? []
  const name = new URLSearchParams(`name=${encodedName.replaceAll(/[&+]/g, encodeURIComponent)}`).get('name') ?? ''
  return { source: text.slice(0, fragmentIndex), name, ordinal: Number(ordinal) }
}

export function isNacosCardUrl(text: string): boolean {
  const url = parseHttpUrl(text)
  return !!url && url.pathname.endsWith(NACOS_A2A_PATH) && url.searchParams.has('agentName')
}

export const isEntryUrl = (text: string): boolean => isNacosCardUrl(text) || text.includes(ENTRY_FRAGMENT_PREFIX)
