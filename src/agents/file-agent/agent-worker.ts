// One loaded version of an agent file. It runs in a worker thread, which can be terminated in an endless loop and has
// its own module cache. A child process would need a Node executable, and the desktop app's Electron cannot be one.
import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Worker } from 'node:worker_threads'
import { replaceControlCharacters } from '../../core/common/control-characters'
import { toLocalizedText, type LocalizedText } from '../../core/common/localized-text'
import { getProblemText, type Problem } from '../../core/common/problem'
import { getProgramEnvironment } from '../shared/system/program-environment'
import { findBusyLocation } from './busy-location'
import { createCodeProblem } from './code-problem'
import { parseDefinitionFields, type DefinitionFields } from './schemas'
import type { CompactOutput, FileVersion, HostMessage, SourceLocation, WorkerMessage } from './worker-messages'

const BLOCK_TIMEOUT_SECONDS = 10
const LOAD_TIMEOUT_SECONDS = 60
const MAX_HEAP_MB = 1024

const causes = {
  blocked: {
    en: `The code ran for ${BLOCK_TIMEOUT_SECONDS} s without returning to the event loop, and was stopped. Look for an endless loop or a long synchronous call.`,
    zh: `代码连续运行 ${BLOCK_TIMEOUT_SECONDS} 秒仍未返回事件循环，已被终止。请检查是否有死循环或耗时的同步调用。`,
  },
  loadTimeout: {
    en: `The file did not load within ${LOAD_TIMEOUT_SECONDS} s. Look for a top-level await that never resolves.`,
    zh: `文件未能在 ${LOAD_TIMEOUT_SECONDS} 秒内加载完毕。请检查是否有永不结束的顶层 await。`,
  },
  noAnswer: {
    en: 'The default export needs the method "async *answer(turn)".',
    zh: '默认导出需要包含方法“async *answer(turn)”。',
  },
  closed: { en: 'The agent was stopped.', zh: '智能体已停止。' },
}

export type TurnMessage = Extract<WorkerMessage, { turnId: number }>

interface TurnListener {
  onMessage(message: TurnMessage): void
  onExit(problem: Problem): void
}

export interface AgentWorkerOptions {
  /** The absolute path of the agent file. */
  path: string
  resourcesDir: string
  onSourceFile(path: string, version: FileVersion | undefined): void
  /** Called at most once, when the thread fails after `loaded` has resolved. */
  onCrash(problem: Problem): void
}

function parseCompactOutput(text: CompactOutput): TurnMessage {
  const spaceIndex = text.indexOf(' ')
  const response = { type: 'output', outputJson: text.slice(spaceIndex + 1), isSuspended: false } as const
  return { type: 'response', turnId: Number(text.slice(0, spaceIndex)), response }
}

export class AgentWorker {
  readonly #options: AgentWorkerOptions
  readonly #name = randomUUID()
  readonly #thread: Worker
  readonly #sourcePaths: string[] = []
  readonly #turns = new Map<number, TurnListener>()
  readonly #loading = Promise.withResolvers<DefinitionFields>()
  readonly #watchdog = setInterval(() => void this.#checkProgress(), 1000)
  /** Counting timer ticks, unlike reading a clock, is not misled by a suspended computer. */
  #unansweredPingCount = 0
  #loadingSeconds = 0
  #lastTurnId = 0
  #isLoaded = false
  #isDraining = false
  #exitProblem: Problem | undefined
  #busyLocation: Promise<SourceLocation | undefined> = Promise.resolve(undefined)

  /** Rejects with the cause if the file cannot be loaded. */
  readonly loaded = this.#loading.promise

  constructor(options: AgentWorkerOptions) {
    this.#options = options
    this.#thread = new Worker(readFileSync(join(options.resourcesDir, 'agent-worker.ts'), 'utf8'), {
      eval: true,
      name: this.#name,
      workerData: options.path,
      env: getProgramEnvironment(),
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
      stdout: true,
      stderr: true,
    })
    // The stdout of a command carries only its result.
    for (const stream of [this.#thread.stdout, this.#thread.stderr])
      stream.setEncoding('utf8').on('data', (text: string) => process.stderr.write(replaceControlCharacters(text)))
    this.#thread.on('message', (message: WorkerMessage | CompactOutput) =>
      this.#handleMessage(typeof message === 'string' ? parseCompactOutput(message) : message),
    )
    this.#thread.on('error', (error) => this.#crash(getProblemText(error)))
    this.#thread.on('exit', () => this.#crash(causes.closed))
  }

  get hasExited(): boolean {
    return !!this.#exitProblem
  }

  createProblem(cause: LocalizedText, location?: SourceLocation): Problem {
    return createCodeProblem(this.#options.path, cause, location)
  }

  postMessage(message: HostMessage): void {
    this.#thread.postMessage(message)
  }

  /** Returns the id of a new turn, whose messages go to `listener` until `removeTurn`. */
  addTurn(listener: TurnListener): number {
    if (this.#exitProblem) throw this.#exitProblem
    this.#lastTurnId++
    this.#turns.set(this.#lastTurnId, listener)
    return this.#lastTurnId
  }

  removeTurn(turnId: number): void {
    this.#turns.delete(turnId)
    if (this.#isDraining) this.closeWhenIdle()
  }

  /** Lets the running turns finish first. */
  closeWhenIdle(): void {
    this.#isDraining = true
    if (this.#turns.size === 0) this.close()
  }

  close(problem = this.createProblem(causes.closed)): void {
    if (this.#exitProblem) return
    this.#exitProblem = problem
    clearInterval(this.#watchdog)
    void this.#busyLocation.then(() => this.#thread.terminate())
    this.#loading.reject(problem)
    for (const turn of this.#turns.values()) turn.onExit(problem)
  }

  #crash(cause: LocalizedText, location?: SourceLocation): void {
    if (this.#exitProblem) return
    const problem = this.createProblem(cause, location)
    this.close(problem)
    if (this.#isLoaded && !this.#isDraining) this.#options.onCrash(problem)
  }

  #finishLoading({ definitionJson, hasAnswerFunction }: WorkerMessage & { type: 'loaded' }): void {
    try {
      const fields = parseDefinitionFields(JSON.parse(definitionJson))
      if (!hasAnswerFunction) return this.#crash(causes.noAnswer)
      this.#isLoaded = true
      this.#loading.resolve(fields)
    } catch (error) {
      this.#crash(getProblemText(error))
    }
  }

  #handleMessage(message: WorkerMessage): void {
    switch (message.type) {
      case 'pong':
        this.#unansweredPingCount = 0
        return
      case 'file':
        this.#sourcePaths.push(message.path)
        return this.#options.onSourceFile(message.path, message.version)
      case 'loaded':
        return this.#finishLoading(message)
      case 'crashed':
        return this.#crash(toLocalizedText(message.error.message), message.error.location)
      default:
        this.#turns.get(message.turnId)?.onMessage(message)
    }
  }

  async #checkProgress(): Promise<void> {
    if (!this.#isLoaded) this.#loadingSeconds++
    if (this.#loadingSeconds > LOAD_TIMEOUT_SECONDS) return this.#crash(causes.loadTimeout)
    this.#unansweredPingCount++
    if (this.#unansweredPingCount <= BLOCK_TIMEOUT_SECONDS) return this.postMessage({ type: 'ping' })
    clearInterval(this.#watchdog)
    this.#busyLocation = findBusyLocation(this.#name, this.#sourcePaths).catch(() => undefined)
    this.#crash(causes.blocked, await this.#busyLocation)
  }
}
