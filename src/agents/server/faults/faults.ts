// The fault switches. The server reads only a `ServerBehavior`; each enabled fault overrides some of its members.
import { once } from 'node:events'
import { setTimeout } from 'node:timers/promises'
import {
  EVENT_COUNT_BEFORE_DISCONNECT,
  faultReasons,
  faults,
  LESSON_TOKEN,
  SLOW_EVENT_DELAY_MS,
  SLOW_START_DELAY_MS,
  toWildcardUrl,
  type Fault,
} from '../../../core/protocol/faults'
import type { AgentDefinition } from '../../shared/agent-definition'
import { PublicProblem } from '../../shared/public-problem'
import { detectLanguage } from '../../shared/text/language'

export interface ServerBehavior {
  answer: AgentDefinition['answer']
  /** The bearer token that every request must carry, except a card request. */
  token?: string
  servesCard: boolean
  advertisesStreaming: boolean
  supportsStreaming: boolean
  /** Returns the base URL to put in the card. */
  getAdvertisedUrl(baseUrl: string): string
  /** Wraps the event batches of a streamed send. If it throws, the connection is destroyed. */
  relayEvents<T>(batches: AsyncGenerator<T[], void, undefined>): AsyncGenerator<T[], void, undefined>
  /** Delays the response to a blocking send until the turn has ended. */
  waitForTurnEnd(turnEnded: Promise<void>, response: { destroy(): unknown }): Promise<void>
}

const faultOverrides: Record<Fault, (baseBehavior: ServerBehavior) => Partial<ServerBehavior>> = {
  slow: ({ answer, relayEvents }) => ({
    // The task is accepted immediately, so a client that times out can still find that it ran.
    async *relayEvents(batches) {
      await setTimeout(SLOW_START_DELAY_MS, undefined, { ref: false })
      yield* relayEvents(batches)
    },
    async *answer(turn) {
      yield { kind: 'progress' }
      await setTimeout(SLOW_START_DELAY_MS, undefined, { signal: turn.signal })
      for await (const output of answer(turn))
        yield await setTimeout(SLOW_EVENT_DELAY_MS, output, { signal: turn.signal })
    },
  }),
  // The task continues and subscriptions are unaffected, so a client that resubscribes receives the result.
  'cut-stream': () => ({
    waitForTurnEnd: async (_, response) => void response.destroy(),
    async *relayEvents(batches) {
      let remainingCount = EVENT_COUNT_BEFORE_DISCONNECT
      for await (const events of batches) {
        yield events.slice(0, remainingCount)
        remainingCount -= events.length
        if (remainingCount <= 0) throw new Error('The cut-stream fault is enabled.')
      }
    },
  }),
  fail: () => ({
    async *answer() {
      yield { kind: 'progress' }
      throw new PublicProblem(faultReasons.fail)
    },
  }),
  reject: () => ({
    async *answer({ text }) {
      yield { kind: 'reject', text: faultReasons.reject[detectLanguage(text)] }
    },
  }),
  // The lesson's token is public, so it never replaces a configured token.
  'demand-token': ({ token }) => ({ token: token ?? LESSON_TOKEN }),
  'card-404': () => ({ servesCard: false }),
  'wrong-address': () => ({ getAdvertisedUrl: toWildcardUrl }),
  'refuse-stream': () => ({ advertisesStreaming: true, supportsStreaming: false }),
  'no-artifact': ({ answer }) => ({
    async *answer(turn) {
      for await (const output of answer(turn))
        if (output.kind !== 'artifact') yield output.kind === 'progress' ? { kind: 'progress' } : output
    },
  }),
  'never-complete': ({ answer }) => ({
    async *answer(turn) {
      yield { kind: 'progress' }
      yield* answer(turn)
      if (!turn.signal.aborted) await once(turn.signal, 'abort')
    },
  }),
}

export function createServerBehavior(
  definition: AgentDefinition,
  token: string | undefined,
  enabledFaults: readonly Fault[],
): ServerBehavior {
  const baseBehavior: ServerBehavior = {
    answer: (turn) => definition.answer(turn),
    token,
    servesCard: true,
    advertisesStreaming: definition.card.streaming,
    supportsStreaming: definition.card.streaming,
    getAdvertisedUrl: (baseUrl) => baseUrl,
    relayEvents: (batches) => batches,
    waitForTurnEnd: (turnEnded) => turnEnded,
  }
  // Applied in reverse order, so that `slow` also delays a failure or a rejection.
  return faults
    .filter((fault) => enabledFaults.includes(fault))
    .reduceRight((behavior, fault) => ({ ...behavior, ...faultOverrides[fault](behavior) }), baseBehavior)
}
