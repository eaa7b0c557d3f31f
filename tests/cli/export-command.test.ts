import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { serializeTraceLines } from '../../src/core/trace/files/native'
import { createTempDirectory, runBaton } from '../support/cli'
import { createAnswerEvents, createRecordedTrace, recordStream } from '../support/trace-fixtures'

const trace = createRecordedTrace((sink) => recordStream(sink, createAnswerEvents('Sunny', '!'), { to: '5ce7c8' }))
const traceLines = serializeTraceLines(trace.header, trace.records)

function writeTraceFile(lines) {
  const path = join(createTempDirectory(), 'in.baton')
  writeFileSync(path, lines.join(''))
  return path
}

test.each(['md', 'mermaid', 'html', 'otlp'])('the %s export shows the name of a saved agent', async (format) => {
  const dataDirectory = createTempDirectory()
  const savedAgent = { version: 1, kind: 'remote', url: 'http://127.0.0.1:3002/', name: '翻译助手' }
  mkdirSync(join(dataDirectory, 'agents'))
  writeFileSync(join(dataDirectory, 'agents', '5ce7c8.json'), JSON.stringify(savedAgent))
  const args = ['export', writeTraceFile(traceLines), '--format', format]
  expect((await runBaton(args, { BATON_DATA_DIR: dataDirectory })).stdout).toContain('翻译助手')
})

test.each([
  ['md', []],
  ['md', ['--exchange', trace.exchanges[0].id]],
  ['native', []],
  ['otlp', []],
])('a damaged line is a finding in the %s export and on stderr (%#)', async (format, options) => {
  const path = writeTraceFile(traceLines.with(5, '{"type":"chu\n'))
  expect(await runBaton(['export', path, '--format', format, ...options])).toMatchObject({
    exit: 0,
    stdout: expect.stringContaining('trace-damaged'),
    stderr: expect.stringContaining('error trace-damaged: Line 6'),
  })
})

test.each([
  ['a header but no records', traceLines.slice(0, 1)],
  ['it ends in the middle of a line', [...traceLines.slice(0, 4), '{"type":"chu']],
])('a truncated trace is exported with the notice "%s" on stderr and in JSON', async (notice, lines) => {
  const { exit, stderr, json } = await runBaton(['export', writeTraceFile(lines), '--format', 'md', '--json'])
  expect([exit, stderr, json.notice]).toEqual([0, expect.stringContaining(notice), expect.stringContaining(notice)])
})
