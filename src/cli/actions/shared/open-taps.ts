import type { Host } from '../../../host/host'
import type { TapOptions } from '../../../host/tap/tap-manager'
import { createInputError } from './input-error'

export interface TapAddress {
  url: string
  /** The URL that requests are forwarded to. */
  target: string
}

/** A tap beyond the end of `ports` gets the port after that of the previous tap. 0 is any free port. */
function getRequestedPort(ports: number[], index: number): number {
  const lastPort = ports.at(-1)
  return ports[index] ?? (lastPort ? lastPort + index - ports.length + 1 : 0)
}

/** Starts a tap for each of `urls`, in order. */
export async function openTaps(
  { taps }: Host,
  urls: string[],
  { ports = [], ...options }: Omit<TapOptions, 'port'> & { ports?: number[] },
): Promise<TapAddress[]> {
  if (ports.length > urls.length)
    throw createInputError(`There are more --port options (${ports.length}) than taps (${urls.length}).`)
  const addresses: TapAddress[] = []
  for (const [index, agentUrl] of urls.entries()) {
    const { url, target } = await taps.start(agentUrl, { ...options, port: getRequestedPort(ports, index) })
    addresses.push({ url, target })
  }
  return addresses
}
