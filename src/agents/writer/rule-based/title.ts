// Chooses the title of a draft on research from the library, whose own heading is the user's request.
import type { Language } from '../../../core/common/localized-text'
import { extractSubjectTerms, extractTerms } from '../../shared/search/terms'
import { findReferences } from '../../shared/sources/references'
import { parseNoteTitle } from '../../shared/sources/source'
import type { SourceMaterial } from '../../shared/sources/source-material'
import { capitalizeFirstWord } from '../../shared/text/plain-text'

/** A Chinese character is three bytes. */
const MAX_TOPIC_BYTES = 70
const MAX_JOINED_TITLES = 3
const HOW_TO_PATTERN = /^how (?:(?:do|can|should) (?:i|we|you)|to) (.+?)\??$/i
const ZH_HOW_TO_PATTERN = /^(.*?)(?:怎么|怎样|如何)(?![样办])(.+?)[？?]?$/
/** Matches a question, a request or a remark about the user. */
const CONVERSATIONAL_PATTERN =
  /[?？,，]|^(?:what|why|who|whose|when|where|which|how(?! to)|is|are|do|does|did|can|should|compare|show)\b|\b(?:i|me|my|we|our|you|your|whats|please)\b|[我你吗呢啥咋哪谁]|什么|怎么|一下|能不能|有没有|是不是/i

/** Gives each word the capitals that `text` always uses for it, as in "oauth" and "OAuth". */
function restoreCapitals(topic: string, text: string): string {
  const words = new Set(text.replace(/`[^`\n]*`/g, '').match(/[a-z][a-z\d]*/gi))
  const names = new Map([...words].filter((word) => /.[A-Z]/.test(word)).map((word) => [word.toLowerCase(), word]))
  return capitalizeFirstWord(
    topic.replace(/[a-z][a-z\d]*/gi, (word) => (words.has(word) ? word : (names.get(word.toLowerCase()) ?? word))),
  )
}

/** Returns `topic` as a title, or undefined if it cannot be one. */
function convertTopicToTitle(topic: string, text: string): string | undefined {
  const phrase = topic
    .replace(HOW_TO_PATTERN, 'How to $1')
    .replace(ZH_HOW_TO_PATTERN, '$1如何$2')
    .replace(/[.。]$/, '')
  const isTitle = Buffer.byteLength(phrase) <= MAX_TOPIC_BYTES && !CONVERSATIONAL_PATTERN.test(phrase)
  return isTitle ? restoreCapitals(phrase, text) : undefined
}

/** Returns the first of `titles`, and each further one that names another part of `topic`. */
function selectNoteTitles(titles: string[], topic: string): string[] {
  let unnamedTerms = new Set(extractSubjectTerms(topic))
  return titles.filter((title, index) => {
    const titleTerms = new Set(extractSubjectTerms(title))
    const addsSubject = !titleTerms.isDisjointFrom(unnamedTerms)
    unnamedTerms = unnamedTerms.difference(titleTerms)
    return index === 0 || addsSubject
  })
}

/** Titles that are lists themselves cannot be joined, so the first one stands for all. */
export function joinTitles(titles: string[], language: Language): string | undefined {
  const isJoinable =
    titles.length <= MAX_JOINED_TITLES && !titles.some((title) => /\band\b|[,:?与和、：？]/.test(title))
  if (titles.length < 2 || !isJoinable) return titles[0]
  return language === 'zh'
    ? titles.join('与').replace(/(?<=\w)(?=与)|(?<=与)(?=\w)/g, ' ')
    : new Intl.ListFormat('en-GB').format(titles)
}

/**
 * Returns `topic` if it reads as a title, says more than the main note's title, and is covered by the library. Otherwise
 * returns the heading of the only passage in `blocks`, or the titles of the quoted notes.
 */
export function chooseResearchTitle(topic: string, blocks: SourceMaterial['blocks'], material: SourceMaterial): string {
  const { sources, language, caveats } = material
  const text = blocks.map((block) => block.text).join('\n')
  const citedTitles = [...findReferences(text).citations].flatMap(
    (sourceNumber) => parseNoteTitle(sources[sourceNumber - 1] ?? '') ?? [],
  )
  const [mainTitle] = citedTitles
  if (!mainTitle) return topic
  const topicTerms = new Set(extractSubjectTerms(topic))
  const isNamedByNote = topicTerms.isSubsetOf(new Set(extractTerms(mainTitle)))
  const topicTitle =
    caveats.length === 0 && extractTerms(topic).length > 1 && !isNamedByNote && convertTopicToTitle(topic, text)
  if (topicTitle) return topicTitle
  const headings = blocks.flatMap(({ heading }) => heading?.text ?? [])
  if (headings.length === 1 && !isNamedByNote) return headings[0]!
  return joinTitles(selectNoteTitles(citedTitles, topic), language)!
}
