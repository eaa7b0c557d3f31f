import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer as createHttpsServer } from 'node:https'
import { connect } from 'node:net'
import { join } from 'node:path'
import { createRequire } from 'node:module'
import { expect, test } from 'vitest'
import { createTempDirectory, runBaton, runShellScript, spawnBaton, startBaton } from '../support/cli'
import { startSdkGrpcAgent } from '../support/grpc-agent'
import { createSendBody, postJson, readAllFiles, startPeer } from '../support/host'
import { createCertificate } from '../support/tls'

const readRecords = (file) =>
  readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))

/** Watches a Node program whose source is `script`, and returns the command's result and the trace's requests. */
async function watchScript(script, env = {}, options = []) {
  const file = join(createTempDirectory(), 'watch.baton')
  const result = await runBaton(['watch', '--trace', file, ...options, '--', process.execPath, '-e', script], env)
  const records = readRecords(file)
  return { ...result, records, requests: records.filter(({ type }) => type === 'request') }
}

/** Starts an HTTP proxy that answers plain requests itself, and connects every tunnel to `tunnelPort` on loopback. */
async function startUserProxy(tunnelPort = undefined) {
  const proxy = await startPeer((_, response) => response.end('from the proxy'))
  proxy.server.on('connect', (request, socket) => {
    proxy.requests.push(request)
    socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n')
    socket.pipe(connect(tunnelPort, '127.0.0.1').on('error', () => {})).pipe(socket)
  })
  return proxy
}

test('watch records a program’s A2A, model, MCP and other calls, and stores none of its keys', async () => {
  const peer = await startPeer(({ url }, response) =>
    response.end(url === '/login' ? '{"token":"tk-51ab77c0de9f"}' : '{}'),
  )
  const dataDir = createTempDirectory()
  const { exit, stdout, stderr, requests } = await watchScript(
    `const post = (path, body, headers) => fetch('${peer.origin}' + path, { method: 'POST', body, headers })
    await post('/', ${JSON.stringify(createSendBody('你好'))})
    await post('/v1/chat/completions', '{}', { Authorization: 'Bearer model-key-8f3a91c2' })
    await post('/v1/messages', '{"model":"m"}', { 'x-api-key': 'other-key-77d1e0b4' })
    await post('/mcp', '{"jsonrpc":"2.0","id":1,"method":"tools/list"}')
    console.log(await (await post('/login', '')).text())`,
    { BATON_DATA_DIR: dataDir, NO_PROXY: 'localhost,127.0.0.1' },
  )
  expect([exit, stdout]).toEqual([0, '{"token":"tk-51ab77c0de9f"}\n'])
  expect(requests.map(({ protocol }) => protocol)).toEqual(['a2a', 'model', 'model', 'mcp', 'http'])
  expect(stderr).toContain('Recorded calls: 1 A2A, 2 model, 1 MCP, 1 other.')
  expect(peer.requests[1].headers.authorization).toBe('Bearer model-key-8f3a91c2')
  expect(readAllFiles(join(dataDir, 'traces'))).not.toMatch(/8f3a91c2|77d1e0b4|51ab77c0/)
  expect((await runBaton(['history', '--json'], { BATON_DATA_DIR: dataDir })).json.traces).toMatchObject([
    { kind: 'watch', title: 'node' },
  ])
})

test('watch passes on stdin, output and the exit status', async () => {
  const { exit, stdout, stderr } = await runShellScript(
    `printf 'a\\033b' | baton watch -- sh -c 'cat; echo oops >&2; exit 7'`,
  )
  expect([exit, stdout]).toEqual([7, 'a\x1bb'])
  expect(stderr).toMatch(/^oops\nbaton: No call went through the proxy.*--tap URL/)
  expect((await runBaton(['watch', '--', 'sh', '-c', 'kill -9 $$'])).exit).toBe(137)
  expect(await runBaton(['watch', '--', './missing'])).toMatchObject({
    exit: 127,
    stderr: expect.stringContaining('./missing'),
  })
})

test.each(['SIGINT', 'SIGTERM'])(
  'watch passes on %s, and keeps forwarding while the program shuts down',
  async (signal) => {
    const peer = await startPeer()
    const script = `process.on('${signal}', () => fetch('${peer.origin}/goodbye').then(() => process.exit(5)))
    process.stdin.on('end', () => process.exit()).resume()
    console.log('ready')`
    const child = spawnBaton(['watch', '--', process.execPath, '-e', script])
    await once(child.stdout, 'data')
    child.kill(signal)
    expect(await once(child, 'exit')).toEqual([5, null])
    expect(peer.requests.map(({ url }) => url)).toEqual(['/goodbye'])
  },
)

