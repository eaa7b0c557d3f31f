import { once } from 'node:events'
import { toLocalizedText } from '../../core/common/localized-text'
import { Problem } from '../../core/common/problem'

const INTERRUPT_SIGNALS = ['SIGINT', 'SIGTERM'] as const

/**
 * The first SIGINT, SIGTERM or SIGHUP aborts the returned signal. A later SIGINT or SIGTERM terminates the process
 * immediately. A later SIGHUP does not, because both the kernel and the shell send one when a terminal closes.
 */
export function createInterruptSignal(): AbortSignal {
  const controller = new AbortController()
  function handleInterrupt(): void {
    for (const name of INTERRUPT_SIGNALS) process.off(name, handleInterrupt)
    controller.abort(new Problem(toLocalizedText('The command was interrupted.')))
  }
  for (const name of INTERRUPT_SIGNALS) process.on(name, handleInterrupt)
  process.on('SIGHUP', handleInterrupt)
  return controller.signal
}

export async function waitForInterrupt(): Promise<void> {
  await once(createInterruptSignal(), 'abort')
}
