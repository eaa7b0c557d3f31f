import { once } from 'node:events'
import { createServer as createSecureServer } from 'node:https'
import { createServer as createTcpServer } from 'node:net'
import { expect, onTestFinished, test } from 'vitest'
import { createCertificate } from '../../../../tests/support/tls'
import { startPeer } from '../../../../tests/support/host'
import { startRelayWithPeer } from '../../../../tests/support/relay'
import { settingsSchema } from '../../../core/host-api/settings'
import { classifyNetworkError } from './failure'

test('a closed port, an unresponsive agent and an invalid URL have distinct failures, in both languages', async () => {
  const { sendRequest } = await startRelayWithPeer(() => {}, { idleTimeoutSeconds: 0.2 })
  const closed = await startPeer()
  await closed.close()
  expect((await sendRequest({ url: closed.origin })).end.failure).toMatchObject({
    cause: 'refused',
    text: { zh: expect.stringMatching(/拒绝/) },
  })
  expect((await sendRequest()).end.failure).toMatchObject({
    cause: 'idle-timeout',
    text: { en: expect.stringMatching(/may still be running/) },
  })
  expect((await sendRequest({ url: 'file:///notes.txt' })).end.failure.text.en).toMatch(/not an HTTP URL/)
})

test('a request can override the idle timeout', async () => {
  const { sendRequest } = await startRelayWithPeer(() => {})
  expect((await sendRequest({ idleSeconds: 0.2 })).end.failure.text.en).toContain('sent nothing for 0.2 s')
})

test('an unresolved hostname is a DNS failure, unless it is the proxy’s hostname', () => {
  const getFailureCause = (hostname) =>
    classifyNetworkError({ code: 'ENOTFOUND', hostname }, new URL('http://agent.test'), settingsSchema.parse({})).cause
  expect([getFailureCause('agent.test'), getFailureCause('proxy.test')]).toEqual(['dns', 'proxy'])
})

test('a stalled TLS handshake is a connect timeout, and https to a plain HTTP port suggests http', async () => {
  const { host, peer, sendRequest } = await startRelayWithPeer()
  expect((await sendRequest({ url: `https://127.0.0.1:${peer.port}` })).end.failure).toMatchObject({
    cause: 'tls',
    text: { en: expect.stringContaining('Try http://') },
  })
  await host.call('settings.save', { settings: { connectTimeoutSeconds: 0.2 } })
  const silentServer = createTcpServer((socket) => socket.resume())
  await once(silentServer.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => silentServer.close())
  expect((await sendRequest({ url: `https://127.0.0.1:${silentServer.address().port}` })).end.failure.cause).toBe(
    'connect-timeout',
  )
})

test('a private certificate is rejected until its CA file is set', async () => {
  const { key, cert, caFile } = createCertificate()
  const { port } = await startPeer(undefined, (listener) => createSecureServer({ key, cert }, listener))
  const { host, sendRequest } = await startRelayWithPeer()
  const url = `https://127.0.0.1:${port}`
  expect((await sendRequest({ url })).end.failure.cause).toBe('tls')
  await expect(host.call('settings.save', { settings: { caFile: 'package.json' } })).rejects.toThrow(
    'no PEM certificate',
  )
  await host.call('settings.save', { settings: { caFile } })
  expect((await sendRequest({ url })).response.status).toBe(200)
  expect((await sendRequest({ url: `https://localhost:${port}` })).end.failure.text.en).toMatch(
    /altnames.*names and dates/,
  )
})

test.each([
  ['ETIMEDOUT', 'connect', 'connect-timeout'],
  ['ETIMEDOUT', 'read', 'cut'],
  ['EHOSTUNREACH', 'connect', 'refused'],
  ['EHOSTUNREACH', 'write', 'cut'],
])('%s from the system call %s has the cause %s', (code, syscall, cause) => {
  const failure = classifyNetworkError({ code, syscall }, new URL('http://agent.test'), settingsSchema.parse({}))
  expect(failure.cause).toBe(cause)
})
