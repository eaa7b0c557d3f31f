// An HTTP server on loopback that buffers each request body. The push receiver uses it.
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import { closeServer, listenOnPort, LOOPBACK_ADDRESS, createLoopbackGuard } from '../../agents/shared/system/loopback'
import { limits } from '../../core/common/limits'

export interface LoopbackServer {
  origin: string
  close(): Promise<void>
}

type BufferedRequestHandler = (request: IncomingMessage, body: Buffer, response: ServerResponse) => void

export function sendPlainText(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8' }).end(text)
}

function readBody(request: IncomingMessage, response: ServerResponse, handleRequest: BufferedRequestHandler): void {
  const chunks: Buffer[] = []
  let byteCount = 0
  request.on('data', (chunk: Buffer) => {
    byteCount += chunk.length
    if (byteCount <= limits.messageBytes) chunks.push(chunk)
    else if (!response.headersSent) sendPlainText(response, 413, 'The request is larger than the limit of 32 MB.')
  })
  request.on('end', () => {
    if (!response.headersSent) handleRequest(request, Buffer.concat(chunks), response)
  })
}

export async function startLoopbackServer(
  port: number,
  handleRequest: BufferedRequestHandler,
): Promise<LoopbackServer> {
  const guard = createLoopbackGuard()
  const server = createServer((request, response) =>
    guard(request, response, () => readBody(request, response, handleRequest)),
  )
  return { origin: `http://${LOOPBACK_ADDRESS}:${await listenOnPort(server, port)}`, close: () => closeServer(server) }
}
