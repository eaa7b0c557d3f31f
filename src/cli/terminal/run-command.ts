// The only module that prints a command's result or error, and that sets its exit status.
import { Problem, getProblemText } from '../../core/common/problem'
import { isWaiting, type TaskState } from '../../core/protocol/model'
import { withHost, type HostProvider, type WithHostOptions } from '../actions/shared/with-host'
import { printJson, printProgress, printText } from './output'
import { waitForInterrupt } from './signals'
import { clearStatusLine } from './status-line'
import { flushStdout } from './stdout'

const EXIT_STATUS_BY_OUTCOME = { completed: 0, failed: 1, invalid: 2, waiting: 3 }

export type CommandOutcome = keyof typeof EXIT_STATUS_BY_OUTCOME

export interface OutputOptions {
  json?: boolean
}

type RunOptions = OutputOptions & Pick<WithHostOptions, 'freePorts'>

interface FormattedResult {
  /** Printed with `--json`. */
  json: unknown
  /** Printed without `--json`. */
  text: string
}

export interface CommandOutput extends FormattedResult {
  outcome: CommandOutcome
}

interface ServerCommandOutput extends FormattedResult {
  /** Stops a server that the host does not own. */
  close?(): Promise<void>
}

let hasPrintedResult = false

function printResult(options: OutputOptions, { json, text }: FormattedResult): void {
  hasPrintedResult = true
  clearStatusLine()
  if (options.json) printJson(json)
  else printText(text)
}

function withTerminalHost(
  { freePorts }: RunOptions,
  callback: (getHost: HostProvider) => Promise<void>,
): Promise<void> {
  return withHost({ freePorts, onNotice: (text) => printProgress(text.en) }, callback)
}

export function getTaskOutcome(state: TaskState): CommandOutcome {
  if (state === 'completed') return 'completed'
  return isWaiting(state) ? 'waiting' : 'failed'
}

/** Prints the output of `execute`, and sets the exit status from its `outcome`. */
export function runCommand(
  options: RunOptions,
  execute: (getHost: HostProvider) => Promise<CommandOutput>,
): Promise<void> {
  return withTerminalHost(options, async (getHost) => {
    const output = await execute(getHost)
    printResult(options, output)
    process.exitCode = EXIT_STATUS_BY_OUTCOME[output.outcome]
  })
}

/** Prints the output of `startServer`, and keeps the host open until SIGINT, SIGTERM or SIGHUP. */
export function runServerCommand(
  options: RunOptions,
  startServer: (getHost: HostProvider) => Promise<ServerCommandOutput>,
): Promise<void> {
  return withTerminalHost(options, async (getHost) => {
    const output = await startServer(getHost)
    // The handlers are installed first, because a parent process may send a signal as soon as it reads the output.
    const interrupted = waitForInterrupt()
    printResult(options, { json: output.json, text: `${output.text}\nPress Ctrl-C to stop.` })
    try {
      await flushStdout()
      await interrupted
    } finally {
      await output.close?.()
    }
  })
}

/** For a command that runs the user's program, which owns stdout. `execute` resolves to the program's exit status. */
export function runWrapperCommand(execute: (getHost: HostProvider) => Promise<number>): Promise<void> {
  return withHost({ onNotice: (text) => printProgress(`baton: ${text.en}`) }, async (getHost) => {
    process.exitCode = await execute(getHost)
  })
}

/** With `--json`, stdout is still one JSON value. `argv` is read because option parsing may be what failed. */
export function reportError(error: unknown): void {
  const kind = error instanceof Problem ? error.kind : 'failed'
  const message = getProblemText(error).en
  printProgress(`baton: ${message}`)
  if (!hasPrintedResult && process.argv.includes('--json')) printJson({ error: { kind, message } })
  process.exitCode = EXIT_STATUS_BY_OUTCOME[kind]
}
