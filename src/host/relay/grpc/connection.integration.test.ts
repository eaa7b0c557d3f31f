import dns from 'node:dns'
import { createServer as createHttpsServer } from 'node:https'
import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { pipeline } from 'node:stream'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { connectThroughHost, serveGrpcCard, startSdkGrpcAgent } from '../../../../tests/support/grpc-agent'
import { startPeer } from '../../../../tests/support/host'
import { getClosedPortUrl } from '../../../../tests/support/json-server'
import { createCertificate } from '../../../../tests/support/tls'

async function getSendProblem(endpoint, settings = {}) {
  const { send, trace } = await connectThroughHost(await serveGrpcCard(endpoint), { settings })
  const { state, problem } = await send('hi')
  expect([state, trace.findings.some(({ rule }) => rule === 'unreachable')]).toEqual(['failed', true])
  return problem.en
}

test('TLS trusts the CA file, and a bare address falls back from plaintext to TLS', async () => {
  const tls = createCertificate()
  const { url, address, calls } = await startSdkGrpcAgent({ tls })
  expect(await getSendProblem(`https://${address}`)).toContain('For a private certificate authority')
  const { send, client } = await connectThroughHost(url, { settings: { caFile: tls.caFile } })
  expect([(await send('hi')).state, client.agent.endpoint]).toEqual(['completed', `https://${address}/`])
  // The probe and the message.
  expect(calls).toHaveLength(2)
})

test('a closed port, and TLS on only one side, each name the cause and the fix', async () => {
  const [plain, secure] = [await startSdkGrpcAgent(), await startSdkGrpcAgent({ tls: createCertificate() })]
  expect(await getSendProblem(new URL(await getClosedPortUrl()).host)).toContain('the connection was refused')
  expect(await getSendProblem(`grpc://${secure.address}`)).toContain(`give the endpoint as https://${secure.address}`)
  expect(await getSendProblem(`grpcs://${plain.address}`)).toContain('does not support TLS. Try http://')
})

test('an HTTP/1.1 server gets no call, with or without TLS', async () => {
  const tls = createCertificate()
  const peers = { http: await startPeer(), https: await startPeer(undefined, (app) => createHttpsServer(tls, app)) }
  for (const [scheme, { port, requests }] of Object.entries(peers)) {
    const problem = await getSendProblem(`${scheme}://127.0.0.1:${port}`, { caFile: tls.caFile })
    expect([problem, requests]).toEqual([expect.stringContaining('did not accept HTTP/2'), []])
  }
})

describe('through a proxy', () => {
  /** Every name resolves to loopback, so that even a direct connection reaches only the test's own server. */
  function resolveNamesToLoopback() {
    const { lookup } = dns
    const spy = vi.spyOn(dns, 'lookup')
    spy.mockImplementation((_, options, callback) => lookup('127.0.0.1', options, callback))
    onTestFinished(() => spy.mockRestore())
  }

  test.each(['http', 'https'])('an %s endpoint is tunnelled, with the proxy’s password', async (scheme) => {
    resolveNamesToLoopback()
    const certificate = createCertificate()
    const { port } = await startSdkGrpcAgent({ tls: scheme === 'https' ? certificate : undefined })
    const proxy = await startPeer()
    const tunnels = new Set()
    proxy.server.on('connect', ({ url, headers }, socket) => {
      tunnels.add(`${url} ${headers['proxy-authorization']}`)
      onTestFinished(() => void socket.destroy())
      socket.write('HTTP/1.1 200 OK\r\n\r\n')
      pipeline(socket, connect(port, '127.0.0.1'), socket, () => {})
    })
    const settings = { caFile: certificate.caFile, proxyUrl: `http://me:secret@127.0.0.1:${proxy.port}` }
    const { send } = await connectThroughHost(await serveGrpcCard(`${scheme}://agent.test:${port}`), { settings })
    expect((await send('hi')).state).toBe('completed')
    expect([...tunnels]).toEqual([`agent.test:${port} Basic ${btoa('me:secret')}`])
  })

  test.each(['http', 'https'])('an %s endpoint is tunnelled through SOCKS', async (scheme) => {
    resolveNamesToLoopback()
    const tls = createCertificate()
    const { port } = await startSdkGrpcAgent({ tls: scheme === 'https' ? tls : undefined })
    const connectRequests = []
    const proxy = createServer(async (socket) => {
      await once(socket, 'data')
      socket.write(Buffer.from([5, 0]))
      connectRequests.push(String(await once(socket, 'data')))
      socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]))
      pipeline(socket, connect(port, '127.0.0.1'), socket, () => {})
    })
    await once(proxy.listen(0, '127.0.0.1'), 'listening')
    onTestFinished(() => void proxy.close())
    const settings = { caFile: tls.caFile, proxyUrl: `socks5://127.0.0.1:${proxy.address().port}` }
    const { send } = await connectThroughHost(await serveGrpcCard(`${scheme}://agent.test:${port}`), { settings })
    expect([(await send('hi')).state, connectRequests]).toEqual(['completed', [expect.stringContaining('agent.test')]])
  })

  test('a host in NO_PROXY is reached without the SOCKS proxy', async () => {
    resolveNamesToLoopback()
    const { port } = await startSdkGrpcAgent()
    const settings = { proxyUrl: `socks5://127.0.0.1:${(await startPeer()).port}` }
    const endpoint = `http://agent.test:${port}`
    expect(await getSendProblem(endpoint, settings)).toContain('The proxy did not connect')
    vi.stubEnv('NO_PROXY', 'agent.test')
    onTestFinished(() => void vi.unstubAllEnvs())
    const { send } = await connectThroughHost(await serveGrpcCard(endpoint), { settings })
    expect((await send('hi')).state).toBe('completed')
  })
})
