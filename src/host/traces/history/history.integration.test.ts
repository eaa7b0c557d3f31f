import { chmodSync, copyFileSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import * as fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { startHost } from '../../../../tests/support/host'
import { createAnswerEvents, createRecordedTrace, recordStream } from '../../../../tests/support/trace-fixtures'
import { createTraceHeader } from '../../../core/trace/format/record'
import { createExchangeRecorder } from '../../../core/trace/recording/exchange-recorder'
import { createRecordSearch } from '../../../core/trace/search/record-search'
import { getSearchTerms } from '../../../core/trace/search/search-query'
import { INDEX_FILE_NAME } from './history'
import { BLOCK_LENGTH } from './text-blocks'

function storeAnswer(host, title, ...chunks) {
  const log = host.traces.create(createTraceHeader('conversation', title))
  recordStream(log.append, createAnswerEvents(...chunks))
  log.close()
  return log
}

const findTitles = async (host, query) => (await host.call('traces.list', { query })).traces.map(({ title }) => title)
const getIndexPath = (host) => join(host.dataDir, INDEX_FILE_NAME)

function queryIndex(host, sql) {
  using database = new DatabaseSync(getIndexPath(host))
  return database.prepare(sql).all()
}

test.each([
  ['a phrase split over events', 'quick brown fox'],
  ['bold text without its markers', 'very bold claim'],
  ['one Chinese character', '耳'],
  ['two Chinese characters split over events', '牙耳'],
  ['the last character of an answer', '机'],
  ['an emoji', '😀'],
  ['quotes and search syntax', '"a" OR b*'],
  ['a party’s English name', 'research'],
])('a search finds %s', async (_, query) => {
  const host = await startHost()
  const log = host.traces.create(createTraceHeader('conversation', 'Expected'))
  const chunks = ['The QUICK br', 'own\nfox, a very **bo', 'ld** claim 😀 "a" OR b* 蓝牙', '耳机']
  recordStream(log.append, createAnswerEvents(...chunks), { to: 'researcher' })
  storeAnswer(host, 'Other', 'brown quick fox 蓝 牙')
  expect(await findTitles(host, query)).toEqual(['Expected'])
})

test('a search finds a party by its Chinese name', async () => {
  const host = await startHost()
  storeAnswer(host, 'Expected', 'text')
  const { name } = host.state.current.agents.find(({ id }) => id === 'writer')
  expect(await findTitles(host, name.zh)).toEqual(['Expected'])
})

test('the history finds a trace exactly when the log’s search finds one of its records', async () => {
  const host = await startHost()
  const textArbitrary = fc.string({ unit: fc.constantFrom(...'zZq耳😀 \n"\\ςΣ'), maxLength: 6 })
  const chunkArbitrary = fc.oneof(
    textArbitrary,
    textArbitrary,
    fc.nat(30).map((count) => '-'.repeat(BLOCK_LENGTH - count)),
  )
  await fc.assert(
    fc.asyncProperty(fc.array(chunkArbitrary, { maxLength: 8 }), textArbitrary, async (chunks, query) => {
      const terms = getSearchTerms(query)
      fc.pre(terms.length > 0)
      const trace = createRecordedTrace((sink) => recordStream(sink, createAnswerEvents(...chunks)))
      const log = host.traces.create(createTraceHeader('import', ''))
      log.importRecords(trace.records)
      const matchesRecord = createRecordSearch(trace, terms, host.state.current.agents)
      const { count } = await host.history.list({ query })
      await host.history.remove([log.header.id])
      expect(count === 1).toBe(trace.records.some((_, seq) => matchesRecord(seq)))
    }),
    { numRuns: 40 },
  )
})

test('a phrase is found at every offset around a block boundary', async () => {
  const host = await startHost()
  for (let offset = 0; offset < 12; offset++)
    storeAnswer(host, 'Expected', '-'.repeat(BLOCK_LENGTH - offset), ...'split phrase', '-'.repeat(100))
  expect(await findTitles(host, 'split phrase')).toHaveLength(12)
})

test('a limit shortens the list but not its totals', async () => {
  const host = await startHost()
  const bytes = ['First', 'Second', 'Third'].reduce((sum, title) => sum + storeAnswer(host, title, 'same').size, 0)
  for (const query of ['', 'same'])
    expect(await host.history.list({ query, limit: 1 })).toMatchObject({
      traces: [{ title: 'Third' }],
      count: 3,
      bytes,
    })
})

test('recording creates no index, and the index is owner-only', async () => {
  const host = await startHost()
  storeAnswer(host, 'First', 'text')
  expect(statSync(getIndexPath(host), { throwIfNoEntry: false })).toBeUndefined()
  await findTitles(host, 'text')
  if (process.platform !== 'win32')
    for (const suffix of ['', '-journal']) expect(statSync(getIndexPath(host) + suffix).mode & 0o777).toBe(0o600)
})

test('deleting a trace removes its text from the index file, with any text that was replaced earlier', async () => {
  const host = await startHost()
  const { id } = storeAnswer(host, '龘靐齉', '饕餮盛宴').header
  const keptId = storeAnswer(host, '麤鱻羴', 'kept').header.id
  await findTitles(host, '饕餮')
  const blocks = queryIndex(host, `SELECT data FROM blocks WHERE trace_id = '${id}'`).map(({ data }) =>
    Buffer.from(data),
  )
  // An index term omits the prefix that it shares with the previous term, so the test looks for its end.
  const secrets = ['龘靐齉', '餮盛', '麤鱻羴', ...blocks.map((data) => data.subarray(0, 40))]
  const findSecrets = () => secrets.filter((secret) => readFileSync(getIndexPath(host)).includes(secret))
  expect(findSecrets()).toEqual(secrets)
  await host.call('traces.rename', { id: keptId, title: 'Renamed' })
  expect(await findTitles(host, 'renamed')).toEqual(['Renamed'])
  await host.call('traces.remove', { id })
  expect(findSecrets()).toEqual([])
  expect(statSync(`${getIndexPath(host)}-journal`).size).toBe(0)
  expect(await findTitles(host, 'kept')).toEqual(['Renamed'])
})

test.each([
  ['deleted', (path) => rmSync(path)],
  ['overwritten', (path) => writeFileSync(path, 'not a database'.repeat(100))],
  ['truncated', (path) => writeFileSync(path, readFileSync(path).subarray(0, 9000))],
  ['from a newer Baton', (_, host) => queryIndex(host, 'PRAGMA user_version = 9999')],
])('an index that is %s is rebuilt, by a running host and by a new one', async (_, damageIndex) => {
  const host = await startHost()
  storeAnswer(host, 'First', 'needle')
  for (const getHost of [() => host, () => startHost({ dataDir: host.dataDir })]) {
    await findTitles(host, 'needle')
    damageIndex(getIndexPath(host), host)
    expect(await findTitles(await getHost(), 'needle')).toEqual(['First'])
    expect(queryIndex(host, 'SELECT title FROM traces')).toEqual([{ title: 'First' }])
  }
})

test('a search works if the index file cannot be written', async () => {
  const host = await startHost()
  storeAnswer(host, 'First', 'needle')
  // Permissions do not restrict root, but no user can write to a directory as a file.
  mkdirSync(getIndexPath(host))
  chmodSync(host.dataDir, 0o500)
  const titles = await findTitles(host, 'needle').finally(() => chmodSync(host.dataDir, 0o700))
  expect(titles).toEqual(['First'])
})

test('files that are copied in, overwritten or removed by hand are reflected', async () => {
  const [host, source] = [await startHost(), await startHost()]
  const path = host.traces.getPath(storeAnswer(host, 'Local', 'needle').header.id)
  const [copiedPath, replacementPath] = ['Copied', 'Replacement'].map((title) =>
    source.traces.getPath(storeAnswer(source, title, title === 'Copied' ? 'needle' : 'hay').header.id),
  )
  expect(await findTitles(host, 'needle')).toEqual(['Local'])
  copyFileSync(copiedPath, host.traces.getPath('a'.repeat(32)))
  expect(await findTitles(host, 'needle')).toEqual(['Copied', 'Local'])
  copyFileSync(replacementPath, path)
  expect(await findTitles(host, '')).toEqual(['Replacement', 'Copied'])
  rmSync(host.traces.getPath('a'.repeat(32)))
  expect(await findTitles(host, 'needle')).toEqual([])
})

test('a search of an unchanged directory still finds what a writer has appended', async () => {
  const host = await startHost()
  const log = host.traces.create(createTraceHeader('conversation', 'Growing'))
  recordStream(log.append, createAnswerEvents('first'))
  log.flush()
  // No timestamp counts as recent, so the second search skips the scan of the directory.
  using _ = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000)
  expect(await findTitles(host, 'second')).toEqual([])
  recordStream(log.append, createAnswerEvents('second'))
  expect(await findTitles(host, 'second')).toEqual(['Growing'])
})

