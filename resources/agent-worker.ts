// The thread that runs a user's agent file. `AgentWorker` evaluates this text, so it may import only Node's modules
// and types. It is not bundled, so the same text runs in a checkout, an npm install and an asar archive.
import { isUtf8 } from 'node:buffer'
import { readFileSync, statSync } from 'node:fs'
import { Session } from 'node:inspector/promises'
import { registerHooks } from 'node:module'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { format } from 'node:util'
import { runInNewContext } from 'node:vm'
import { parentPort, workerData } from 'node:worker_threads'
import type * as Messages from '../src/agents/file-agent/worker-messages'

type OutputIterator = AsyncIterator<unknown> | Iterator<unknown>

interface RunningTurn {
  fields: object
  controller: AbortController
  /** What the turn may still yield. */
  quota: Messages.OutputQuota
  /** The shapes of the earlier outputs. The host has accepted each, or it would not have resumed `answer`. */
  knownShapes: Set<string>
  sliceEndMs: number
  outputs?: OutputIterator
  earlierTasks?: PromiseWithResolvers<unknown>
}

/** How long a turn runs ahead of the host, before the thread reads its messages and serves other turns. */
const TIME_SLICE_MS = 10

const entryUrl = pathToFileURL(workerData as string).href
/** The paths of the user's own modules, by URL. */
const sourcePaths = new Map<string, string>()
const importLocations = new Map<unknown, Messages.SourceLocation>()
const turns = new Map<number, RunningTurn>()
let definition: { answer(turn: object): unknown }

const postMessage = (message: Messages.WorkerMessage): void => parentPort?.postMessage(message)
const postResponse = (turnId: number, response: Messages.TurnResponse): void =>
  postMessage({ type: 'response', turnId, response })

/** `text` comes from `JSON.stringify`, so a number that does not round-trip was a raw JSON number. */
const parseJson = (text: string): object =>
  JSON.parse(text, (_key, value: unknown, { source = '' }: { source?: string } = {}) =>
    typeof value === 'number' && String(value) !== source ? JSON.rawJSON(source) : value,
  )

function reportSourceFile(url: string): void {
  const path = fileURLToPath(url)
  sourcePaths.set(url, path)
  postMessage({ type: 'file', path, version: statSync(path, { throwIfNoEntry: false }) })
}

function recordFailedImport(error: unknown, specifier: string, parentUrl: string): void {
  const path = sourcePaths.get(parentUrl)
  if (!path) return
  if (specifier.startsWith('.')) reportSourceFile(new URL(specifier, parentUrl).href)
  const lines = readFileSync(path, 'utf8').split('\n')
  const index = lines.findIndex((line) => line.replaceAll('"', "'").includes(`'${specifier}'`))
  if (index >= 0) importLocations.set(error, { path, line: index + 1 })
}

/** Node would replace the invalid bytes, and the agent would answer with garbled text. */
function assertUtf8Source(path: string): void {
  const bytes = readFileSync(path)
  if (isUtf8(bytes)) return
  const error = new SyntaxError('The file is not in UTF-8. Save it with that encoding.')
  const lines = bytes.toString().split('\n')
  importLocations.set(error, { path, line: lines.findIndex((line) => line.includes('\uFFFD')) + 1 })
  throw error
}

registerHooks({
  load(url, context, loadNext) {
    const path = sourcePaths.get(url)
    if (path && /\.(?:[cm]?[jt]s|json)$/.test(path)) assertUtf8Source(path)
    return loadNext(url, context)
  },
  resolve(specifier, context, resolveNext) {
    try {
      const result = resolveNext(specifier, context)
      if (!result.url.startsWith('file:') || result.url.includes('/node_modules/')) return result
      reportSourceFile(result.url)
      // A package.json that `npm init` wrote would otherwise make `export default` a syntax error.
      if (result.url.endsWith('.ts')) return { ...result, format: 'module-typescript' }
      return specifier === entryUrl && result.url.endsWith('.js') ? { ...result, format: 'module' } : result
    } catch (error) {
      recordFailedImport(error, specifier, context.parentURL ?? '')
      throw error
    }
  },
})

/** Returns the first position in `stack` that is in one of the user's modules. */
function findStackLocation(stack = ''): Messages.SourceLocation | undefined {
  for (const stackLine of stack.split('\n'))
    for (const [url, path] of sourcePaths) {
      const match = new RegExp(`(?:${RegExp.escape(url)}|${RegExp.escape(path)}):(\\d+)`).exec(stackLine)
      if (match) return { path, line: Number(match[1]) }
    }
  return undefined
}

/** Only the inspector has the position of a suspended generator. */
async function findYieldLocation(generator: unknown): Promise<Messages.SourceLocation | undefined> {
  const session = new Session()
  const scriptUrls = new Map<string, string>()
  session.connect()
  session.on('Debugger.scriptParsed', ({ params }) => scriptUrls.set(params.scriptId, params.url))
  try {
    Reflect.set(globalThis, Symbol.for('baton.generator'), generator)
    const { result } = await session.post('Runtime.evaluate', { expression: 'this[Symbol.for("baton.generator")]' })
    await session.post('Debugger.enable')
    const { internalProperties } = await session.post('Runtime.getProperties', { objectId: result.objectId ?? '' })
    const position = internalProperties?.find(({ name }) => name === '[[GeneratorLocation]]')?.value?.value
    return position && findStackLocation(`${scriptUrls.get(position.scriptId)}:${position.lineNumber + 1}`)
  } catch {
    return undefined
  } finally {
    session.disconnect()
  }
}

