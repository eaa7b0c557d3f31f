// Runs one test once.
import { getProblemText } from '../../common/problem'
import type { TestCase, TestTurn } from '../format/test-case'
import type { Mismatch } from '../test-result'
import { checkExpectations } from './check-expectations'
import { truncateText } from './format-value'
import type { TestSession } from './session'

export interface TestRun {
  /** The mismatches of the first turn that has any. Later turns are not sent. */
  mismatches: Mismatch[]
  /** The last turn that was sent, counted from 1. */
  turn: number
  durationMs: number
}

async function runTurn(
  session: TestSession,
  turn: TestTurn,
  timeoutSeconds: number,
  cancelSignal: AbortSignal | undefined,
): Promise<Mismatch[]> {
  const timeoutSignal = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000))
  const signal = cancelSignal ? AbortSignal.any([timeoutSignal, cancelSignal]) : timeoutSignal
  const result = await session.sendTurn(turn, signal).then(
    (outcome) => ({ outcome }),
    (error: unknown) => ({ problem: getProblemText(error) }),
  )
  if (timeoutSignal.aborted) {
    const message = {
      en: `The turn did not finish within ${timeoutSeconds} s. If the agent needs longer, raise "timeoutSeconds".`,
      zh: `这一轮未能在 ${timeoutSeconds} 秒内完成。如果智能体需要更长时间，请调大 "timeoutSeconds"。`,
    }
    return [{ line: turn.line, message }]
  }
  return 'outcome' in result ? checkExpectations(turn, result.outcome) : [{ line: turn.line, message: result.problem }]
}

const truncateMessage = ({ message: { en, zh }, ...mismatch }: Mismatch): Mismatch => ({
  ...mismatch,
  message: { en: truncateText(en), zh: truncateText(zh) },
})

/** The result is meaningless if `signal` has aborted. */
export async function runTest(test: TestCase, session: TestSession, signal?: AbortSignal): Promise<TestRun> {
  const startTime = performance.now()
  let mismatches: Mismatch[] = []
  let turnCount = 0
  for (const turn of test.turns) {
    if (mismatches.length > 0 || signal?.aborted) break
    turnCount++
    mismatches = await runTurn(session, turn, test.timeoutSeconds, signal)
  }
  const durationMs = performance.now() - startTime
  await session.close?.()
  return { mismatches: mismatches.map(truncateMessage), turn: turnCount, durationMs }
}
