// Groups the messages in a trace into conversations: one for each agent and context.
import { isObject, tryParseJson, type JsonObject } from '../../common/json'
import { readObject } from '../../common/json-fields'
import { readCard } from '../../protocol/card/card'
import { getCodec } from '../../protocol/codecs/registry'
import { getHeaderValue } from '../../protocol/http'
import { isWaiting, type Call, type Message } from '../../protocol/model'
import type { Exchange } from '../../trace/exchange'
import type { TaskHistory } from '../../trace/task-history'
import type { Trace } from '../../trace/trace'
import { readTaskOutcome } from '../turn-outcome'
import { getAgentReference, type KnownAgent } from './agent-reference'
import { isReproducible } from './derive-expectations'
import { usesModelOrSearch, type RecordedTest, type RecordedTurn } from './recorded-test'

type SendExchange = Exchange & { call: Call & { message: Message }; task: TaskHistory }

const isSendExchange = (exchange: Exchange): exchange is SendExchange => !!exchange.call?.message && !!exchange.task

/** A message that an agent sends while it handles another one is that agent's own behaviour. */
const isDelegated = ({ parent }: Exchange): boolean => !!parent && (isSendExchange(parent) || isDelegated(parent))

/** A redirect or a fallback sends a message again, so only the last of consecutive attempts is a turn. */
function listSendExchanges(trace: Trace): SendExchange[] {
  const sendExchanges = trace.exchanges.filter(isSendExchange).filter((exchange) => !isDelegated(exchange))
  return sendExchanges.filter(({ call, task }, index) => {
    const isRepeated = sendExchanges[index + 1]?.call.message.messageId === call.message.messageId
    return !isRepeated || task.statuses.some(({ problem }) => !problem)
  })
}

function getConversationKey({ callee, call, task }: SendExchange): string {
  return JSON.stringify([callee, task.contextId ?? call.message.contextId ?? task.key])
}

function readRequestMetadata({ call, request }: SendExchange): JsonObject | undefined {
  const body = readObject(tryParseJson(request.body)) ?? {}
  const params = getCodec(call).getParams({ method: request.method, url: new URL(request.url), body })
  return isObject(params) ? readObject(params.metadata) : undefined
}

/** Returns the agents whose card in the trace does not claim streaming. */
function listNonStreamingAgents(trace: Trace): Set<string> {
  const agents = new Set<string>()
  for (const { call, callee, chunks, request } of trace.exchanges) {
    const event = call?.operation === 'card' ? trace.getEventAt(chunks[0] ?? -1) : undefined
    if (event?.kind === 'card' && !readCard(event.json, request.url).card.streaming) agents.add(callee)
  }
  return agents
}

function readTurns(trace: Trace, sendExchanges: SendExchange[], mayStream: boolean): RecordedTurn[] {
  const turns: RecordedTurn[] = []
  for (const [index, exchange] of sendExchanges.entries()) {
    const { call, task, seq } = exchange
    const nextSend = task.exchanges.find((other) => other.seq > seq && other.call?.message)
    const cancelExchange = task.exchanges.find((other) => other.seq > seq && other.call?.operation === 'cancel')
    const lastSeq = Math.min(nextSend?.seq ?? Infinity, cancelExchange?.seq ?? Infinity, trace.records.length) - 1
    const outcome = readTaskOutcome(trace, task, { firstSeq: seq, lastSeq })
    const hasResult = isReproducible(outcome)
    // The user has sent another message instead.
    if (!hasResult && index < sendExchanges.length - 1) continue
    const previousState = turns.at(-1)?.outcome?.state
    turns.push({
      parts: call.message.parts,
      metadata: call.message.metadata,
      requestMetadata: readRequestMetadata(exchange),
      stream: call.operation === 'send' && mayStream ? false : undefined,
      newTask: previousState && isWaiting(previousState) && !call.message.taskId ? true : undefined,
      outcome: hasResult ? outcome : undefined,
      isContentVariable: usesModelOrSearch(exchange) || turns.some(({ isContentVariable }) => isContentVariable),
    })
  }
  return turns
}

export function readConversations(trace: Trace, agents: readonly KnownAgent[]): RecordedTest[] {
  const nonStreamingAgents = listNonStreamingAgents(trace)
  const sendExchanges = listSendExchanges(trace).filter(({ call }) => call.message.parts.length > 0)
  const referenceByCallee = new Map<string, string>()
  return [...Map.groupBy(sendExchanges, getConversationKey).values()].map((conversation) => {
    const firstExchange = conversation[0] as SendExchange
    const language = getHeaderValue(firstExchange.request.headers, 'accept-language')
    const agent = referenceByCallee.get(firstExchange.callee) ?? getAgentReference(trace, firstExchange, agents)
    referenceByCallee.set(firstExchange.callee, agent)
    return {
      agent,
      language,
      turns: readTurns(trace, conversation, !nonStreamingAgents.has(firstExchange.callee)),
    }
  })
}
