import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { createInterface } from 'node:readline'
import { onTestFinished } from 'vitest'

export const CLI_PATH = resolve('out/main/cli.js')

/** `npm run test:node24` runs the build on the Node at SHELL_NODE. */
const nodePath = process.env.SHELL_NODE ?? process.execPath

/** Creates a directory that is removed when the test ends. */
export function createTempDirectory() {
  const directory = mkdtempSync(join(tmpdir(), 'baton-'))
  onTestFinished(() => rmSync(directory, { recursive: true, force: true, maxRetries: 5 }))
  return directory
}

/** Listens on `port` until the test ends, unless another process already does. */
export async function occupyPort(port) {
  const server = createServer((socket) => socket.destroy()).listen(port, '127.0.0.1')
  onTestFinished(() => void server.close())
  await once(server, 'listening').catch(() => {})
}

const createEnvironment = (env) => ({
  ...process.env,
  BATON_DATA_DIR: env.BATON_DATA_DIR ?? createTempDirectory(),
  ...env,
})

/** The exit status, or the name of the signal that killed the process, which equals no expected status. */
const getExitStatus = (error) => (error ? (error.code ?? error.signal) : 0)

/** Runs the built `baton` until it exits. `exit` is from `getExitStatus`, and `json` is its stdout with `--json`. */
export function runBaton(args, env = {}) {
  const options = { env: createEnvironment(env), maxBuffer: 2 ** 28 }
  return new Promise((resolve) =>
    execFile(nodePath, [CLI_PATH, ...args], options, (error, stdout, stderr) =>
      resolve({
        exit: getExitStatus(error),
        stdout,
        stderr,
        json: args.includes('--json') && stdout ? JSON.parse(stdout) : undefined,
      }),
    ),
  )
}

/** Runs a POSIX shell script in which `baton` is the built command. */
export function runShellScript(script, directory = createTempDirectory()) {
  const options = { cwd: directory, env: createEnvironment({ NODE_PATH_UNDER_TEST: nodePath, CLI_PATH }) }
  const definition = 'baton() { "$NODE_PATH_UNDER_TEST" "$CLI_PATH" "$@"; }'
  return new Promise((resolve) =>
    execFile('sh', ['-c', `${definition}\n${script}`], options, (error, stdout, stderr) =>
      resolve({ exit: getExitStatus(error), stdout, stderr }),
    ),
  )
}

/** Starts the built `baton` with a pipe for each stream, and kills it when the test ends. */
export function spawnBaton(args, env = {}) {
  const child = spawn(nodePath, [CLI_PATH, ...args], { env: createEnvironment(env) })
  onTestFinished(() => void child.kill('SIGKILL'))
  return child
}

/** Starts a long-running command. Returns the fields of the JSON line that it prints when ready, `stop` and `pid`. */
export async function startBaton(args, env = {}) {
  const child = spawn(nodePath, [CLI_PATH, ...args, '--json'], { env: createEnvironment(env) })
  const exited = once(child, 'exit')
  function stop(signal = 'SIGTERM') {
    child.kill(signal)
    return exited
  }
  onTestFinished(() => stop())
  let stderr = ''
  child.stderr.on('data', (data) => {
    stderr += data
  })
  for await (const line of createInterface(child.stdout)) return { ...JSON.parse(line), stop, pid: child.pid }
  throw new Error(`baton ${args.join(' ')} exited before it was ready: ${stderr}`)
}

/** Starts `baton serve`, and returns `{url, agents, stop, pid}`. */
export const serveBaton = (env = {}) => startBaton(['serve'], env)
