import { existsSync, statSync } from 'node:fs'
import { open } from 'node:fs/promises'
import { readString } from '../../core/common/json-fields'
import type { Fault } from '../../core/protocol/faults'
import { groupMessagesByAgent, isMessageExchange } from '../../core/trace/mock-exchanges'
import type { MockSpeed } from '../../core/trace/mock-speed'
import { getPartyName } from '../../core/trace/party-names'
import { Trace } from '../../core/trace/trace'
import { readCardFile } from '../../host/agent-registry/card-sources/card-file'
import { startMockServer } from '../../host/mock/mock-server'
import { reduceRecording, selectRecordedAgent, type RecordedAgent } from '../../host/mock/recording/recording'
import { createResponder } from '../../host/mock/responder'
import { createReadError } from '../../host/system/files'
import { createInputError } from './shared/input-error'
import { readTraceSource } from './shared/trace-source'
import type { HostProvider } from './shared/with-host'

export interface ServeMockParams {
  /** A trace or HAR file, a history id, or a card file. */
  source: string
  /** An id or a name. It is required if several agents of the trace received messages. */
  agent?: string
  port?: number
  speed: MockSpeed
  faults?: Fault[]
  onMismatch?(message: string): void
}

export interface ServeMockResult {
  url: string
  name: string
  /** 0 for a mock that was made from a card alone. */
  messageCount: number
  close(): Promise<void>
}

interface NamedRecording {
  name: string
  recording: RecordedAgent
}

const PREFIX_BYTES = 1024
const TRACE_OR_HAR_PREFIX = /"format"\s*:\s*"baton-trace"|^\s*\{\s*"log"\s*:/

/** The kind of file is detected from its content, because a trace can also be named `.json`. */
async function isCardFile(path: string): Promise<boolean> {
  if (!existsSync(path) || !statSync(path).isFile()) return false
  await using file = await open(path).catch((error: unknown) => Promise.reject(createReadError(path, error)))
  const { buffer, bytesRead } = await file.read(Buffer.alloc(PREFIX_BYTES))
  const prefix = new TextDecoder().decode(buffer.subarray(0, bytesRead))
  return !TRACE_OR_HAR_PREFIX.test(prefix) && !path.endsWith('.baton')
}

async function readTraceRecording(getHost: HostProvider, { source, agent }: ServeMockParams): Promise<NamedRecording> {
  const { header, records } = await readTraceSource(getHost, source)
  const trace = new Trace(header, records)
  const { agents } = (await getHost()).state.current
  const messagesByAgent = groupMessagesByAgent(trace)
  const cardOwners = trace.exchanges.filter(({ chunks }) =>
    chunks.some((seq) => trace.getSummaryAt(seq)?.kind === 'card'),
  )
  const ids =
    messagesByAgent.size > 0 ? [...messagesByAgent.keys()] : [...new Set(cardOwners.map(({ callee }) => callee))]
  if (ids.length === 0) throw createInputError(`${source} has no A2A message or card from a real agent to replay.`)

  const listNames = (id: string): string[] =>
    [agents, trace.partyNames].flatMap((namedAgents) => Object.values(getPartyName(namedAgents, id)))
  const hasName = (id: string): boolean => listNames(id).some((name) => name.toLowerCase() === agent?.toLowerCase())
  const [id, ...otherIds] = agent === undefined ? ids : ids.includes(agent) ? [agent] : ids.filter(hasName)
  if (id === undefined || otherIds.length > 0) {
    const cause = id === undefined ? `The trace has no agent “${agent}”.` : 'The trace has several agents.'
    throw createInputError(`${cause} Give --agent one of: ${ids.join(', ')}.`)
  }
  const recording = selectRecordedAgent(trace, id)
  const card = recording.card ?? agents.find((entry) => entry.id === id)?.card
  return { name: getPartyName([...trace.partyNames, ...agents], id).en, recording: { ...recording, card } }
}

function readCardRecording({ source, agent }: ServeMockParams): NamedRecording {
  const card = readCardFile(source)
  if (agent !== undefined) throw createInputError(`--agent selects an agent of a trace, and ${source} is a card.`)
  return { name: readString(card.name) || source, recording: reduceRecording({ card, records: [] }) }
}

/** Resolves when the mock is listening. */
export async function serveMock(getHost: HostProvider, params: ServeMockParams): Promise<ServeMockResult> {
  const { source, port = 0, speed, faults = [], onMismatch } = params
  const { name, recording } = (await isCardFile(source))
    ? readCardRecording(params)
    : await readTraceRecording(getHost, params)
  const responder = createResponder(recording, name)
  const { origin, close } = await startMockServer({
    port,
    getResponder: () => responder,
    getSpeed: () => speed,
    getFaults: () => faults,
    onMismatch,
  })
  return { url: origin, name, messageCount: recording.exchanges.filter(isMessageExchange).length, close }
}
