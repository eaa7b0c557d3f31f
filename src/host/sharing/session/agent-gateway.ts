// Passes a request under /agents/ID to that shared agent, with the student whose token it has, within that student's limits.
import type { IncomingMessage, ServerResponse } from 'node:http'
import { getBearerToken, sendError } from '../../../agents/server/http/request'
import type { HostedAgent } from '../../agent-registry/hosted-agent'
import { TokenBucket } from '../../system/token-bucket'
import { findTokenCandidates } from './codes'
import type { AdmittedStudent, Roster } from './roster'

export const AGENTS_PATH = '/agents/'
export const MAX_OPEN_REQUESTS = 10

const MISPLACED_TOKEN_MESSAGE =
  'The URL or another header contains a student token. Send it only as Authorization: Bearer TOKEN.'

export const getSharedAgentUrl = (origin: string, { definition }: HostedAgent): string =>
  origin + AGENTS_PATH + encodeURIComponent(definition.id)

interface GatewayOptions {
  origin: string
  roster: Roster
  requestsPerMinute: number
  listSharedAgents(): HostedAgent[]
  onUsageChange(): void
}

interface StudentLimits {
  bucket: TokenBucket
  agentIdByOpenResponse: Map<ServerResponse, string>
}

export interface AgentGateway {
  handleRequest(request: IncomingMessage, response: ServerResponse): void
  closeStudentRequests(student: AdmittedStudent): void
  closeRequestsToUnsharedAgents(): void
}

export function createAgentGateway(options: GatewayOptions): AgentGateway {
  const { origin, roster, requestsPerMinute, listSharedAgents, onUsageChange } = options
  const limitsByStudent = new Map<AdmittedStudent, StudentLimits>()

  function getLimits(student: AdmittedStudent): StudentLimits {
    const limits = limitsByStudent.get(student) ?? {
      bucket: new TokenBucket(requestsPerMinute, 60_000 / requestsPerMinute),
      agentIdByOpenResponse: new Map(),
    }
    limitsByStudent.set(student, limits)
    return limits
  }

  /** Returns the reason if the student has reached a limit. */
  function countRequest(student: AdmittedStudent, response: ServerResponse, agentId: string): string | undefined {
    const { bucket, agentIdByOpenResponse } = getLimits(student)
    onUsageChange()
    const hasTooManyOpen = agentIdByOpenResponse.size >= MAX_OPEN_REQUESTS
    if (!hasTooManyOpen && bucket.takeToken()) {
      student.usage.requestCount++
      agentIdByOpenResponse.set(response, agentId)
      response.once('close', () => agentIdByOpenResponse.delete(response))
      return undefined
    }
    student.usage.rateLimitedCount++
    if (hasTooManyOpen) return `You have ${MAX_OPEN_REQUESTS} open requests, which is the limit. Close one of them.`
    const retrySeconds = Math.ceil(bucket.retryDelayMs / 1000)
    response.setHeader('Retry-After', retrySeconds)
    return `You have reached the limit of ${requestsPerMinute} requests a minute. Try again in ${retrySeconds} s.`
  }

  /** The trace masks a token only in a request that sends it as a credential, so any other must not be recorded. */
  function hasMisplacedToken({ url, headers }: IncomingMessage, student: AdmittedStudent | undefined): boolean {
    const candidates = findTokenCandidates(JSON.stringify([url, { ...headers, authorization: undefined }]))
    return candidates.some((candidate) => candidate !== student?.token && roster.findStudent(candidate))
  }

  function handleRequest(request: IncomingMessage, response: ServerResponse): void {
    const originalUrl = request.url ?? ''
    const [, agentPath = '', relativeUrl = ''] = /^(\/[^/]+\/[^/?]*)\/?(.*)$/s.exec(originalUrl) ?? []
    const baseUrl = origin + agentPath
    const agent = listSharedAgents().find((candidate) => getSharedAgentUrl(origin, candidate) === baseUrl)
    if (!agent)
      return sendError(response, 404, `No agent is shared at ${agentPath}. The join page lists the addresses.`)
    if (!agent.running) return sendError(response, 503, 'This agent is stopped. Ask the teacher to start it.')
    const student = roster.findStudent(getBearerToken(request) ?? '')
    if (hasMisplacedToken(request, student)) return sendError(response, 400, MISPLACED_TOKEN_MESSAGE)
    const limitMessage = student && countRequest(student, response, agent.definition.id)
    if (limitMessage) return sendError(response, 429, limitMessage)
    // The trace records `originalUrl`.
    Object.assign(request, { originalUrl, url: `/${relativeUrl}` })
    agent.running.serveSharedRequest(request, response, { baseUrl, student })
  }

  return {
    handleRequest,
    closeStudentRequests(student) {
      for (const response of getLimits(student).agentIdByOpenResponse.keys()) response.destroy()
      limitsByStudent.delete(student)
    },
    closeRequestsToUnsharedAgents() {
      const sharedIds = listSharedAgents().map(({ definition }) => definition.id)
      for (const { agentIdByOpenResponse } of limitsByStudent.values())
        for (const [response, agentId] of agentIdByOpenResponse) if (!sharedIds.includes(agentId)) response.destroy()
    },
  }
}
