// The state and the calls of the mocks that stand in for registered agents.
import type { AgentAddress } from '../client/connection/agent-address'
import { getCodec } from '../protocol/codecs/registry'
import type { MockSpeed } from '../trace/mock-speed'

export interface MockEntry {
  /** Set only while the mock is switched on. Baton then calls it instead of the agent. */
  url?: string
  speed: MockSpeed
  /** 0 for a mock that was made from a card alone. */
  messageCount: number
  /** Changes whenever a recording is added. */
  revision: string
}

/** A stored trace that may have messages to an agent. */
export interface MockSource {
  traceId: string
  title: string
  t: number
}

export interface MockCalls {
  /** Returns the agent's most recent traces, newest first. */
  'mocks.listSources'(agent: { id: string }): MockSource[]
  /**
   * Adds the exchanges of the party `id` in the trace to its mock, or only its card if `traceId` is undefined, and
   * switches the mock on. A party that is not a registered agent is added as a remote one, whose id is returned.
   */
  'mocks.add'(source: { id: string; traceId?: string }): { id: string }
  'mocks.configure'(change: { id: string; isEnabled?: boolean; speed?: MockSpeed }): void
  'mocks.remove'(agent: { id: string }): void
}

/** Drops whatever would lead a client to the real agent: its endpoint, its provided card and its gRPC binding. */
export function toMockAddress(
  { id, overrides = {} }: Pick<AgentAddress, 'id' | 'overrides'>,
  url: string,
): AgentAddress {
  const isGrpc = getCodec({ version: '1.0', binding: overrides.binding })?.usesGrpcAddress
  return { id, url, overrides: { ...overrides, endpoint: undefined, binding: isGrpc ? undefined : overrides.binding } }
}
