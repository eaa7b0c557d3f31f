// The Researcher's search of a directory of notes. The duration of a command includes its start-up.
import assert from 'node:assert/strict'
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { timeCommand } from './commands'
import { createTempDirectory, serveBaton } from './processes'
import { callRpc, createSendParams } from './protocol'
import { requireBelow, type BenchmarkResult, type ScalingResult } from './table'
import { measureDuration, measureMedians, measureScaling } from './timing'
import { createPrompt, generateTokens } from './tokens'

const NOTE_COUNT = 5000
/** A tenth of the 11 s that the search took when every process built its own index. */
const TARGET_MS = 1100

/** Writes a note of about 3 KB. */
function writeNote(dataDir: string, index: number): void {
  const text = generateTokens(createPrompt(600)).join('')
  writeFileSync(join(dataDir, 'notes', `${index}.md`), `# Topic${index}\n\n${text}`)
}

/** Returns a data directory whose library has `noteCount` notes. */
function createLibrary(noteCount: number): string {
  const dataDir = createTempDirectory()
  const notesDirectory = join(dataDir, 'notes')
  mkdirSync(notesDirectory)
  for (let index = 0; index < noteCount; index++) writeNote(dataDir, index)
  writeFileSync(join(dataDir, 'settings.json'), JSON.stringify({ version: 1, libraryFolders: [notesDirectory] }))
  return dataDir
}

const timeSearch = (dataDir: string, index: number): Promise<number> =>
  timeCommand(['send', 'researcher', `Topic${index}`], `${index}.md`, dataDir)

export async function* benchmarkLibrary(): AsyncGenerator<BenchmarkResult | ScalingResult> {
  const dataDirs = new Map([NOTE_COUNT / 10, NOTE_COUNT].map((size) => [size, createLibrary(size)]))
  const dataDir = dataDirs.get(NOTE_COUNT)!
  const [unindexedMs, indexedMs, changedMs] = await measureMedians(
    3,
    () => {
      rmSync(join(dataDir, 'notes-index'), { recursive: true, force: true })
      return timeSearch(dataDir, NOTE_COUNT - 1)
    },
    () => timeSearch(dataDir, NOTE_COUNT - 2),
    () => {
      writeNote(dataDir, NOTE_COUNT - 3)
      return timeSearch(dataDir, NOTE_COUNT - 3)
    },
  )
  const baseline: BenchmarkResult['baseline'] = ['with no stored index', unindexedMs]
  const label = 'First library search in a new process, 5,000 indexed notes'
  yield { label, unit: 'ms', baton: indexedMs, baseline, target: requireBelow(TARGET_MS, 'ms') }
  yield { label: '… after one note has changed', unit: 'ms', baton: changedMs, baseline }

  const researcherUrls = new Map<number, string>()
  for (const [size, directory] of dataDirs) researcherUrls.set(size, (await serveBaton(directory)).agents.researcher!)
  yield measureScaling('Later library searches, by notes of 3 KB', NOTE_COUNT / 10, (size) =>
    measureDuration(
      () => callRpc(researcherUrls.get(size)!, 'SendMessage', createSendParams(`Topic${size - 1} task`)),
      (body) => assert(body.includes(`${size - 1}.md`), body.slice(-200)),
    ),
  )
}