test('a search waits without blocking while another connection holds the lock', async () => {
  const host = await startHost()
  storeAnswer(host, 'First', 'needle')
  await findTitles(host, 'needle')
  const { ino } = statSync(getIndexPath(host))
  using database = new DatabaseSync(getIndexPath(host))
  database.exec('BEGIN EXCLUSIVE')
  setTimeout(() => database.exec('COMMIT'), 50)
  expect(await findTitles(host, 'needle')).toEqual(['First'])
  expect(statSync(getIndexPath(host)).ino).toBe(ino)
})

test('the text after a damaged line is searchable', async () => {
  const host = await startHost()
  const path = host.traces.getPath(storeAnswer(host, 'First', 'hay', 'needle').header.id)
  writeFileSync(path, readFileSync(path, 'utf8').replace(/^.*hay.*$/m, '{"type":'))
  expect(await findTitles(host, 'needle')).toEqual(['First'])
})

/** Stores enough text for the indexing to report progress. The newest trace is `Trace 39`. */
function storeLargeHistory(host) {
  for (let index = 0; index < 40; index++) {
    const log = host.traces.create({ ...createTraceHeader('conversation', `Trace ${index}`), t: index })
    recordStream(log.append, createAnswerEvents('needle ', 'hay '.repeat(20_000)))
    log.close()
  }
}

