// Splits text into search terms. Import this module on first use: it is not needed at start-up.
import { stemmer } from 'stemmer'
import { chineseCompounds, domainSubjectWords, domainWords, generalWords, stopWords, synonyms } from './vocabulary'

const SYNONYM_PATTERN = new RegExp(Object.keys(synonyms).map(RegExp.escape).join('|'), 'g')
const COMPOUND_PATTERN = new RegExp(`(${chineseCompounds.join('|')})`)

let segmenter: Intl.Segmenter | undefined

/** Chinese has no spaces, so words are found with `chineseCompounds` and then with ICU's dictionary. */
function splitChineseWords(run: string): string[] {
  // `split` puts the captured compounds at the odd indexes.
  return run.split(COMPOUND_PATTERN).flatMap((text, index) => {
    segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' })
    return index % 2 ? text : Array.from(segmenter.segment(text), ({ segment }) => segment)
  })
}

/** A run is a word or, in Chinese, an unbroken sequence of words. */
function splitRuns(text: string): string[] {
  const normalizedText = text
    .normalize('NFKC')
    .toLowerCase()
    .replace(SYNONYM_PATTERN, (name) => synonyms[name]!)
  return normalizedText.match(/\p{Script=Han}{1,200}|\d+(?:\.\d+)+|[[\p{L}\p{N}]--\p{Script=Han}]+/gv) ?? []
}

function extractRunTerms(run: string): string[] {
  const words = /^\p{Script=Han}/u.test(run) ? splitChineseWords(run) : [run]
  return words.filter((word) => !stopWords.has(word)).map((word) => stemmer(word))
}

export const extractTerms = (text: string): string[] => splitRuns(text).flatMap(extractRunTerms)

const MAX_CACHED_RUNS = 100_000

/** Returns an `extractTerms` for many texts, which segments and stems a repeated run only once. */
export function createTermExtractor(): typeof extractTerms {
  const termsByRun = new Map<string, string[]>()
  return (text) => {
    const terms: string[] = []
    for (const run of splitRuns(text)) {
      let runTerms = termsByRun.get(run)
      if (!runTerms) {
        runTerms = extractRunTerms(run)
        if (termsByRun.size < MAX_CACHED_RUNS) termsByRun.set(run, runTerms)
      }
      for (const term of runTerms) terms.push(term)
    }
    return terms
  }
}

const stemWords = (words: string): Set<string> => new Set(words.split(/\s+/).map((word) => stemmer(word)))
const domainTerms = stemWords(domainWords)
const domainSubjectTerms = stemWords(domainSubjectWords)
const generalTerms = stemWords(generalWords)

export const isDomainTerm = (term: string): boolean => domainTerms.has(term)

/** "AI" alone is not enough, because it is also the subject of "AI painting tools". */
export const isAboutAgents = (text: string): boolean =>
  extractTerms(text).some((term) => term !== 'ai' && (domainTerms.has(term) || domainSubjectTerms.has(term)))

/** One such word alone, as in "Python", asks what the library has on it. */
export function isGeneralTopic(text: string): boolean {
  const terms = new Set(extractTerms(text))
  return terms.size > 1 && terms.isSubsetOf(generalTerms)
}

/** In "Does LangGraph support A2A?", the verb is phrasing. Elsewhere it can be a subject, as in "customer support". */
const SUPPORT_VERB_PATTERN = /^((?:does|do|which) .{1,40}?)(?<!customer) supports?\b/i

/** Returns the distinct terms of `text` other than domain terms. If it has no others, the domain is its subject. */
export function extractSubjectTerms(text: string): string[] {
  const terms = [...new Set(extractTerms(text.replace(SUPPORT_VERB_PATTERN, '$1')))]
  const subjectTerms = terms.filter((term) => !isDomainTerm(term))
  if (subjectTerms.length > 0) return subjectTerms
  return terms.includes('a2a') ? ['a2a'] : terms
}

/** Matches the verb after "how do I", "can I" or "怎么", or an imperative before an article. */
const ACTION_PATTERN =
  /\b(?:how to|(?:do|can|should) (?:i|we|you)) (\w+)|^(\w+) (?:an?|the|my|all)\b|(?:怎么|如何|怎样)(\p{Script=Han}{2})|^(\p{Script=Han}{2})一个/iu

/** Returns the term for what `text` asks how to do: "cancel" in "Cancel a long running task". */
export function findActionTerm(text: string): string | undefined {
  return extractTerms(ACTION_PATTERN.exec(text)?.slice(1).find(Boolean) ?? '')[0]
}
