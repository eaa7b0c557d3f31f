// Runs a command once: the message is its stdin, and its stdout is the artifact.
import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { on } from 'node:events'
import { stripVTControlCharacters } from 'node:util'
import { Problem } from '../../core/common/problem'
import type { CommandAgent } from '../../core/host-api/program-agent'
import { textPart } from '../../core/protocol/model'
import type { AgentOutput, Turn } from '../shared/agent-definition'
import { startChildProcess } from '../shared/system/child-process'
import { createCommandPathFilter, type PathFilter } from '../shared/system/local-paths'
import { getProgramEnvironment } from '../shared/system/program-environment'

const MAX_STDOUT_MB = 8
/** Python prints the cause of an exception last and Java prints it first, so both ends of stderr are kept. */
const STDERR_END_LENGTH = 1000
/** A daemon that the program started can hold its pipes open for ever. */
const PIPE_CLOSE_TIMEOUT_MS = 2000
/** Python otherwise buffers a piped stdout until it exits, and uses the system's legacy encoding on Windows. */
const ENVIRONMENT_DEFAULTS = { PYTHONUNBUFFERED: '1', PYTHONIOENCODING: 'utf-8' }

const tooMuchOutputProblem = {
  en: `The program wrote more than ${MAX_STDOUT_MB} MB to stdout, and was stopped.`,
  zh: `程序向标准输出写入的内容超过了 ${MAX_STDOUT_MB} MB，已被终止。`,
}
const encodingProblem = {
  en: 'The program’s stdout is not UTF-8 text. Set its output encoding to UTF-8.',
  zh: '程序的标准输出不是 UTF-8 文本。请将其输出编码设为 UTF-8。',
}

/** Returns a function that gives stderr so far, with its middle omitted if it is long. */
function collectStderr({ stderr }: ChildProcessWithoutNullStreams, hidePaths: PathFilter): () => string {
  let collected = ''
  stderr.setEncoding('utf8').on('data', (text: string) => {
    collected += text
    if (collected.length <= 3 * STDERR_END_LENGTH) return
    // A path that is cut in two would not be recognized afterwards.
    collected = hidePaths(collected)
    if (collected.length > 2 * STDERR_END_LENGTH)
      collected = `${collected.slice(0, STDERR_END_LENGTH)}\n…\n${collected.slice(-STDERR_END_LENGTH)}`
  })
  return () => hidePaths(stripVTControlCharacters(collected)).toWellFormed().trim()
}

function createExitProblem({ exitCode, signalCode }: ChildProcessWithoutNullStreams, stderr: string): Problem {
  const { en, zh } = signalCode
    ? { en: `The program was ended by ${signalCode}.`, zh: `程序被信号 ${signalCode} 终止。` }
    : { en: `The program exited with status ${exitCode}.`, zh: `程序退出，状态码为 ${exitCode}。` }
  const details = stderr && `\n${stderr}`
  return new Problem({ en: en + details, zh: zh + details })
}

/** Reads at the program's speed and not the consumer's, so that nothing is unread when the pipe is closed. */
function readStdoutText({ stdout }: ChildProcessWithoutNullStreams, signal: AbortSignal): AsyncIterable<string> {
  const chunks = on(stdout, 'data', { close: ['close'], signal }) as AsyncIterable<[Buffer]>
  let byteCount = 0
  stdout.on('data', (chunk: Buffer) => {
    byteCount += chunk.length
    if (byteCount > MAX_STDOUT_MB * 2 ** 20) stdout.destroy(new Problem(tooMuchOutputProblem))
  })
  // `chunks` receives the error, unless its consumer has already stopped.
  stdout.on('error', () => {})
  return decodeChunks(chunks)
}

async function* decodeChunks(chunks: AsyncIterable<[Buffer]>): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true })
  function decodeChunk(chunk?: Buffer): string {
    try {
      return decoder.decode(chunk, { stream: !!chunk })
    } catch {
      throw new Problem(encodingProblem)
    }
  }
  for await (const [chunk] of chunks) yield decodeChunk(chunk)
  yield decodeChunk()
}

export async function* runCommand(
  { command, directory }: CommandAgent,
  { text, signal }: Turn,
): AsyncGenerator<AgentOutput> {
  const environment = { ...ENVIRONMENT_DEFAULTS, ...getProgramEnvironment() }
  const { child, stop } = await startChildProcess(command, { directory, environment })
  function closePipes(): void {
    child.stdout.destroy()
    child.stderr.destroy()
  }
  try {
    const getStderr = collectStderr(child, createCommandPathFilter(command, directory))
    const stdoutTexts = readStdoutText(child, signal)
    const closed = Promise.withResolvers<unknown>()
    child.once('close', closed.resolve)
    signal.addEventListener('abort', closed.resolve)
    child.once('exit', () => setTimeout(() => setImmediate(closePipes), PIPE_CLOSE_TIMEOUT_MS).unref())
    child.stdin.end(text)
    yield { kind: 'progress' }
    let hasOutput = false
    for await (const stdoutText of stdoutTexts) {
      if (!stdoutText) continue
      hasOutput = true
      yield { kind: 'artifact', id: 'reply', parts: [textPart(stdoutText)] }
    }
    await closed.promise
    if (child.exitCode !== 0) throw createExitProblem(child, getStderr())
    if (hasOutput) yield { kind: 'artifact', id: 'reply', parts: [], last: true }
  } finally {
    await stop()
    closePipes()
  }
}
