import { setImmediate as waitForNextTurn } from 'node:timers/promises'

const TERMINATING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/** Runs the synchronous `operation`. A signal that would terminate the process does so only after it has ended. */
export async function deferSignals(operation: () => void): Promise<void> {
  const unhandledSignals = TERMINATING_SIGNALS.filter((name) => process.listenerCount(name) === 0)
  let receivedSignal: NodeJS.Signals | undefined
  function recordSignal(name: NodeJS.Signals): void {
    receivedSignal = name
  }
  for (const name of unhandledSignals) process.on(name, recordSignal)
  try {
    operation()
  } finally {
    // Node reads signals when it polls for I/O, and the first of these turns may end before that.
    await waitForNextTurn()
    await waitForNextTurn()
    for (const name of unhandledSignals) process.off(name, recordSignal)
    if (receivedSignal) process.kill(process.pid, receivedSignal)
  }
}