/** Node adds the position of a module's syntax error to its stack only when the error passes through `vm`. */
function getDecoratedStack(error: Error): string | undefined {
  try {
    return runInNewContext('throw error', { error }, { displayErrors: true })
  } catch {
    return error.stack
  }
}

function describeError(error: unknown): Messages.CodeError {
  if (!(error instanceof Error)) return { message: format(error) }
  const location = importLocations.get(error) ?? findStackLocation(getDecoratedStack(error))
  return { message: `${error.name}: ${error.message}`, location }
}

function getEarlierTasks(turnId: number, turn: RunningTurn): Promise<unknown> {
  if (!turn.earlierTasks) postMessage({ type: 'get-earlier-tasks', turnId })
  turn.earlierTasks ??= Promise.withResolvers()
  return turn.earlierTasks.promise
}

/** Returns the JSON of `output` without the values of `text` and `data`, which the host accepts by their type alone. */
const getOutputShape = (output: unknown): string =>
  JSON.stringify(output, (key, value: unknown) => (key === 'text' || key === 'data' ? typeof value : value))

/**
 * `answer` must not continue after an output that is invalid or ends the turn, and only the host can decide that. To
 * save a round trip for each chunk, it continues at once after an output whose shape the host has accepted before.
 */
function createOutputResponse(turn: RunningTurn, output: unknown): Messages.TurnResponse {
  const outputJson = JSON.stringify(output) ?? 'null'
  const { quota, knownShapes } = turn
  quota.outputCount--
  quota.byteCount -= Buffer.byteLength(outputJson)
  if (quota.outputCount < 0 || quota.byteCount < 0) return { type: 'quota-exceeded' }
  const shape = getOutputShape(output)
  const isSuspended = !knownShapes.has(shape) || performance.now() > turn.sliceEndMs
  knownShapes.add(shape)
  return { type: 'output', outputJson, isSuspended }
}

async function readNextOutput(turnId: number, turn: RunningTurn): Promise<Messages.TurnResponse> {
  try {
    const methods = { signal: turn.controller.signal, getEarlierTasks: () => getEarlierTasks(turnId, turn) }
    turn.outputs ??= (await definition.answer({ ...turn.fields, ...methods })) as OutputIterator | undefined
    if (typeof turn.outputs?.next !== 'function') return { type: 'not-generator' }
    const { done, value } = await turn.outputs.next()
    if (done) return { type: 'done', hasReturnValue: value !== undefined }
    return createOutputResponse(turn, value)
  } catch (error) {
    const { message, location } = describeError(error)
    return { type: 'error', error: { message, location: location ?? (await findYieldLocation(turn.outputs)) } }
  }
}

async function resumeTurn(turnId: number, turn: RunningTurn): Promise<void> {
  turn.sliceEndMs = performance.now() + TIME_SLICE_MS
  while (turns.has(turnId)) {
    const response = await readNextOutput(turnId, turn)
    if (response.type !== 'output' || response.isSuspended) return postResponse(turnId, response)
    parentPort?.postMessage(`${turnId} ${response.outputJson}` satisfies Messages.CompactOutput)
  }
}

async function handleMessage(message: Messages.HostMessage): Promise<void> {
  if (message.type === 'ping') return postMessage({ type: 'pong' })
  const { turnId } = message
  if (message.type === 'start') {
    const { turnJson, quota } = message
    turns.set(turnId, {
      fields: parseJson(turnJson),
      controller: new AbortController(),
      quota,
      knownShapes: new Set(),
      sliceEndMs: 0,
    })
  }
  const turn = turns.get(turnId)
  if (!turn) return
  switch (message.type) {
    case 'next':
      return resumeTurn(turnId, turn)
    case 'locate':
      return postResponse(turnId, { type: 'location', location: await findYieldLocation(turn.outputs) })
    case 'earlier-tasks':
      if (message.tasksJson) return turn.earlierTasks?.resolve(parseJson(message.tasksJson))
      return turn.earlierTasks?.reject(new Error(message.errorMessage))
    case 'end':
      turns.delete(turnId)
      if (message.isAborted) turn.controller.abort()
      // This runs the `finally` blocks of `answer`. Its task has ended, so their errors have nothing to fail.
      await Promise.try(() => turn.outputs?.return?.()).catch(console.error)
  }
}

const reportCrash = (error: unknown): void => postMessage({ type: 'crashed', error: describeError(error) })

process.on('uncaughtException', reportCrash)
// The listener runs inside `process.exit`, so the stack has the caller.
process.on('exit', (code) => {
  const error = { message: `process.exit(${code})`, location: findStackLocation(new Error().stack) }
  postMessage({ type: 'crashed', error })
})
parentPort?.on('message', handleMessage)

try {
  definition = (await import(entryUrl)).default
  const definitionJson = JSON.stringify(definition, (_key, value: unknown) => typeof value === 'function' || value)
  const hasAnswerFunction = typeof definition?.answer === 'function'
  postMessage({ type: 'loaded', definitionJson: definitionJson ?? 'null', hasAnswerFunction })
} catch (error) {
  reportCrash(error)
}
