// The child processes and temporary directories of one benchmark. `cleanUp` stops and removes them.
import { execFile, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { promisify } from 'node:util'

export const CLI_PATH = 'out/main/cli.js'
const cleanups: (() => unknown)[] = []

export function registerCleanup(cleanup: () => unknown): void {
  cleanups.push(cleanup)
}

export async function cleanUp(): Promise<void> {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup()
}

export function createTempDirectory(): string {
  const directory = mkdtempSync(join(tmpdir(), 'baton-bench-'))
  registerCleanup(() => rmSync(directory, { recursive: true, force: true, maxRetries: 5 }))
  return directory
}

/** Omits the user's environment, which may hold API keys, a data directory and a proxy. */
const createEnvironment = (dataDir: string, extraVariables = {}): NodeJS.ProcessEnv => ({
  PATH: process.env.PATH,
  BATON_DATA_DIR: dataDir,
  ...extraVariables,
})

export interface StartedProcess {
  url: string
  agents: Record<string, string>
  /** The resident set size. */
  getMemoryMb(): number
  stop(): Promise<unknown>
}

/** Starts node, and waits for the line of JSON that it prints when ready. */
export async function startNode(args: string[], dataDir = createTempDirectory(), env = {}): Promise<StartedProcess> {
  const child = spawn(process.execPath, args, {
    env: createEnvironment(dataDir, env),
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  const exited = once(child, 'exit')
  function stop(): Promise<unknown> {
    child.kill()
    return exited
  }
  const getMemoryMb = (): number => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(child.pid)])) / 1024
  let lastStderr = ''
  child.stderr.on('data', (text) => {
    lastStderr = String(text)
  })
  registerCleanup(stop)
  for await (const line of createInterface(child.stdout)) return { ...JSON.parse(line), getMemoryMb, stop }
  throw new Error(`${args.join(' ')} exited before it was ready: ${lastStderr}`)
}

export const serveBaton = (dataDir?: string, env = {}): Promise<StartedProcess> =>
  startNode([CLI_PATH, 'serve', '--json'], dataDir, env)

type PeerName = 'bare' | 'stock' | 'hosted' | 'proxy' | 'aimock'

export const startPeer = async (name: PeerName, ...args: string[]): Promise<string> =>
  (await startNode(['--import', 'tsx', `bench/peers/${name}.ts`, ...args])).url

/** Returns the stdout of the process. Throws on a non-zero exit status. */
export async function runProcess(path: string, args: string[], dataDir = createTempDirectory()): Promise<string> {
  const options = { env: createEnvironment(dataDir), maxBuffer: 2 ** 28 }
  return (await promisify(execFile)(path, args, options)).stdout
}

export const runBaton = (args: string[], dataDir?: string): Promise<string> =>
  runProcess(process.execPath, [CLI_PATH, ...args], dataDir)
