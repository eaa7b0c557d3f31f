import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { createTraceHeader } from '../format/record'
import { maskTraceData } from './export-mask'

const SECRET = 'sk-proj-A1b2C3d4E5f6G7h8I9j0'
const formatChunk = (source, artifactId) =>
  `data: {"result":{"artifact":{"artifactId":"${artifactId}","parts":[{"text":${source}}]}}}\n\n`

/** Returns the masked chunks, with one text for every placeholder. */
function maskChunks(texts) {
  const records = texts.map((text) => ({ type: 'chunk', t: 0, id: 'a', text }))
  const masked = maskTraceData({ header: createTraceHeader('import', ''), records }, {})
  return masked.records.map(({ text }) => text.replaceAll(/MASKED_\w{8}/g, 'MASKED'))
}

test('a chunk that repeats the previous envelope is masked like one that does not', async () => {
  const text = fc.constantFrom(
    'a ',
    '耳',
    '"',
    '\n',
    '',
    SECRET,
    SECRET.slice(0, 9),
    SECRET.slice(9),
    'password=',
    'x1 ',
  )
  const source = fc.oneof(
    { weight: 4, arbitrary: text.map((value) => JSON.stringify(value)) },
    fc.constantFrom('"', '"a","password":"hunter22"', '"a" "b"', '"a\n\nb"', '"a\\"', ' "a"', `["${SECRET}"]`),
  )
  await fc.assert(
    fc.property(fc.array(fc.tuple(source, fc.constantFrom('a', 'a', 'a', 'b'))), (events) => {
      const chunks = events.map(([value, artifactId]) => formatChunk(value, artifactId))
      const uniqueChunks = chunks.map((chunk, index) => `id: ${index}\n${chunk}`)
      expect(maskChunks(chunks)).toEqual(maskChunks(uniqueChunks).map((chunk) => chunk.replace(/^id: \d+\n/, '')))
    }),
    { numRuns: 200 },
  )
})

test('a secret in the envelope is masked in every chunk, even if a later chunk identifies it', () => {
  const formatNote = (note, text) => `data: {"metadata":{"note":"${note}"},"parts":[{"text":"${text} "}]}\n\n`
  const chunks = [
    ...['a', 'b'].map((text) => formatNote(SECRET, text)),
    ...['a', 'b', 'password=Zx81kq02mP7', 'c', 'd'].map((text) => formatNote('Zx81kq02mP7', text)),
  ]
  expect(maskChunks(chunks).map((chunk) => /"note":"(\w+)/.exec(chunk)[1])).toEqual(Array(7).fill('MASKED'))
})
