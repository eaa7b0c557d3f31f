// How a hosted agent recognizes Baton as its caller. While the agent listens, a random proof is stored under its
// address in the owner-only data directory. Baton sends the proof to that address only, and never records it.
import { randomBytes, timingSafeEqual } from 'node:crypto'
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import type { IncomingMessage } from 'node:http'
import type { AddressInfo } from 'node:net'
import { isIPv6 } from 'node:net'
import { join } from 'node:path'
import { isLoopbackHostname } from '../../../core/protocol/loopback'
import { LOOPBACK_ADDRESS } from './loopback'
import { isOtherProcessAlive, registerProcess } from './process-liveness'

export const PROOF_HEADER = 'baton-proof'

/** The proofs of this process's agents, by file path. They also work when the data directory is read-only. */
const localProofs = new Map<string, string>()

const getProofPath = (dataDir: string, hostname: string, port: number | string): string =>
  join(dataDir, 'running', `agent-${encodeURIComponent(hostname)}-${port}`)

export const generateProof = (): string => randomBytes(32).toString('hex')

/** Returns a function that withdraws the proof, which the agent must call before it frees its port. */
export function publishProof(dataDir: string, { address, port }: AddressInfo, proof: string): () => void {
  const path = getProofPath(dataDir, isIPv6(address) ? `[${address}]` : address, port)
  localProofs.set(path, proof)
  try {
    writeFileSync(path, `${registerProcess(dataDir)} ${proof}`, { mode: 0o600 })
  } catch {
    // Other processes are then callers with no credential. The task store reports the unwritable directory.
  }
  return () => {
    if (localProofs.get(path) !== proof) return
    localProofs.delete(path)
    try {
      rmSync(path)
    } catch {
      // The file was not written, or its directory has been deleted.
    }
  }
}

function readProof(dataDir: string, path: string): string | undefined {
  if (localProofs.has(path) || !existsSync(path)) return localProofs.get(path)
  try {
    const [writerId = '', proof] = readFileSync(path, 'utf8').split(' ')
    // A killed process leaves its file, and another server may now have its port.
    return isOtherProcessAlive(dataDir, writerId) ? proof : undefined
  } catch {
    return undefined
  }
}

/**
 * Returns undefined unless `url` is that of a running agent of `dataDir`. The request must connect to the returned
 * `hostname`, because `localhost` has two addresses and another server can listen on the same port of the other one.
 */
export function findProof(dataDir: string, url: URL): { proof: string; hostname: string } | undefined {
  if (url.protocol !== 'http:' || !isLoopbackHostname(url.hostname)) return undefined
  for (const hostname of url.hostname === 'localhost' ? [LOOPBACK_ADDRESS, '[::1]'] : [url.hostname]) {
    const proof = readProof(dataDir, getProofPath(dataDir, hostname, url.port || 80))
    if (proof) return { proof, hostname }
  }
  return undefined
}

/** Removes the proof header from `request`, so that it is not recorded, and returns whether it was `expectedProof`. */
export function consumeProofHeader(
  request: Pick<IncomingMessage, 'headers' | 'rawHeaders'>,
  expectedProof: string,
): boolean {
  const header = request.headers[PROOF_HEADER]
  if (header === undefined) return false
  delete request.headers[PROOF_HEADER]
  // `rawHeaders` alternates names and values.
  request.rawHeaders = request.rawHeaders.filter(
    (_, index, rawHeaders) => rawHeaders[index - (index % 2)]?.toLowerCase() !== PROOF_HEADER,
  )
  const received = Buffer.from(String(header))
  return received.length === expectedProof.length && timingSafeEqual(received, Buffer.from(expectedProof))
}
