// Searches the records of a trace that is in memory.
import type { NamedAgent } from '../party-names'
import type { Trace } from '../trace'
import { containsSearchTerm, matchesPartyName, normalizeSearchText } from './search-query'
import { getContentPassages, getWirePassages, type Passage } from './searchable-text'

/** By seq. Each keystroke starts a new search, which would otherwise decode every event again. */
const contentPassageCache = new WeakMap<Trace, Passage[][]>()

/** Returns a predicate that is true for the passage in which an occurrence of `term` ends. */
function createPassageMatcher(term: string): (passage: Passage) => boolean {
  const suffixByStream = new Map<string, string>()
  return ({ text, stream }) => {
    if (stream === undefined) return containsSearchTerm(text, [term])
    const joinedText = normalizeSearchText((suffixByStream.get(stream) ?? '') + text)
    // The suffix is shorter than `term`, so one occurrence never matches twice.
    suffixByStream.set(stream, joinedText.slice(Math.max(0, joinedText.length - term.length + 1)))
    return joinedText.includes(term)
  }
}

/**
 * Returns a predicate that must be called with ascending seqs. A phrase that spans several events matches the event in
 * which it ends. `terms` is the result of `getSearchTerms`.
 */
export function createRecordSearch(
  trace: Trace,
  terms: readonly string[],
  agents: readonly NamedAgent[],
): (seq: number) => boolean {
  const passageMatchers = terms.map(createPassageMatcher)
  const contentPassages = contentPassageCache.get(trace) ?? []
  contentPassageCache.set(trace, contentPassages)
  return (seq) => {
    const passages = contentPassages[seq] ?? getContentPassages(trace, seq)
    contentPassages[seq] = passages
    // Every matcher receives every passage, because each keeps the suffixes of the streams.
    const contentMatches = passageMatchers.flatMap((matchesPassage) => passages.filter(matchesPassage))
    if (contentMatches.length > 0) return true
    if (getWirePassages(trace, seq).some(({ text }) => containsSearchTerm(text, terms))) return true
    const exchange = trace.getExchangeAt(seq)
    return exchange?.seq === seq && [exchange.caller, exchange.callee].some((id) => matchesPartyName(agents, id, terms))
  }
}
