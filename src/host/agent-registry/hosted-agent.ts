// The lifecycle of one hosted agent. Starts and stops run sequentially, in the order of the calls.
import type { AgentDefinition } from '../../agents/shared/agent-definition'
import type { LoadHooks } from '../../agents/shared/load-hooks'
import type { ServerDependencies } from '../../agents/server/dependencies/server-dependencies'
import { startAgent } from '../../agents/api'
import type { AgentOptions, RunningAgent } from '../../agents/server/start'
import { LOOPBACK_ADDRESS } from '../../agents/shared/system/loopback'
import type { AgentEntry } from '../../core/host-api/agent-entry'
import type { Fault } from '../../core/protocol/faults'
import { getProblemText } from '../../core/common/problem'
import type { LocalizedText } from '../../core/common/localized-text'

/** The system picks a free port at random, so a reserved one is rare. */
const MAX_PORT_ATTEMPTS = 50

export interface AgentOwner {
  onChange(): void
  /** The ports at which callers may expect another agent. */
  getReservedPorts(): number[]
  saveGrpc(isEnabled: boolean): Promise<void>
}

export class HostedAgent {
  readonly #serverDependencies: ServerDependencies
  readonly #owner: AgentOwner
  #options: AgentOptions
  #queue: Promise<unknown> = Promise.resolve()
  #running: RunningAgent | undefined
  #lastStarted: RunningAgent | undefined
  #problem: LocalizedText | undefined
  #faults: Fault[] = []
  #isEnabled = true

  definition: AgentDefinition & Partial<LoadHooks>

  constructor(
    definition: AgentDefinition,
    options: AgentOptions,
    serverDependencies: ServerDependencies,
    owner: AgentOwner,
  ) {
    this.definition = definition
    this.#options = options
    this.#serverDependencies = serverDependencies
    this.#owner = owner
  }

  get entry(): Pick<
    AgentEntry,
    'id' | 'name' | 'url' | 'status' | 'problem' | 'card' | 'chineseCard' | 'faults' | 'servesGrpc'
  > {
    const { id, title, port } = this.definition
    return {
      id,
      name: title,
      url: this.#lastStarted?.origin ?? `http://${LOOPBACK_ADDRESS}:${port}`,
      status: this.#running ? 'running' : this.#problem ? 'failed' : 'stopped',
      problem: this.#problem ?? this.definition.getProblem?.(),
      card: this.#lastStarted?.card,
      chineseCard: this.#lastStarted?.chineseCard,
      faults: this.#faults,
      servesGrpc: this.#options.grpc,
    }
  }

  /** Undefined unless the agent is running, because another server may then have its port. */
  get origin(): string | undefined {
    return this.#running?.origin
  }

  get running(): RunningAgent | undefined {
    return this.#running
  }

  /** A later start reuses the port, so that the agent's URL stays valid. */
  start(options = this.#options): Promise<RunningAgent> {
    this.#isEnabled = true
    return this.#enqueue(async () => {
      if (this.#running) return this.#running
      this.#faults = []
      try {
        const running = await this.#startOnUnreservedPort(options)
        this.#running = running
        this.#lastStarted = running
        this.#options = { ...options, port: running.port }
        this.#problem = undefined
        return running
      } catch (error) {
        this.#problem = getProblemText(error)
        throw error
      } finally {
        this.#owner.onChange()
      }
    })
  }

  /** Starts the agent, unless it was stopped explicitly with `stop`. */
  async startIfEnabled(): Promise<void> {
    if (this.#isEnabled) await this.start()
  }

  stop(): Promise<void> {
    this.#isEnabled = false
    return this.#enqueue(async () => {
      await this.#running?.stop()
      await this.definition.unload?.()
      this.#running = undefined
      this.#faults = []
      this.#owner.onChange()
    })
  }

  async restart(): Promise<RunningAgent> {
    const [, running] = await Promise.all([this.stop(), this.start()])
    return running
  }

  setFaults(faults: Fault[]): void {
    this.#running?.setFaults(faults)
    this.#faults = this.#running ? faults : []
    this.#owner.onChange()
  }

  /** Call it after `definition` was modified in place. The server's behavior depends on `card.streaming`. */
  refresh(): void {
    this.setFaults(this.#faults)
  }

  /** Unlike a fault, the choice also applies after a restart of the agent or of Baton. */
  setGrpc(isEnabled: boolean): Promise<void> {
    return this.#enqueue(async () => {
      await this.#running?.setGrpc(isEnabled)
      this.#options = { ...this.#options, grpc: isEnabled }
      this.#owner.onChange()
      await this.#owner.saveGrpc(isEnabled)
    })
  }

  /** A requested port is always accepted. */
  async #startOnUnreservedPort(options: AgentOptions): Promise<RunningAgent> {
    await this.definition.prepare?.()
    const requestedPort = options.port ?? this.definition.port
    for (let attempt = 1; ; attempt++) {
      const running = await startAgent(this.definition, this.#serverDependencies, options)
      const isReserved = running.port !== requestedPort && this.#owner.getReservedPorts().includes(running.port)
      if (!isReserved || attempt === MAX_PORT_ATTEMPTS) return running
      await running.stop()
    }
  }

  #enqueue<T>(operation: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(operation)
    this.#queue = result.catch(() => {})
    return result
  }
}
