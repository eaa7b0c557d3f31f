// The status line of long commands, and an interrupt while a file is written.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { serializeTraceLines } from '../../src/core/trace/files/native'
import { createTempDirectory, runShellScript } from '../support/cli'
import { createAnswerEvents, createRecordedTrace, recordStream } from '../support/trace-fixtures'

const EMPTY_STATUS_LINE = '\r\u001b[K\u001b[?7l\u001b[?7h'

/** Returns a directory that contains `in.baton` and `hello.test.yaml`, and a history in `data` with the same trace. */
function createInputDirectory() {
  const directory = createTempDirectory()
  const chunks = Array(3000).fill('Sunny in Oslo. '.repeat(50))
  const { header, records } = createRecordedTrace((sink) => recordStream(sink, createAnswerEvents(...chunks)))
  mkdirSync(join(directory, 'data/traces'), { recursive: true })
  for (const path of ['in.baton', `data/traces/${header.id}.baton`])
    writeFileSync(join(directory, path), serializeTraceLines(header, records).join(''))
  const tests = [{ name: 'greets', turns: [{ send: 'world', expect: { state: 'completed' } }] }]
  writeFileSync(join(directory, 'hello.test.yaml'), JSON.stringify({ version: 1, agent: 'hello', tests }))
  return directory
}

describe.runIf(process.platform === 'linux')('a long command', () => {
  test.each([
    ['export in.baton --format md', [/Reading in\.baton: [1-9]\d%/, /Exporting: [1-9]\d%/]],
    ['diff in.baton in.baton', [/Reading in\.baton: [1-9]\d%/, /Comparing/]],
    ['history --search oslo', [/Indexing 1 trace: [1-9]\d%/]],
    ['test hello.test.yaml --repeat 2', [/Run 2 of 2/]],
  ])('baton %s shows progress on a terminal only, and erases it', async (command, expectedLines) => {
    const script = (prefix) =>
      `export BATON_DATA_DIR=data TERM=xterm; ${prefix} '"$NODE_PATH_UNDER_TEST" "$CLI_PATH" ${command} > result'`
    const directory = createInputDirectory()
    const { exit, stdout: terminalOutput } = await runShellScript(script('script -qe /dev/null -c'), directory)
    expect(exit).toBe(0)
    for (const line of expectedLines) expect(terminalOutput).toMatch(line)
    expect(terminalOutput.endsWith(EMPTY_STATUS_LINE)).toBe(true)
    expect(readFileSync(join(directory, 'result'), 'utf8')).toMatch(/^[^\r]+$/)
    expect(await runShellScript(script('sh -c'), createInputDirectory())).toMatchObject({ exit: 0, stderr: '' })
  })

  test.each([
    ['INT', 130],
    ['TERM', 143],
  ])('SIG%s during the write of an export ends it, and leaves no partial file', async (signal, status) => {
    const directory = createInputDirectory()
    // The signal is sent when the temporary file has been opened.
    const preload = `const fs = require('node:fs'); const { openSync } = fs
      fs.openSync = (path, ...rest) => {
        const descriptor = openSync(path, ...rest)
        if (String(path).includes('out.baton.')) process.kill(process.pid, 'SIG${signal}')
        return descriptor
      }`
    writeFileSync(join(directory, 'preload.cjs'), preload)
    const script =
      'export NODE_OPTIONS="--require ./preload.cjs"; baton export in.baton --format native --out out.baton; echo $?'
    expect((await runShellScript(script, directory)).stdout).toBe(`${status}\n`)
    expect(readdirSync(directory).filter((name) => name.startsWith('out'))).toEqual(['out.baton'])
    expect(readFileSync(join(directory, 'out.baton')).equals(readFileSync(join(directory, 'in.baton')))).toBe(true)
  })
})
