import type { TestTurn } from '../format/test-case'
import type { TurnOutcome } from '../turn-outcome'

/** One run of a test, against an agent or a flow. */
export interface TestSession {
  /** Aborting `signal` cancels the turn's tasks. Rejects with a `Problem` if the turn cannot be sent. */
  sendTurn(turn: TestTurn, signal: AbortSignal): Promise<TurnOutcome>
  close?(): Promise<void>
}
