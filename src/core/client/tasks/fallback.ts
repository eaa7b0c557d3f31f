// The fallbacks for a rejected request. Each is tried once, and only if the agent cannot have accepted the request.
import type { Exchange } from '../../trace/exchange'
import { getCodec, getCodecSequence } from '../../protocol/codecs/registry'
import { errorCodes } from '../../protocol/codecs/json/errors'
import { isFinished, type Message } from '../../protocol/model'
import type { ClientContext } from '../connection/context'
import { callForEvent } from '../connection/operations'
import type { RemoteAgent } from '../connection/remote-agent'
import { isUndelivered } from '../../trace/exchange-delivery'
import { probeEndpoints } from '../discovery/probe'
import { recordFinding } from '../connection/request'
import { createFinding } from '../../protocol/rules/registry'

export type SendMode = 'send' | 'stream'

/** One attempt to send `message`. Its `agent` is a copy, so a fallback that fails does not change the client. */
export interface SendAttempt extends ClientContext {
  mode: SendMode
  message: Message
}

interface RejectedAttempt extends SendAttempt {
  exchange: Exchange
  firstAttempt: SendAttempt
}

/** A rejected request of any operation. */
interface RejectedCall extends ClientContext {
  exchange: Exchange
  firstAttempt: Pick<ClientContext, 'agent'>
}

const { INVALID_PARAMS, INVALID_REQUEST, UNSUPPORTED_OPERATION, VERSION_NOT_SUPPORTED } = errorCodes

const hasErrorCode = ({ error }: Exchange, ...codes: number[]): boolean => codes.includes(error?.code ?? 0)
const hasErrorStatus = ({ error }: Exchange, ...statuses: number[]): boolean =>
  error?.code === undefined && statuses.includes(error?.status ?? 0)

async function tryOtherEndpoint(attempt: RejectedCall): Promise<Pick<SendAttempt, 'agent'> | undefined> {
  const { agent, exchange, firstAttempt } = attempt
  if (agent.endpoint !== firstAttempt.agent.endpoint) return undefined
  if (!isUndelivered(exchange) && !hasErrorStatus(exchange, 404, 405)) return undefined
  const relocatedAgent = { ...agent }
  // If the connection failed, every other URL with the same origin would fail too.
  const isExcluded = (url: string): boolean =>
    isUndelivered(exchange) ? new URL(url).origin === new URL(agent.endpoint).origin : url === agent.endpoint
  const urls = agent.endpoints.others.filter((url) => !isExcluded(url))
  const acceptAuthError = isUndelivered(exchange)
  const hasEndpoint = await probeEndpoints({ ...attempt, agent: relocatedAgent }, urls, { acceptAuthError })
  return hasEndpoint ? { agent: relocatedAgent } : undefined
}

/** SDKs return different error codes for a message to a finished task, so the task's state is fetched to confirm it. */
async function tryNewTask(attempt: RejectedAttempt): Promise<Partial<SendAttempt> | undefined> {
  const { transport, exchange, message } = attempt
  const { taskId, referenceTaskIds = [] } = message
  const mayBeFinished =
    hasErrorCode(exchange, UNSUPPORTED_OPERATION, INVALID_REQUEST, INVALID_PARAMS) || hasErrorStatus(exchange, 400, 409)
  if (!taskId || !mayBeFinished) return undefined
  const event = await callForEvent(attempt, 'task', { operation: 'get', taskId }).catch(() => undefined)
  const task = event?.task
  if (!task || !isFinished(task.status.state)) return undefined
  await recordFinding(transport, createFinding('task-restarted', { seen: taskId, state: task.status.state }), exchange)
  return {
    message: {
      ...message,
      messageId: crypto.randomUUID(),
      taskId: undefined,
      contextId: task.contextId ?? message.contextId,
      referenceTaskIds: [...new Set([...referenceTaskIds, taskId])],
    },
  }
}

function tryWithoutStreaming({ agent, exchange, mode }: RejectedAttempt): Partial<SendAttempt> | undefined {
  const isUnsupported =
    hasErrorCode(exchange, UNSUPPORTED_OPERATION) ||
    getCodec(agent).isMethodNotFound(exchange.error) ||
    hasErrorStatus(exchange, 405, 406, 501)
  return mode === 'stream' && isUnsupported ? { mode: 'send' } : undefined
}

function selectOtherVersion({ agent, exchange, firstAttempt }: RejectedCall): RemoteAgent | undefined {
  const codec = getCodec(agent)
  // Early SDKs report an unknown method as a validation error.
  const isInvalid =
    hasErrorCode(exchange, INVALID_REQUEST) && /method|version|validation/i.test(exchange.error?.message ?? '')
  const isUnsupported =
    hasErrorCode(exchange, VERSION_NOT_SUPPORTED) || isInvalid || codec.isMethodNotFound(exchange.error)
  // A version override disables this fallback, because the user wants to test that version.
  if (!isUnsupported || agent.address.overrides?.version) return undefined
  const codecs = getCodecSequence(getCodec(firstAttempt.agent), agent.json)
  const nextCodec = codecs[codecs.lastIndexOf(codec) + 1]
  // A version before 1.0 has no tenant field, so the request would not reach the tenant that the user chose.
  if (nextCodec?.isLegacy && agent.address.overrides?.tenant) return undefined
  return nextCodec && { ...agent, version: nextCodec.version }
}

function tryOtherVersion(attempt: RejectedAttempt): Partial<SendAttempt> | undefined {
  const agent = selectOtherVersion(attempt)
  return agent && { agent, mode: attempt.firstAttempt.mode }
}

function tryTutorialDialect({ agent, exchange }: RejectedAttempt): Partial<SendAttempt> | undefined {
  const requiresTopic = hasErrorCode(exchange, INVALID_PARAMS) && /\btopic\b/i.test(exchange.error?.message ?? '')
  return requiresTopic && !agent.tutorial ? { agent: { ...agent, tutorial: true } } : undefined
}

const fallbacks = [tryOtherEndpoint, tryNewTask, tryWithoutStreaming, tryOtherVersion, tryTutorialDialect]

/** Returns the next attempt, or undefined if no fallback applies to the error in `exchange`. */
export async function selectFallback(
  attempt: SendAttempt,
  exchange: Exchange,
  firstAttempt: SendAttempt,
): Promise<SendAttempt | undefined> {
  for (const tryFallback of fallbacks) {
    const changes = await tryFallback({ ...attempt, exchange, firstAttempt })
    if (changes) return { ...attempt, ...changes }
  }
  return undefined
}

/**
 * Runs `operation`, which calls `context.agent`, with the endpoint and version fallbacks of a send. It changes
 * `context.agent` for each attempt. If the last attempt finds no method either, it rejects with the first error.
 */
export async function runWithFallbacks<Result>(
  context: ClientContext,
  operation: () => Promise<Result>,
): Promise<Result> {
  const { transport, agent, options } = context
  const firstAttempt = { agent: { ...agent } }
  let firstError: unknown
  while (true) {
    try {
      return await operation()
    } catch (error) {
      firstError ??= error
      const exchange = transport.trace.exchanges.findLast(({ parent }) => !parent)
      if (!exchange || options.signal?.aborted) throw error
      const call = { transport, agent, options, exchange, firstAttempt }
      const nextAgent = (await tryOtherEndpoint(call))?.agent ?? selectOtherVersion(call)
      if (!nextAgent) throw getCodec(agent).isMethodNotFound(exchange.error) ? firstError : error
      Object.assign(agent, nextAgent)
    }
  }
}
