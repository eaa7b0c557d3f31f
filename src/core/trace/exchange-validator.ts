import type { Exchange } from './exchange'
import { getHeaderValue, isAuthErrorStatus, isRedirectStatus } from '../protocol/http'
import { formatAgentError } from '../protocol/codecs/json/errors'
import { getCodec } from '../protocol/codecs/registry'
import { readCard } from '../protocol/card/card'
import { formatExcerpt } from '../common/json-fields'
import type { FindingReporter } from '../protocol/rules/finding'
import { isSendOperation, isStreamingOperation, PROBE_TASK_ID } from '../protocol/operations'
import {
  isFinished,
  isWaiting,
  getPartsText,
  type AgentError,
  type AgentEvent,
  type TaskState,
  type TaskStatus,
} from '../protocol/model'
import { readTaskAnswer } from './task-answer'
import { isStream } from './exchange-summary'
import { isUndelivered } from './exchange-delivery'
import { TUTORIAL_ARTIFACT_ID } from '../protocol/codecs/json/decode-tutorial'
import { createFinding } from '../protocol/rules/registry'

const SLOW_RESPONSE_MS = 2000

export interface ExchangeValidator {
  validateResponse(): void
  /** Must be called before `event` is applied to `exchange.task`. */
  validateEvent(event: AgentEvent): void
  validateEnd(): void
}

/** Reports the deviations that span a whole exchange: in its framing, the order of its events, and how it ends. */
export function createExchangeValidator(exchange: Exchange, report: FindingReporter): ExchangeValidator {
  const { call, request } = exchange
  const operation = call?.operation ?? 'unknown'
  const codec = call && getCodec(call)
  // Errors are expected while probing for a card or an endpoint.
  const isProbe = operation === 'card' || call?.taskId === PROBE_TASK_ID
  const openedArtifactIds = new Set<string>()
  let taskId = call?.taskId
  let state: TaskState | undefined
  let hasEvent = false
  let hasError = false

  function validateResponse(): void {
    if (!exchange.response) return
    const { status, headers, t } = exchange.response
    if (isAuthErrorStatus(status)) {
      const challenge = getHeaderValue(headers, 'www-authenticate')
      report(
        createFinding('credential-needed', {
          status: `HTTP ${status}`,
          challenge: challenge ? `WWW-Authenticate: ${challenge}` : '',
        }),
      )
    } else if (status === 404 && request.url.includes('/.well-known/'))
      report(createFinding('card-not-found', { url: request.url }))
    else if (isRedirectStatus(status) && !isProbe)
      report(createFinding('redirect', { status, url: getHeaderValue(headers, 'location') ?? '' }))
    if (isSendOperation(operation) && t - request.t >= SLOW_RESPONSE_MS)
      report(createFinding('slow-answer', { seconds: ((t - request.t) / 1000).toFixed(1) }))
  }

  function validateError(error: AgentError): void {
    hasError = true
    const status = error.status ?? 200
    if (error.grpcStatus && isAuthErrorStatus(status))
      report(createFinding('credential-needed', { status: `gRPC ${error.grpcStatus} (${status})`, challenge: '' }))
    if (isProbe || isAuthErrorStatus(status) || isRedirectStatus(status)) return
    const transportRule = error.grpcStatus ? 'grpc-error' : 'http-error'
    const rule = codec?.isProtocolError(error) ? 'agent-error' : transportRule
    report(createFinding(rule, { cause: formatExcerpt(formatAgentError(error)) }))
  }

  function validateFirstEvent(event: AgentEvent): void {
    hasEvent = true
    if (!isStreamingOperation(operation)) return
    const headers = exchange.response?.headers ?? []
    if (!isStream(exchange)) report(createFinding('not-sse', { seen: getHeaderValue(headers, 'content-type') ?? '' }))
    // The official SDKs do not send the Task again when the message continues an existing task.
    if (codec?.requiresTaskFirst && !call?.message?.taskId && event.kind.endsWith('-update'))
      report(createFinding('stream-without-task', { seen: event.kind }))
  }

  function validateUpdate(kind: string, id: string | undefined, nextState?: TaskState): void {
    if (id && taskId && id !== taskId) report(createFinding('task-id-changed', { seen: id, expected: taskId }))
    taskId ??= id
    if (state && isFinished(state) && nextState !== state)
      report(createFinding('event-after-end', { seen: nextState ?? kind, state }))
  }

  function validateStatus(status: TaskStatus, hasArtifact: boolean): void {
    state = status.state
    if (exchange.task?.statuses.at(-1)?.state === state) return
    const cause = formatExcerpt(getPartsText(status.message?.parts ?? []))
    if (state === 'failed') report(createFinding('task-failed', { cause }))
    if (state === 'rejected') report(createFinding('task-rejected', { cause }))
    if (state === 'completed' && !hasArtifact && !exchange.task?.artifacts.size) report(createFinding('no-artifact'))
  }

  function validateArtifact(id: string, append: boolean): void {
    // A subscription or a later turn may append to an artifact that was created before this trace began.
    const mayBeOpen = openedArtifactIds.has(id) || call?.taskId !== undefined || exchange.task?.artifacts.has(id)
    if (append && !mayBeOpen && id !== TUTORIAL_ARTIFACT_ID) report(createFinding('append-unopened', { seen: id }))
    if (!append && openedArtifactIds.has(id)) report(createFinding('artifact-replaced', { seen: id }))
    openedArtifactIds.add(id)
  }

  function validateEvent(event: AgentEvent): void {
    if (event.kind === 'error') return validateError(event.error)
    if (event.kind === 'result') return
    if (!hasEvent) validateFirstEvent(event)
    else if (event.kind === 'message' && !state) report(createFinding('messages-streamed'))
    if (event.kind === 'card') readCard(event.json, request.url).findings.forEach((finding) => report(finding))
    else if (event.kind === 'task') {
      validateUpdate(event.kind, event.task.id, event.task.status.state)
      validateStatus(event.task.status, event.task.artifacts.length > 0)
    } else if (event.kind === 'status-update') {
      validateUpdate(event.kind, event.taskId, event.status.state)
      validateStatus(event.status, openedArtifactIds.size > 0 || operation === 'notify')
    } else if (event.kind === 'artifact-update') {
      validateUpdate(event.kind, event.taskId)
      validateArtifact(event.artifact.artifactId, event.append)
      state ??= 'working'
    }
  }

  /** Reports the heuristics that the answer depends on, once the task has settled. */
  function reportAppliedRules(): void {
    if (!exchange.task || !hasEvent || (state && !isFinished(state) && !isWaiting(state))) return
    for (const rule of readTaskAnswer(exchange.task).appliedRules) report(createFinding(rule))
  }

  function validateEnd(): void {
    reportAppliedRules()
    const failure = exchange.end?.failure
    if (isProbe || hasError || failure?.cause === 'aborted' || (exchange.response?.status ?? 200) >= 300) return
    if (failure && isUndelivered(exchange)) report(createFinding('unreachable', { cause: failure.text }))
    else if (!hasEvent && isSendOperation(operation))
      report(failure ? createFinding('answer-lost', { cause: failure.text }) : createFinding('empty-answer'))
    else if (state && !isFinished(state) && !isWaiting(state)) {
      if (isStreamingOperation(operation)) report(createFinding('stream-cut', { state }))
      else if (operation === 'send') report(createFinding('returned-early', { state }))
    }
  }

  return { validateResponse, validateEvent, validateEnd }
}