test('watch forwards through the user’s proxy, but not to loopback', async () => {
  const [proxy, peer] = await Promise.all([startUserProxy(), startPeer()])
  const { stdout, requests } = await watchScript(
    `for (const url of ['http://agent.test/a', '${peer.origin}/b']) console.log(await (await fetch(url)).text())`,
    { http_proxy: proxy.origin.replace('//', '//ann:secret@') },
  )
  expect(stdout).toBe('from the proxy\n{}\n')
  expect(proxy.requests).toMatchObject([
    { url: 'http://agent.test/a', headers: { 'proxy-authorization': `Basic ${btoa('ann:secret')}` } },
  ])
  expect(requests.map(({ to }) => to)).toEqual(['agent.test', `127.0.0.1:${peer.port}`])
})

test.each([false, true])('watch tunnels HTTPS and offers a tap (through the user’s proxy: %s)', async (hasProxy) => {
  const { key, cert, caFile } = createCertificate()
  const peer = await startPeer(undefined, (listener) => createHttpsServer({ key, cert }, listener))
  const proxy = await startUserProxy(peer.port)
  const origin = hasProxy ? 'https://agent.test' : `https://127.0.0.1:${peer.port}`
  const { stdout, stderr, requests } = await watchScript(
    `console.log(await (await fetch('${origin}/private')).text())`,
    {
      NODE_EXTRA_CA_CERTS: caFile,
      https_proxy: proxy.origin,
    },
  )
  expect(stdout).toBe('{}\n')
  expect(stderr).toContain(`--tap ${origin} --port`)
  expect(requests).toMatchObject([{ method: 'CONNECT', url: `${origin}/` }])
  expect(proxy.requests.map(({ url }) => url)).toEqual(hasProxy ? ['agent.test:443'] : [])
})

test.each([false, true])('watch tunnels gRPC and offers no tap (TLS: %s)', async (hasTls) => {
  const tls = hasTls ? createCertificate() : undefined
  const { address } = await startSdkGrpcAgent({ tls })
  const credentialsSource = tls
    ? `credentials.createSsl(Buffer.from(${JSON.stringify(String(tls.cert))}))`
    : 'credentials.createInsecure()'
  const { stdout, stderr } = await watchScript(
    `const { Client, credentials } = require(${JSON.stringify(createRequire(import.meta.url).resolve('@grpc/grpc-js'))})
    const client = new Client('${address}', ${credentialsSource}, { 'grpc.ssl_target_name_override': 'agent.test' })
    client.waitForReady(Date.now() + 20_000, (error) => {
      console.log(error ?? 'ready')
      client.close()
    })`,
  )
  expect(stdout).toBe('ready\n')
  expect(stderr).toContain('use only HTTP/2, as gRPC does')
  expect(stderr).not.toContain('--tap')
})

test('watch records plain HTTP that a client sends through a tunnel', async () => {
  const peer = await startPeer()
  const { stdout, requests } = await watchScript(
    `const { request, get } = require('node:http')
    request(process.env.HTTP_PROXY, { method: 'CONNECT', path: '127.0.0.1:${peer.port}', agent: false })
      .on('connect', (_, socket) => get('${peer.origin}/a?b', { createConnection: () => socket }, (response) => response.pipe(process.stdout)))
      .end()`,
  )
  expect([stdout, requests.map(({ url }) => url)]).toEqual(['{}', [`${peer.origin}/a?b`]])
})

test.each([1, 33])(
  'a %i MB upload to a server that is down fails as a connection error, with the cause in the trace',
  async (megabytes) => {
    const peer = await startPeer()
    await peer.close()
    const { stdout, records } = await watchScript(
      `fetch('${peer.origin}', { method: 'PUT', body: 'x'.repeat(${megabytes} * 2 ** 20) }).catch((error) => console.log(error.name))`,
    )
    expect([stdout, records.at(-1).failure.cause]).toEqual(['TypeError\n', 'refused'])
  },
)

test('a call to a tap of the same watch is recorded once, with its real URL', async () => {
  const [peer, reserved] = await Promise.all([startPeer(), startPeer()])
  await reserved.close()
  const { requests } = await watchScript(`fetch('${reserved.origin}/a')`, {}, [
    '--tap',
    peer.origin,
    '--port',
    String(reserved.port),
  ])
  expect(requests.map(({ url }) => url)).toEqual([`${peer.origin}/a`])
})

test('tap records several agents in one trace, and applies --fault', async () => {
  const peers = await Promise.all([startPeer(), startPeer()])
  const file = join(createTempDirectory(), 'taps.baton')
  const { url, taps, stop } = await startBaton([
    'tap',
    ...peers.map(({ origin }) => origin),
    '--fault',
    'card-404',
    '--trace',
    file,
  ])
  expect([url, taps.map(({ target }) => target)]).toEqual([taps[0].url, peers.map(({ origin }) => origin)])
  expect((await fetch(`${taps[0].url}/.well-known/agent-card.json`)).status).toBe(404)
  expect((await postJson(taps[1].url, createSendBody('hi'))).status).toBe(200)
  await stop()
  const recipients = readRecords(file).flatMap(({ to }) => to ?? [])
  expect(recipients).toEqual(peers.map(({ port }) => `127.0.0.1:${port}`))
  expect(await runBaton(['tap', peers[0].origin, '--fault', 'lazy'])).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining('cut-stream'),
  })
})
