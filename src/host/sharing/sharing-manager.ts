// Starts and stops sharing, and applies the teacher's decisions. Nothing is stored, so sharing is off at each start.
import { createInvalidProblem } from '../../core/common/problem'
import { MAX_REQUESTS_PER_MINUTE, type SharingOptions } from '../../core/host-api/sharing'
import type { AgentRegistry } from '../agent-registry/agent-registry'
import type { HostedAgent } from '../agent-registry/hosted-agent'
import type { HostStateStore } from '../system/state-store'
import { assertOwnAddress } from './addresses'
import { Roster } from './session/roster'
import type { SharingServer } from './sharing-server'

const PREFERRED_PORT = 8800
/** The students' requests change the state at most once in this time. */
const PUBLISH_DELAY_MS = 200

interface SharingSession {
  server: SharingServer
  roster: Roster
  requestsPerMinute: number
}

export class SharingManager {
  readonly #agentRegistry: AgentRegistry
  readonly #state: HostStateStore
  readonly #port: number
  #session: SharingSession | undefined
  #pendingStart: Promise<void> | undefined
  #agentIds: string[] = []
  #publishTimer: NodeJS.Timeout | undefined

  constructor(agentRegistry: AgentRegistry, state: HostStateStore, usesFreePort: boolean) {
    this.#agentRegistry = agentRegistry
    this.#state = state
    this.#port = usesFreePort ? 0 : PREFERRED_PORT
  }

  async start(options: SharingOptions): Promise<void> {
    if (this.#session || this.#pendingStart)
      throw createInvalidProblem('Sharing is already on. Stop it first.', '共享已经开启，请先停止共享。')
    this.#pendingStart = this.#startSession(options)
    try {
      await this.#pendingStart
    } finally {
      this.#pendingStart = undefined
    }
  }

  async stop(): Promise<void> {
    await Promise.allSettled([this.#pendingStart])
    const session = this.#session
    if (!session) return
    for (const name of session.roster.names) this.#revokeToken(session, name)
    this.#session = undefined
    const closed = session.server.close()
    this.#publishState()
    await closed
  }

  setAgents(agentIds: string[]): void {
    this.#updateSession(({ server }) => {
      this.#agentIds = this.#parseAgentIds(agentIds)
      server.gateway.closeRequestsToUnsharedAgents()
    })
  }

  addStudents(names: string): void {
    this.#updateSession(({ roster }) => roster.addNames(names))
  }

  admitRequests(requestIds: string[]): void {
    this.#updateSession(({ roster }) => requestIds.forEach((id) => roster.admitRequest(id)))
  }

  declineRequests(requestIds: string[]): void {
    this.#updateSession(({ roster }) => requestIds.forEach((id) => roster.deleteRequest(id)))
  }

  revokeStudent(name: string): void {
    this.#updateSession((session) => this.#revokeToken(session, name))
  }

  listStudentTokens(): string[] {
    return this.#session?.roster.listTokens() ?? []
  }

  async #startSession({ address, agentIds, names, requestsPerMinute }: SharingOptions): Promise<void> {
    this.#agentIds = this.#parseAgentIds(agentIds)
    if (this.#agentIds.length === 0) throw createInvalidProblem('Choose at least one agent.', '请至少选择一个智能体。')
    const roster = new Roster()
    roster.addNames(names)
    assertOwnAddress(address)
    if (!Number.isInteger(requestsPerMinute) || requestsPerMinute < 1 || requestsPerMinute > MAX_REQUESTS_PER_MINUTE)
      throw createInvalidProblem(
        `The number of requests a minute must be a whole number from 1 to ${MAX_REQUESTS_PER_MINUTE}.`,
        `每分钟请求数必须是 1 到 ${MAX_REQUESTS_PER_MINUTE} 之间的整数。`,
      )
    const { startSharingServer } = await import('./sharing-server')
    const server = await startSharingServer({
      address,
      port: this.#port,
      roster,
      requestsPerMinute,
      listSharedAgents: () => this.#listSharedAgents(),
      onRosterChange: () => this.#schedulePublish(),
    })
    this.#session = { server, roster, requestsPerMinute }
    this.#publishState()
  }

  #parseAgentIds(agentIds: string[]): string[] {
    const unknownId = agentIds.find((id) => !this.#agentRegistry.hosted.has(id))
    if (unknownId === undefined) return [...new Set(agentIds)]
    throw createInvalidProblem(
      `“${unknownId}” is not a hosted agent, so it cannot be shared.`,
      `“${unknownId}”不是由 Baton 托管的智能体，无法共享。`,
    )
  }

  /** Omits an agent that has been removed since it was shared. */
  #listSharedAgents(): HostedAgent[] {
    return this.#agentIds.flatMap((id) => this.#agentRegistry.hosted.get(id) ?? [])
  }

  #revokeToken({ server, roster }: SharingSession, name: string): void {
    const student = roster.findStudentByName(name)
    if (!student) return
    roster.deleteStudent(student)
    server.gateway.closeStudentRequests(student)
    // An agent that is no longer shared may still be running one of the student's tasks.
    for (const agent of this.#agentRegistry.hosted.values()) agent.running?.revokeStudent(student.callerId)
  }

  #updateSession(update: (session: SharingSession) => void): void {
    if (!this.#session) throw createInvalidProblem('Sharing is off.', '共享未开启。')
    update(this.#session)
    this.#publishState()
  }

  #schedulePublish(): void {
    this.#publishTimer ??= setTimeout(() => this.#publishState(), PUBLISH_DELAY_MS).unref()
  }

  #publishState(): void {
    clearTimeout(this.#publishTimer)
    this.#publishTimer = undefined
    if (!this.#session) return this.#state.set({ sharing: null })
    const { server, roster, requestsPerMinute } = this.#session
    const students = roster.listEntries()
    this.#state.set({ sharing: { joinUrl: server.joinUrl, agentIds: this.#agentIds, requestsPerMinute, students } })
  }
}
