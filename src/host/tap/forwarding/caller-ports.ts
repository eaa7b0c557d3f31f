// Finds the ports that a connection's client process listens on. They show which agent sent a call, which no header does.
import { execFile } from 'node:child_process'
import { readdirSync, readlinkSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import type { Socket } from 'node:net'
import { promisify } from 'node:util'
import { setMostRecent } from '../../../core/common/recent-entries'

type Connection = Pick<Socket, 'localPort' | 'remotePort'>

interface SocketRow {
  localPort: number
  remotePort: number
  isListening: boolean
  /** The target of the socket's link in /proc/PID/fd. */
  file: string
}

const LSOF_TIMEOUT_MS = 1000
const MAX_RECENT_PROCESSES = 16
const LISTEN_STATE = '0A'

/** The processes that were found last, which are searched first. */
const recentProcessIds = new Map<string, true>()

/** Returns nothing for a process that has exited or belongs to another user. */
function listOpenFiles(processId: string): string[] {
  try {
    return readdirSync(`/proc/${processId}/fd`).map((descriptor) => readDescriptor(processId, descriptor))
  } catch {
    return []
  }
}

/** Returns the empty string for a descriptor that has been closed since it was listed. */
function readDescriptor(processId: string, descriptor: string): string {
  try {
    return readlinkSync(`/proc/${processId}/fd/${descriptor}`)
  } catch {
    return ''
  }
}

/** The columns are those of proc_net(5). */
function parseSocketRow(row: string): SocketRow {
  const [, local = '', remote = '', state, ...otherColumns] = row.trim().split(/\s+/)
  const parsePort = (address: string): number => Number.parseInt(address.slice(-4), 16)
  const file = `socket:[${otherColumns[5]}]`
  return { localPort: parsePort(local), remotePort: parsePort(remote), isListening: state === LISTEN_STATE, file }
}

/**
 * Returns a function that resolves to the result of a `read` that started after the function was called. The callers
 * that arrive during one read share the next one.
 */
function shareReads<Result>(read: () => Promise<Result>): () => Promise<Result> {
  let lastRead: Promise<unknown> = Promise.resolve()
  let nextRead: Promise<Result> | undefined
  return () => {
    nextRead ??= lastRead.then(() => {
      nextRead = undefined
      return read()
    })
    lastRead = nextRead.catch(() => {})
    return nextRead
  }
}

/** The kernel walks its whole connection table for each read, which takes milliseconds. */
const readSocketTables = shareReads(async () => {
  // A kernel without IPv6 has no tcp6.
  const tables = await Promise.all([
    readFile('/proc/net/tcp', 'utf8'),
    readFile('/proc/net/tcp6', 'utf8').catch(() => ''),
  ])
  return tables.flatMap((table) => table.split('\n')).map(parseSocketRow)
})

export async function readPortsFromProc({ localPort, remotePort }: Connection): Promise<number[] | undefined> {
  const sockets = await readSocketTables()
  const client = sockets.find((socket) => socket.localPort === remotePort && socket.remotePort === localPort)
  if (!client) return undefined
  // A watched program is newer than most processes, so the highest ids are searched first.
  const processIds = readdirSync('/proc').filter((name) => /^\d+$/.test(name))
  processIds.sort((a, b) => Number(b) - Number(a))
  for (const processId of new Set([...recentProcessIds.keys(), ...processIds])) {
    const files = new Set(listOpenFiles(processId))
    if (!files.has(client.file)) continue
    setMostRecent(recentProcessIds, processId, true, MAX_RECENT_PROCESSES)
    return sockets.filter(({ isListening, file }) => isListening && files.has(file)).map((socket) => socket.localPort)
  }
  return undefined
}

export async function readPortsFromLsof(
  { localPort, remotePort }: Connection,
  timeout = LSOF_TIMEOUT_MS,
): Promise<number[] | undefined> {
  const { stdout } = await promisify(execFile)('lsof', ['-nPw', '-iTCP', '-Fn'], { timeout })
  // A line `pPID` starts each process. A line `nLOCAL->REMOTE` is a connection, and `nLOCAL` a listener.
  const clientLine = new RegExp(`^n.*:${remotePort}->.*:${localPort}$`, 'm')
  const processLines = stdout.split(/^p/m).find((lines) => clientLine.test(lines))
  if (!processLines) return undefined
  return Array.from(processLines.matchAll(/^n[^>\n]*:(\d+)$/gm), ([, port]) => Number(port))
}

/** Returns undefined if the process cannot be found: on Windows, in a container, or under another user. */
export async function findCallerPorts(connection: Connection): Promise<number[] | undefined> {
  if (process.platform === 'win32') return undefined
  const readPorts = process.platform === 'linux' ? readPortsFromProc : readPortsFromLsof
  const ports = await readPorts(connection).catch(() => undefined)
  return ports && [...new Set(ports)]
}
