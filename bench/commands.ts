// Benchmarks of the command line. The duration of a command is that of its whole process, from start to exit.
import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { writeTrace } from './inputs'
import { runBaton, createTempDirectory, startPeer } from './processes'
import { createCard } from './protocol'
import type { ScalingResult } from './table'
import { measureScaling, measureDuration } from './timing'
import { createPrompt, generateTokens } from './tokens'

export const timeCommand = (args: string[], expected: string, dataDir?: string): Promise<number> =>
  measureDuration(
    () => runBaton(args, dataDir),
    (stdout) => assert(stdout.includes(expected), stdout.slice(-200)),
  )

export async function* benchmarkCommands(): AsyncGenerator<ScalingResult> {
  const bareUrl = await startPeer('bare')
  yield measureScaling('`baton send`, by chunks', 2000, (size) => {
    const prompt = createPrompt(size)
    return timeCommand(['send', bareUrl, prompt], generateTokens(prompt).join(''))
  })
  yield measureScaling('`baton card`, by skills', 10, (size) => {
    const file = join(createTempDirectory(), 'card.json')
    writeFileSync(file, JSON.stringify(createCard(bareUrl, size)))
    return timeCommand(['card', file, '--json'], `"s${size - 1}"`)
  })
  yield measureScaling('`baton run research-and-write`, by words of input', 4, (size) =>
    timeCommand(['run', 'research-and-write', '--input', 'What is A2A streaming '.repeat(size / 4)], 'Sources'),
  )
}

export async function* benchmarkFormats(): AsyncGenerator<ScalingResult> {
  const directory = createTempDirectory()
  const traces = new Map([5000, 50_000].map((size) => [size, writeTrace(directory, size)]))
  const timeExport = (file: string, format: string, outputName: string): Promise<number> =>
    measureDuration(
      () => runBaton(['export', file, '--format', format, '--out', join(directory, outputName)]),
      () => assert.match(readFileSync(join(directory, outputName), 'utf8'), /SendStreamingMessage/),
    )
  for (const format of ['native', 'har', 'otlp', 'mermaid', 'md', 'html'])
    yield measureScaling(`\`baton export\` to ${format}, by events`, 5000, (size) =>
      timeExport(traces.get(size)!, format, `${size}.${format}`),
    )
  yield measureScaling('HAR import, by events', 5000, (size) =>
    timeExport(join(directory, `${size}.har`), 'native', 'imported'),
  )
}