function cancelIndexingAtHalf(host) {
  const unsubscribe = host.state.subscribe(({ historyIndexing }) => {
    if (!historyIndexing || historyIndexing.percent < 50) return
    unsubscribe()
    host.history.cancelIndexing()
  })
}

test('the indexing of a large history reports its progress, and that of a small one does not', async () => {
  const host = await startHost()
  const reports = []
  host.state.subscribe(({ historyIndexing }) => historyIndexing && reports.push(historyIndexing))
  storeAnswer(host, 'Small', 'needle')
  await findTitles(host, 'needle')
  expect(reports).toEqual([])
  storeLargeHistory(host)
  expect(await findTitles(host, 'needle')).toHaveLength(41)
  const percents = reports.map(({ percent }) => percent)
  expect(percents).toEqual([...new Set(percents)].toSorted((a, b) => a - b))
  expect([reports[0], reports.at(-1)]).toEqual([0, 100].map((percent) => ({ traceCount: 40, percent })))
  expect(host.state.current.historyIndexing).toBeNull()
})

test('a canceled search returns the newest matches and counts the rest, and the next search continues', async () => {
  const host = await startHost()
  storeLargeHistory(host)
  cancelIndexingAtHalf(host)
  const { traces, count, unindexedCount } = await host.history.list({ query: 'needle' })
  expect(unindexedCount).toBeGreaterThan(10)
  expect(count).toBeGreaterThanOrEqual(40 - unindexedCount)
  expect(traces.map(({ title }) => title)).toEqual(traces.map((_, index) => `Trace ${39 - index}`))
  expect(host.state.current.historyIndexing).toBeNull()
  const listing = await host.history.list({ query: 'needle' })
  expect([listing.count, listing.unindexedCount]).toEqual([40, undefined])
})

test('no summaries are returned after a canceled indexing, since a deletion by age would rely on them', async () => {
  const host = await startHost()
  storeLargeHistory(host)
  cancelIndexingAtHalf(host)
  await expect(host.call('storage.countOld', { before: Date.now() })).rejects.toThrow('indexing of the history')
})

test('a phrase is found where a line stops repeating the previous line', async () => {
  const host = await startHost()
  const log = host.traces.create(createTraceHeader('conversation', 'Expected'))
  const recorder = createExchangeRecorder(log.append, {
    protocol: 'http',
    from: 'a',
    to: 'b',
    method: 'GET',
    url: 'http://b/',
    headers: [],
  })
  recorder.response(200, [['content-type', 'text/event-stream']])
  for (const end of ['😀', '😁', 'x']) recorder.data(`data: prefix 𠀀𠀁𠀂${end}\n\n`)
  log.close()
  for (const query of ['𠀀𠀁𠀂😁', '𠀂😁', '😁', 'prefix 𠀀𠀁𠀂x'])
    expect(await findTitles(host, query)).toEqual(['Expected'])
})
