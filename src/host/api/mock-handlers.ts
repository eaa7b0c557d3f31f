// The handlers of the window's `mocks.*` calls.
import { createInvalidProblem } from '../../core/common/problem'
import { parseWithSchema } from '../../core/common/schema'
import type { AgentEntry } from '../../core/host-api/agent-entry'
import type { MockCalls, MockSource } from '../../core/host-api/mocks'
import type { CallHandlers } from '../../core/host-api/socket'
import { getCodec } from '../../core/protocol/codecs/registry'
import { getPathPrefix, parseHttpUrl } from '../../core/protocol/url'
import type { Exchange } from '../../core/trace/exchange'
import { groupMessagesByAgent } from '../../core/trace/mock-exchanges'
import { Trace } from '../../core/trace/trace'
import { createAgentNotFoundError } from '../agent-registry/locate'
import type { Host } from '../host'
import { mockSettingsSchema } from '../mock/mock-store'
import { extractRecording, type Recording } from '../mock/recording/recording'
import { readTraceFile } from '../traces/read-trace-file'

const MAX_SOURCE_COUNT = 20
/** A larger trace is listed without being read. */
const MAX_CHECKED_TRACE_BYTES = 4 * 2 ** 20

/** Returns the URL at which a party was called. It has no query, because a recorded key is masked. */
function getRecordedUrl({ exchanges }: Trace, { callee, call, request }: Exchange): string {
  const cardExchange = exchanges.findLast((other) => other.callee === callee && other.call?.operation === 'card')
  const cardUrl = parseHttpUrl(cardExchange?.request.url ?? '')
  const baseUrl = cardUrl ? cardUrl.origin + getPathPrefix(cardUrl) : call && getCodec(call).getBaseUrl(request.url)
  const isNamedByUrl = /^https?:\/\//i.test(callee)
  return (isNamedByUrl ? callee : (baseUrl ?? request.url)).replace(/\?.*/, '')
}

export function createMockHandlers({
  state,
  agentRegistry,
  mocks,
  traces,
  history,
}: Host): CallHandlers<keyof MockCalls> {
  const findAgent = (id: string): AgentEntry | undefined => state.current.agents.find((entry) => entry.id === id)

  function requireAgent(id: string): AgentEntry {
    const agent = findAgent(id)
    if (!agent) throw createAgentNotFoundError(id, agentRegistry)
    return agent
  }

  async function readStoredTrace(traceId: string): Promise<Trace> {
    traces.find(traceId).flush()
    const { header, records } = await readTraceFile(traces.getPath(traceId))
    return new Trace(header, records)
  }

  async function findOrCreateRemoteAgent(url: string, { card }: Recording): Promise<string> {
    const existingAgent = state.current.agents.find((entry) => URL.parse(entry.url)?.href === URL.parse(url)?.href)
    const name = typeof card?.name === 'string' ? card.name : new URL(url).host
    return existingAgent?.id ?? agentRegistry.create(name, { kind: 'remote', added: Date.now(), url, card })
  }

  async function addTrace(partyId: string, traceId: string): Promise<string> {
    const trace = await readStoredTrace(traceId)
    const [firstMessage] = groupMessagesByAgent(trace).get(partyId) ?? []
    if (!firstMessage)
      throw createInvalidProblem(
        'This trace has no message that the real agent received. Choose another trace.',
        '这条追踪记录中没有真实智能体收到的消息。请选择其他追踪记录。',
      )
    const recording = extractRecording(trace, partyId)
    const id = findAgent(partyId)?.id ?? (await findOrCreateRemoteAgent(getRecordedUrl(trace, firstMessage), recording))
    await mocks.addRecording(id, recording, findAgent(id)?.card)
    return id
  }

  async function addCard(id: string): Promise<string> {
    const { card } = requireAgent(id)
    if (!card)
      throw createInvalidProblem(
        'Baton has not read this agent’s card. Open its Card tab while the agent is running, and try again.',
        'Baton 还没有读取过这个智能体的名片。请在它运行时打开“名片”标签页，然后重试。',
      )
    await mocks.addRecording(id, { card, records: [] }, card)
    return id
  }

  return {
    async 'mocks.listSources'({ id }) {
      const listing = await history.list({ query: requireAgent(id).name.en, limit: MAX_SOURCE_COUNT })
      const sources: MockSource[] = []
      for (const { id: traceId, title, t, bytes } of listing.traces) {
        const isLarge = bytes > MAX_CHECKED_TRACE_BYTES
        const trace = isLarge ? undefined : await readStoredTrace(traceId).catch(() => undefined)
        if (isLarge || (trace && groupMessagesByAgent(trace).has(id))) sources.push({ traceId, title, t })
      }
      return sources
    },
    'mocks.add': async ({ id, traceId }) => ({ id: await (traceId ? addTrace(id, traceId) : addCard(id)) }),
    'mocks.configure': ({ id, ...settings }) => mocks.configure(id, parseWithSchema(mockSettingsSchema, settings)),
    'mocks.remove': ({ id }) => mocks.remove(id),
  }
}
