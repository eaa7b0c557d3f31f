// Downloads the content of a file part that has a URL. The agent chose that URL, so it is untrusted.
import type { RemoteAgent } from '../../../core/client/connection/remote-agent'
import { closeExchange, openRequest } from '../../../core/client/connection/request'
import { toLocalizedText } from '../../../core/common/localized-text'
import { Problem } from '../../../core/common/problem'
import { isLoopback, parseHttpUrl } from '../../../core/protocol/url'
import { getBodyBytes } from '../../../core/trace/format/body'
import type { ChunkRecord } from '../../../core/trace/format/record'
import type { RecordingTransport } from '../../../core/trace/recording/transport'
import type { A2AClient } from '../../../core/client/a2a-client'
import type { Host } from '../../../host/host'

export interface DownloadContext {
  host: Host
  client: A2AClient
}

const createDownloadError = (message: string): Problem => new Problem(toLocalizedText(message))

/**
 * An agent must not make Baton call a service that only the user's machine or network can reach. Such services seldom
 * have a trusted certificate, so plain HTTP is allowed only where the agent itself is.
 */
export function isDownloadAllowed(url: URL, { endpoint, cardUrl }: Pick<RemoteAgent, 'endpoint' | 'cardUrl'>): boolean {
  const agentUrls = [endpoint, cardUrl].flatMap((text) => parseHttpUrl(text) ?? [])
  if (agentUrls.some(({ origin }) => origin === url.origin)) return true
  return isLoopback(url) ? agentUrls.every(isLoopback) && agentUrls.length > 0 : url.protocol === 'https:'
}

function assertDownloadAllowed(urlText: string, agent: RemoteAgent): void {
  const url = parseHttpUrl(urlText)
  if (!url) throw createDownloadError('Its URL is not an HTTP or HTTPS URL.')
  if (!isDownloadAllowed(url, agent))
    throw createDownloadError(
      `${url.origin} is neither the agent’s origin nor a remote HTTPS origin, so Baton did not request it.`,
    )
}

/** The relay adds the agent's credential only for the agent's origin. Each redirect is checked like `url`. */
export async function downloadFile({ host, client }: DownloadContext, url: string): Promise<Uint8Array> {
  const { agent, options } = client
  if (/^data:/i.test(url)) return (await fetch(url)).bytes()
  const scratchTransport = host.createTrace('conversation', 'Download', { scratch: true })
  const transport: RecordingTransport = {
    ...scratchTransport,
    open(request) {
      assertDownloadAllowed(request.url, agent)
      return scratchTransport.open(request)
    },
  }
  const { trace } = transport
  try {
    const waitOptions = { signal: options.signal }
    const request = { protocol: 'http' as const, to: agent.address.id, method: 'GET', url, headers: [] }
    const exchange = await openRequest(transport, request, waitOptions)
    await closeExchange(transport, exchange, waitOptions)
    if (exchange.end?.failure) throw new Problem(exchange.end.failure.text)
    const status = exchange.response?.status
    if (status !== 200) throw createDownloadError(`Its URL returned HTTP ${status}.`)
    return Buffer.concat(exchange.chunks.map((seq) => getBodyBytes(trace.records[seq] as ChunkRecord)))
  } finally {
    host.traces.releaseTransient(trace.header.id)
  }
}
