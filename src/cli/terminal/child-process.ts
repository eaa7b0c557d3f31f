// Runs a user's program on this process's stdin, stdout and stderr, and passes signals on to it.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { constants } from 'node:os'
import { isatty } from 'node:tty'
import { printProgress } from './output'

const FORWARDED_SIGNALS = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP', 'SIGUSR1', 'SIGUSR2'] as const
/** The statuses that a POSIX shell uses. */
const NOT_EXECUTABLE_STATUS = 126
const NOT_FOUND_STATUS = 127
const SIGNAL_STATUS_BASE = 128

export interface ChildResult {
  exitStatus: number
  hasStarted: boolean
}

/**
 * A terminal sends Ctrl-C and Ctrl-\ to the program too. A second copy would make many servers skip their graceful
 * shutdown, and Node cannot tell which process sent a signal.
 */
const isSentByTerminal = (signal: NodeJS.Signals): boolean =>
  (signal === 'SIGINT' || signal === 'SIGQUIT') && [0, 1, 2].some((descriptor) => isatty(descriptor))

function reportStartError(program: string, { code, message }: NodeJS.ErrnoException): ChildResult {
  const isMissing = code === 'ENOENT'
  const cause = code === 'EACCES' ? 'it is not an executable file' : message
  printProgress(`baton: Could not run “${program}”: ${isMissing ? 'no such file or command' : cause}.`)
  return { exitStatus: isMissing ? NOT_FOUND_STATUS : NOT_EXECUTABLE_STATUS, hasStarted: false }
}

/** The signal handlers stay installed, so that a late signal does not interrupt the writing of the trace. */
export async function runChildProcess([program = '', ...args]: string[], env: NodeJS.ProcessEnv): Promise<ChildResult> {
  try {
    const child = spawn(program, args, { env, stdio: 'inherit' })
    for (const signal of FORWARDED_SIGNALS)
      process.on(signal, () => {
        if (!isSentByTerminal(signal)) child.kill(signal)
      })
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals]
    return { exitStatus: code ?? SIGNAL_STATUS_BASE + constants.signals[signal], hasStarted: true }
  } catch (error) {
    return reportStartError(program, error as NodeJS.ErrnoException)
  }
}
