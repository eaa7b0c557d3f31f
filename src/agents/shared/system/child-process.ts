// Runs an agent's command so that it, and every process that it starts, ends with the agent and with Baton.
import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { basename } from 'node:path'
import { spawn, spawnSync } from 'cross-spawn'
import { splitCommandLine } from '../../../core/common/command-line'
import { toLocalizedText } from '../../../core/common/localized-text'
import { Problem } from '../../../core/common/problem'
import { listDescendantGroups } from './process-tree'

const STOP_TIMEOUT_MS = 2000
const isWindows = process.platform === 'win32'

export interface ChildProcessOptions {
  directory?: string
  /** The whole environment. Baton's own contains its keys, so it is not the default. */
  environment: NodeJS.ProcessEnv
}

export interface ChildProcessHandle {
  child: ChildProcessWithoutNullStreams
  /** Resolves when the program has exited. */
  stop(): Promise<void>
}

function signalProcessGroup(pid: number, signal: NodeJS.Signals): void {
  if (isWindows) return void spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true })
  try {
    process.kill(-pid, signal)
  } catch {
    // The group has no process left.
  }
}

/**
 * No exit handler runs after SIGKILL, but the watchdog's stdin closes however Baton ends. Windows needs no watchdog,
 * because Node puts its children in a job object. Returns a function that ends the group and the watchdog.
 */
function startWatchdog(pid: number): () => void {
  const script = 'read line; kill -s KILL -- "-$0"'
  const watchdog = spawn('/bin/sh', ['-c', script, String(pid)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  })
  watchdog.on('error', () => {})
  return () => {
    signalProcessGroup(pid, 'SIGKILL')
    watchdog.kill()
  }
}

/** The problem omits the paths, because the agent's callers see it. */
function createStartProblem(program: string, directory: string | undefined, error: NodeJS.ErrnoException): Problem {
  let cause = toLocalizedText(error.code ?? error.name)
  if (directory && !existsSync(directory))
    cause = {
      en: `its working directory “${basename(directory)}” does not exist`,
      zh: `工作目录“${basename(directory)}”不存在`,
    }
  else if (error.code === 'ENOENT')
    cause = {
      en: 'there is no such program. Install it, or give its full path',
      zh: '找不到该程序。请安装它，或填写完整路径',
    }
  else if (error.code === 'EACCES') cause = { en: 'it is not an executable file', zh: '它不是可执行文件' }
  const name = basename(program)
  return new Problem({ en: `Could not run “${name}”: ${cause.en}.`, zh: `无法运行“${name}”：${cause.zh}。` })
}

export async function startChildProcess(
  commandLine: string,
  { directory, environment }: ChildProcessOptions,
): Promise<ChildProcessHandle> {
  const [program, ...args] = splitCommandLine(commandLine)
  let child: ChildProcessWithoutNullStreams
  try {
    const options = { cwd: directory, env: environment, detached: !isWindows, windowsHide: true }
    child = spawn(program, args, options)
    await once(child, 'spawn')
  } catch (error) {
    throw createStartProblem(program, directory, error as NodeJS.ErrnoException)
  }
  const pid = child.pid!
  if (!isWindows) child.once('exit', startWatchdog(pid))
  const exit = new Promise((resolve) => child.once('exit', resolve))
  // A program may exit without reading its input.
  child.stdin.on('error', () => {})
  return {
    child,
    async stop() {
      if (child.exitCode !== null || child.signalCode !== null) return
      // A descendant that has started a group of its own can be found only while its parent is alive.
      const groupIds = new Set([pid, ...(isWindows ? [] : await listDescendantGroups(pid))])
      const signalGroups = (signal: NodeJS.Signals): void => groupIds.forEach((id) => signalProcessGroup(id, signal))
      child.stdin.end()
      signalGroups('SIGTERM')
      const timer = setTimeout(() => signalGroups('SIGKILL'), STOP_TIMEOUT_MS)
      await exit
      clearTimeout(timer)
      if (!isWindows) signalGroups('SIGKILL')
    },
  }
}
