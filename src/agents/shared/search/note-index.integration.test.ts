import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { createTempDirectory } from '../../../../tests/support/cli'
import { hostAgent, createUserMessage } from '../../../../tests/support/hosted-agent'
import { researcher } from '../../researcher/researcher'
import { listNoteFiles } from './note-files'
import { NoteIndex } from './note-index'
import { createPassageIndex } from './passage-search'

/** A note of this text is large enough to report progress. */
const LARGE_TEXT = `${'Honeybees cluster in winter. '.repeat(25)}\n\n`.repeat(1500)

function createFixture(contentByName) {
  const notesDirectory = createTempDirectory()
  const indexDirectory = join(createTempDirectory(), 'index')
  const writeNote = (name, content) => writeFileSync(join(notesDirectory, name), content)
  for (const [name, content] of Object.entries(contentByName)) writeNote(name, content)
  const listFiles = () => listNoteFiles([notesDirectory], [])
  /** Uses a new `NoteIndex`, as a new process does. */
  const updateIndex = async (options = {}) => new NoteIndex(indexDirectory).update(await listFiles(), options)
  const listShardPaths = () => readdirSync(indexDirectory).map((name) => join(indexDirectory, name))
  return { notesDirectory, indexDirectory, writeNote, listFiles, updateIndex, listShardPaths }
}

function findTexts(notes, term) {
  const passageIndex = createPassageIndex(notes)
  return passageIndex.search([term]).map(({ id }) => passageIndex.getPassage(id).text)
}

test('a stored note is not read again', async () => {
  const { notesDirectory, indexDirectory, listFiles, updateIndex } = createFixture({ 'tea.md': '# 茶\n\nGreen tea 🍵' })
  const notes = await updateIndex()
  const files = await listFiles()
  rmSync(join(notesDirectory, 'tea.md'))
  expect(await new NoteIndex(indexDirectory).update(files, {})).toEqual(notes)
  expect(findTexts(notes, 'tea')).toEqual(['Green tea 🍵'])
})

test.skipIf(process.platform === 'win32')('only the owner can read the index', async () => {
  const { indexDirectory, updateIndex, listShardPaths } = createFixture({ 'tea.md': 'Green tea' })
  await updateIndex()
  expect([indexDirectory, ...listShardPaths()].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600])
})

test('the text of a changed or deleted note is removed from the index files', async () => {
  const fixture = createFixture({ 'a.md': 'Green tea', 'b.md': 'White tea', 'c.md': 'Black tea' })
  await fixture.updateIndex()
  fixture.writeNote('a.md', 'Oolong tea')
  rmSync(join(fixture.notesDirectory, 'b.md'))
  expect(findTexts(await fixture.updateIndex(), 'tea')).toEqual(['Oolong tea', 'Black tea'])
  const storedText = fixture.listShardPaths().map((path) => readFileSync(path, 'utf8'))
  expect(storedText.join('')).not.toMatch(/green|white/i)
})

test('a change that keeps the size and the modification time is noticed', async () => {
  const { notesDirectory, writeNote, updateIndex } = createFixture({ 'a.md': 'Green tea' })
  const path = join(notesDirectory, 'a.md')
  utimesSync(path, 1, 1)
  await updateIndex()
  const { ctimeMs } = statSync(path)
  do {
    writeNote('a.md', 'White tea')
    utimesSync(path, 1, 1)
  } while (statSync(path).ctimeMs === ctimeMs)
  expect(findTexts(await updateIndex(), 'tea')).toEqual(['White tea'])
})

test('a truncated or altered index file, or one of another version, is rebuilt', async () => {
  const { updateIndex, listShardPaths } = createFixture({ 'tea.md': '# Tea\n\nGreen tea\n\n龙井茶' })
  const expectedNotes = await updateIndex()
  const [path] = listShardPaths()
  const content = readFileSync(path)
  const offsetArbitrary = fc.nat(content.length - 1)
  const damageArbitrary = fc.oneof(
    fc.constant(content.toString().replace(/^baton-notes \d+/, 'baton-notes 0')),
    offsetArbitrary.map((length) => content.subarray(0, length)),
    offsetArbitrary.map((offset) => content.map((byte, index) => (index === offset ? byte ^ 1 : byte))),
  )
  await fc.assert(
    fc.asyncProperty(damageArbitrary, async (damagedContent) => {
      writeFileSync(path, damagedContent)
      expect(await updateIndex()).toEqual(expectedNotes)
      expect(readFileSync(path)).toEqual(content)
    }),
    { numRuns: 40, seed: 21 },
  )
})

test('the search works when the index cannot be written', async () => {
  const { indexDirectory, updateIndex } = createFixture({ 'tea.md': 'Green tea' })
  writeFileSync(indexDirectory, 'a file instead of the directory')
  expect(findTexts(await updateIndex(), 'tea')).toEqual(['Green tea'])
})

test('concurrent writers get the same notes', async () => {
  const contents = Array.from({ length: 40 }, (_, index) => [`${index}.md`, `Tea number ${index}`])
  const { updateIndex } = createFixture(Object.fromEntries(contents))
  const [first, second] = await Promise.all([updateIndex(), updateIndex()])
  expect(findTexts(first, 'tea')).toHaveLength(40)
  expect([second, await updateIndex()]).toEqual([first, first])
})

test('canceled indexing continues with the remaining notes', async () => {
  const { updateIndex } = createFixture({ 'a.md': LARGE_TEXT, 'b.md': LARGE_TEXT })
  const controller = new AbortController()
  const options = { signal: controller.signal, onProgress: () => controller.abort(new Error('canceled')) }
  await expect(updateIndex(options)).rejects.toThrow('canceled')
  const updates = []
  await updateIndex({ onProgress: (progress) => updates.push(progress) })
  expect(updates).toEqual([{ indexedCount: 1, totalCount: 1 }])
})

test("the Researcher reports indexing in its task's status", async () => {
  const { notesDirectory } = createFixture({ 'a.md': LARGE_TEXT, 'b.md': 'Green tea' })
  const definition = { ...researcher, card: { ...researcher.card, streaming: true } }
  const agent = await hostAgent(definition, { getLibraryDirectories: () => [notesDirectory] })
  const response = await agent.call('message/stream', { message: createUserMessage('green tea') })
  expect(await response.text()).toMatch(/Indexing the library: 1 of 2 notes[^]*Green tea[^]*"completed"/)
})
