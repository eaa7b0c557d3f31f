// Makes the requests of a run's agent steps. A step has at most one job at a time.
import { A2AClient } from '../client/a2a-client'
import type { AgentAddress } from '../client/connection/agent-address'
import type { CallOptions } from '../client/connection/request'
import { getProblemText } from '../common/problem'
import type { RecordingTransport } from '../trace/recording/transport'
import { createUndeliveredAnswerOutcome, executeAgentStep, findSendExchange, type StepOutcome } from './agent-step'
import type { FlowGraph } from './graph'
import type { RunStep } from './run-progress'

/** Limits the card request that a cancellation needs after a reload. */
const CANCEL_DISCOVERY_TIMEOUT_MS = 5000

interface StepJobDependencies extends Pick<CallOptions, 'returnsOnAuthRequired'> {
  transport: RecordingTransport
  /** Returns the id or URL of the step's agent, with no placeholders. */
  getAgentReference(step: RunStep): string
  locateAgent(agent: string): Promise<AgentAddress> | AgentAddress
  getGraph(): FlowGraph
  onOutcome(step: RunStep, outcome: StepOutcome): void
}

export class StepJobs {
  readonly #dependencies: StepJobDependencies
  readonly #jobByStepId = new Map<string, AbortController>()
  readonly #discoveryByAddress = new Map<string, { client: Promise<A2AClient>; signal: AbortSignal }>()

  constructor(dependencies: StepJobDependencies) {
    this.#dependencies = dependencies
  }

  /** Sends the step's message or follows its task, unless the step has a job. */
  execute(step: RunStep): void {
    if (this.#jobByStepId.has(step.id)) return
    void this.#runJob(step, async (signal) => {
      const client = await this.#getClient(step, signal)
      return executeAgentStep(client, step, this.#dependencies.getGraph)
    })
  }

  /** Cancels the step's task at its agent. Each request has a timeout, so the step ends even if the agent is silent. */
  cancel(step: RunStep): void {
    const job = this.#jobByStepId.get(step.id)
    if (job) return job.abort()
    void this.#runJob(step, async () => {
      if (!step.task) return { state: 'canceled' }
      try {
        const client = await this.#getClient(step, AbortSignal.timeout(CANCEL_DISCOVERY_TIMEOUT_MS))
        await client.cancelFollowedTask(step.task)
        return { state: 'canceled' }
      } catch (error) {
        for (const { id, end } of step.task.exchanges) if (!end) this.#dependencies.transport.abort(id)
        const { en, zh } = getProblemText(error)
        const problem = {
          en: `The task could not be canceled at its agent. ${en}`,
          zh: `未能在智能体处取消任务。${zh}`,
        }
        return { state: 'canceled', problem }
      }
    })
  }

  /** Aborts every job. Each cancels its task before it reports an outcome. */
  abortAll(): void {
    for (const job of this.#jobByStepId.values()) job.abort()
  }

  /** Ignores the outcome of the step's job. An answer replaces the job that was following an open stream. */
  detach(stepId: string): void {
    this.#jobByStepId.delete(stepId)
  }

  async #runJob(step: RunStep, getOutcome: (signal: AbortSignal) => Promise<StepOutcome>): Promise<void> {
    const job = new AbortController()
    this.#jobByStepId.set(step.id, job)
    const outcome = await getOutcome(job.signal).catch((error: unknown): StepOutcome | undefined => {
      if (job.signal.aborted) return undefined
      const problem = getProblemText(error)
      const isAnswerUnsent = step.answer && !findSendExchange(this.#dependencies.transport.trace, step)
      return isAnswerUnsent ? createUndeliveredAnswerOutcome(problem) : { state: 'failed', problem }
    })
    if (this.#jobByStepId.get(step.id) !== job) return
    this.#jobByStepId.delete(step.id)
    // The job was aborted before it had a client, and the step may have a task from an earlier turn or window.
    if (outcome) this.#dependencies.onOutcome(step, outcome)
    else this.cancel(step)
  }

  /**
   * Discovers each address once. The agent is located for each step, because its address can change during a run. A
   * failed discovery is not cached, so a later step retries it.
   */
  async #getClient(step: RunStep, signal: AbortSignal): Promise<A2AClient> {
    const { transport, getAgentReference, locateAgent, returnsOnAuthRequired } = this.#dependencies
    const address = await locateAgent(getAgentReference(step))
    const addressKey = JSON.stringify(address)
    const options = { step: step.id, signal, returnsOnAuthRequired }
    const discovery = this.#discoveryByAddress.get(addressKey) ?? {
      client: A2AClient.discover(transport, address, options),
      signal,
    }
    this.#discoveryByAddress.set(addressKey, discovery)
    try {
      const client = await discovery.client
      return client.withOptions(options)
    } catch (error) {
      if (this.#discoveryByAddress.get(addressKey) === discovery) this.#discoveryByAddress.delete(addressKey)
      // The discovery belonged to another step, which has been canceled.
      if (discovery.signal.aborted && !signal.aborted) return this.#getClient(step, signal)
      throw error
    }
  }
}
