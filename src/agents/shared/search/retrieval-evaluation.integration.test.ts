import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { expect, test } from 'vitest'
import { detectLanguage } from '../text/language'
import { stripRequestPhrasing } from '../text/request-phrasing'
import { searchLibrary } from './library'

/** Searches the built-in library for each question of a fixture. It returns only counts, so no question is revealed. */
async function evaluateRetrieval(fixtureName) {
  const { questions } = JSON.parse(readFileSync(`tests/fixtures/library/${fixtureName}.json`, 'utf8'))
  const services = { resourcesDir: resolve('resources'), getLibraryDirectories: () => [] }
  const counts = { answerable: 0, listedNoteFirst: 0, quoted: 0, quotedFromListedNote: 0, unanswerable: 0, refused: 0 }
  for (const { text, notes } of questions) {
    const { passages } = await searchLibrary(services, stripRequestPhrasing(text), detectLanguage(text))
    if (notes.length === 0) {
      counts.unanswerable++
      if (passages.length === 0) counts.refused++
      continue
    }
    counts.answerable++
    if (notes.includes(passages[0]?.file)) counts.listedNoteFirst++
    counts.quoted += passages.length
    counts.quotedFromListedNote += passages.filter(({ file }) => notes.includes(file)).length
  }
  return counts
}

// docs/agents.md reports these counts. Do not read the held-out questions, or tune the ranking to them.
test.each([
  ['tuning', { listedNoteFirst: 45, precision: 104 / 107, refused: 15 }],
  ['held-out', { listedNoteFirst: 39, precision: 97 / 105, refused: 13 }],
])('retrieval on the %s questions is at least as accurate as documented', async (fixtureName, documented) => {
  const counts = await evaluateRetrieval(fixtureName)
  expect([counts.answerable, counts.unanswerable]).toEqual([45, 15])
  expect(counts.listedNoteFirst).toBeGreaterThanOrEqual(documented.listedNoteFirst)
  expect(counts.quotedFromListedNote / counts.quoted).toBeGreaterThanOrEqual(documented.precision)
  expect(counts.refused).toBeGreaterThanOrEqual(documented.refused)
})
