// Builds or revises a draft when no model is configured. Every statement in it is a sentence of the input.
// Import this module on first use: it needs the stemmer, which start-up does not.
import { findReferences, rewriteReferences } from '../../shared/sources/references'
import { methodRemarks, formatRemark } from '../../shared/sources/remarks'
import { formatSourceList } from '../../shared/sources/source'
import type { WritingRequest } from '../request/writing-request'
import { arrangeOutline } from './arrange'
import { formatBody } from './outline'
import { parseOutline } from './parse-outline'
import { reviseOutline } from './revise'
import { formatRevisionQuestion } from './revision-question'

/** Removes the sources that `originalBody` cited and `body` does not, and renumbers the citations of the others. */
function removeUnusedSources(
  body: string,
  originalBody: string,
  sources: string[],
): { body: string; sources: string[] } {
  const removedNumbers = findReferences(originalBody).citations.difference(findReferences(body).citations)
  if (removedNumbers.size === 0 || sources.length === 0) return { body, sources }
  const mapCitation = (sourceNumber: number): number =>
    sourceNumber - [...removedNumbers].filter((removedNumber) => removedNumber < sourceNumber).length
  return {
    body: rewriteReferences(body, { mapCitation, isLinkAllowed: () => true }),
    sources: sources.filter((_entry, index) => !removedNumbers.has(index + 1)),
  }
}

export interface RuleBasedDraft {
  text: string
  sourceSection: string
  /** Set if a part of the comment could not be followed. `text` then has the changes of the other parts. */
  question?: string
}

export function buildRuleBasedDraft({ material, comment, isFollowUp }: WritingRequest): RuleBasedDraft {
  const { caveats, language, origin } = material
  const parsed = parseOutline(material)
  const arranged = origin === 'writer' || isFollowUp ? parsed : arrangeOutline(parsed, material)
  const revision = comment ? reviseOutline(arranged, comment, language) : undefined
  const outline = revision?.outline ?? arranged
  const { body, sources } = removeUnusedSources(
    formatBody(outline, language),
    formatBody(arranged, language),
    material.sources,
  )
  const blocks = [`# ${outline.title}`, formatRemark(methodRemarks.arranged, language), ...caveats, body]
  return {
    text: blocks.filter(Boolean).join('\n\n'),
    sourceSection: formatSourceList(sources, language),
    question: revision && formatRevisionQuestion(revision.results, language),
  }
}
