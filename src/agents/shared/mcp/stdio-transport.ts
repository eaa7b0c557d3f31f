// MCP over a command's stdin and stdout. The SDK's transport neither ends the command's own children nor records.
import { AsyncLocalStorage } from 'node:async_hooks'
import { stripVTControlCharacters } from 'node:util'
import { ReadBuffer, serializeMessage, type JSONRPCMessage, type Transport } from '@modelcontextprotocol/client'
import { getDefaultEnvironment } from '@modelcontextprotocol/client/stdio'
import { collapseWhitespace } from '../../../core/common/markdown'
import { Problem, getProblemText } from '../../../core/common/problem'
import { getServerLabel, type ToolServer } from '../../../core/host-api/custom-agent'
import type { ExchangeFailure } from '../../../core/trace/format/record'
import type { LocalCall, OutboundClients } from '../agent-definition'
import { startChildProcess, type ChildProcessHandle } from '../system/child-process'
import { createCommandPathFilter } from '../system/local-paths'
import { resolveUserPath } from '../system/user-path'
import type { ServerSecrets } from './server-secrets'

const STORED_STDERR_LENGTH = 20_000
const QUOTED_STDERR_LENGTH = 600
const abortedFailure: ExchangeFailure = {
  cause: 'aborted',
  text: { en: 'The call was canceled.', zh: '调用已取消。' },
}

/** All turns share the process, so each request is recorded by the turn in whose context it is sent. */
export const outletStorage = new AsyncLocalStorage<Pick<OutboundClients, 'recordLocalCall'> | undefined>()

export class StdioTransport implements Transport {
  readonly #server: ToolServer
  readonly #secrets: ServerSecrets
  readonly #directory: string
  readonly #readBuffer = new ReadBuffer()
  readonly #openCalls = new Map<unknown, LocalCall | undefined>()
  #process: Promise<ChildProcessHandle> | undefined
  #stderr = ''
  #isClosing = false

  /** Why the process ended, unless `close` ended it. */
  problem: Problem | undefined
  onclose?: () => void
  onmessage?: (message: JSONRPCMessage) => void

  constructor(server: ToolServer, secrets: ServerSecrets) {
    this.#server = server
    this.#secrets = secrets
    this.#directory = resolveUserPath(server.directory ?? '')
  }

  async start(): Promise<void> {
    this.#process = startChildProcess(this.#server.target, {
      directory: this.#directory,
      environment: { ...getDefaultEnvironment(), ...Object.fromEntries(this.#secrets.entries) },
    })
    const { child } = await this.#process
    child.stdout.on('data', (chunk: Buffer) => this.#readChunk(chunk))
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-STORED_STDERR_LENGTH)
    })
    child.once('close', (code, signal) => {
      if (!this.#isClosing) this.problem ??= this.#createExitProblem(code ?? signal)
      for (const id of this.#openCalls.keys())
        this.#takeCall(id)?.fail(this.problem ? { cause: 'cut', text: this.problem.text } : abortedFailure)
      this.onclose?.()
    })
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if ('method' in message && 'id' in message) {
      const to = getServerLabel(this.#server)
      const call = outletStorage.getStore()?.recordLocalCall({ to, url: `stdio:${encodeURIComponent(to)}`, message })
      this.#openCalls.set(message.id, call)
    } else if ('method' in message && message.method === 'notifications/cancelled')
      this.#takeCall(message.params?.requestId)?.fail(abortedFailure)
    const handle = await this.#process
    handle?.child.stdin.write(serializeMessage(message))
  }

  async close(): Promise<void> {
    this.#isClosing = true
    const handle = await this.#process?.catch(() => undefined)
    await handle?.stop()
  }

  #takeCall(id: unknown): LocalCall | undefined {
    const call = this.#openCalls.get(id)
    this.#openCalls.delete(id)
    return call
  }

  #readChunk(chunk: Buffer): void {
    try {
      this.#readBuffer.append(chunk)
      for (let message = this.#readBuffer.readMessage(); message; message = this.#readBuffer.readMessage()) {
        if (!('method' in message)) this.#takeCall(message.id)?.respond(this.#secrets.redact(message))
        this.onmessage?.(message)
      }
    } catch (error) {
      const cause = this.#secrets.redact(getProblemText(error).en).slice(0, QUOTED_STDERR_LENGTH)
      this.problem ??= new Problem({
        en: `Its stdout is not a usable MCP message: ${collapseWhitespace(cause)}`,
        zh: `它的标准输出不是可用的 MCP 消息：${collapseWhitespace(cause)}`,
      })
      void this.close()
    }
  }

  #createExitProblem(status: number | string | null): Problem {
    const hidePaths = createCommandPathFilter(this.#server.target, this.#directory)
    const stderr = stripVTControlCharacters(this.#stderr)
    const output = collapseWhitespace(hidePaths(this.#secrets.redact(stderr))).slice(-QUOTED_STDERR_LENGTH)
    return new Problem({
      en: `Its process ended with status ${status}.${output && ` Its stderr ends with: ${output}`}`,
      zh: `它的进程已结束，状态为 ${status}。${output && `标准错误的末尾是：${output}`}`,
    })
  }
}
