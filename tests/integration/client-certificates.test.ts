import dns from 'node:dns'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:https'
import { connect } from 'node:net'
import { pipeline } from 'node:stream'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createHttpRequest, readAllFiles, sendAndWait, startHost, startPeer } from '../support/host'
import {
  CERTIFICATE_PASSPHRASE,
  createCertificate,
  createClientCertificateFiles,
  startMutualTlsPeer,
} from '../support/tls'

const toCertificate = (certificatePath, keyPath = undefined, passphrase = undefined) => ({
  certificateFile: readFileSync(certificatePath, 'base64'),
  keyFile: keyPath && readFileSync(keyPath, 'base64'),
  passphrase,
})

async function startClient(serverOptions = {}) {
  const files = createClientCertificateFiles()
  const respond = ({ socket }, response) => response.end(String(socket.authorized))
  const [host, peer] = await Promise.all([startHost(), startMutualTlsPeer(files.certificate, respond, serverOptions)])
  await host.call('settings.save', { settings: { caFile: peer.caFile } })
  const transport = host.createTrace('check', 'test')
  const saveAgent = (credential, url = peer.origin) => host.call('agents.saveRemote', { url, credential })
  const sendRequest = (to) => sendAndWait(transport, createHttpRequest(peer.origin, { to }))
  const fetchBody = async (to) => transport.trace.getResponseBody(await sendRequest(to))
  return { files, host, peer, saveAgent, sendRequest, fetchBody }
}

test('PEM and PKCS#12 certificates are presented beside another credential, and reach no file or state', async () => {
  const { files, host, peer, saveAgent, fetchBody } = await startClient()
  const certificates = [
    toCertificate(files.certificate, files.key),
    toCertificate(files.combined),
    toCertificate(files.certificate, files.encryptedKey, CERTIFICATE_PASSPHRASE),
    toCertificate(files.pkcs12, undefined, CERTIFICATE_PASSPHRASE),
  ]
  for (const certificate of certificates) {
    const credential = { certificate, scheme: { type: 'bearer', token: 'token-1234' } }
    const { id } = await saveAgent(credential, `${peer.origin}/?key=in-the-url`)
    expect(await fetchBody(id)).toBe('true')
    expect(peer.requests.at(-1).headers.authorization).toBe('Bearer token-1234')
    const exposedText = JSON.stringify(host.state.current) + readAllFiles(host.dataDir)
    expect(exposedText).not.toContain(certificate.certificateFile)
    expect(exposedText).not.toContain('open-sesame')
  }
})

test('a certificate is presented neither to another origin until it is granted, nor for another agent', async () => {
  const { files, host, peer, saveAgent, fetchBody } = await startClient({ rejectUnauthorized: false })
  const otherPeer = await startPeer()
  const { id } = await saveAgent({ certificate: toCertificate(files.combined) }, otherPeer.origin)
  expect(await fetchBody(id)).toBe('false')
  await host.call('agents.grantOrigin', { id, origin: peer.origin })
  expect([await fetchBody(id), await fetchBody('another-agent')]).toEqual(['true', 'false'])
})

test('a certificate reaches the agent through a TLS proxy, and is not presented to that proxy', async () => {
  const files = createClientCertificateFiles()
  const { key, cert, caFile } = createCertificate()
  const peer = await startMutualTlsPeer(files.certificate, undefined, { key, cert })
  const proxyOptions = { key, cert, requestCert: true, rejectUnauthorized: false }
  const proxy = await startPeer(undefined, (listener) => createServer(proxyOptions, listener))
  const presentedCertificates = []
  proxy.server.on('connect', (_, socket) => {
    presentedCertificates.push(socket.getPeerX509Certificate())
    socket.write('HTTP/1.1 200 OK\r\n\r\n')
    pipeline(socket, connect(peer.port, '127.0.0.1'), socket, () => {})
  })
  // The relay uses no proxy for a loopback address, so every name resolves to loopback instead.
  const { lookup } = dns
  const spy = vi
    .spyOn(dns, 'lookup')
    .mockImplementation((_, options, callback) => lookup('127.0.0.1', options, callback))
  onTestFinished(() => spy.mockRestore())
  const host = await startHost()
  await host.call('settings.save', { settings: { caFile, proxyUrl: `https://agent.test:${proxy.port}` } })
  const url = `https://agent.test:${peer.port}`
  const { id } = await host.call('agents.saveRemote', {
    url,
    credential: { certificate: toCertificate(files.combined) },
  })
  const { response } = await sendAndWait(host.createTrace('check', 'test'), createHttpRequest(url, { to: id }))
  expect(response.status).toBe(200)
  expect(presentedCertificates).toEqual([undefined])
})

test('a server that requires a certificate is reported as such', async () => {
  const { sendRequest } = await startClient()
  expect((await sendRequest('peer')).end.failure.text.en).toMatch(/requires a client certificate.*--cert/)
})

test('an unusable certificate is rejected with its cause, and no agent is saved', async () => {
  const { files, host, saveAgent } = await startClient()
  const cases = [
    [toCertificate(files.pkcs12, undefined, 'wrong'), 'Check the passphrase'],
    [toCertificate(files.certificate, files.encryptedKey, 'wrong'), 'Check the passphrase'],
    [toCertificate(files.pkcs12), 'Enter its passphrase'],
    [toCertificate(files.certificate, files.encryptedKey), 'Enter its passphrase'],
    [toCertificate(files.certificate), 'has no PEM private key'],
    [toCertificate(files.certificate, createClientCertificateFiles().key), 'does not belong'],
    [toCertificate(files.key), 'neither a PEM certificate nor PKCS#12'],
    [toCertificate(files.der, files.key), 'openssl x509 -inform der'],
    [{ certificateFile: '' }, 'neither a PEM certificate nor PKCS#12'],
  ]
  for (const [certificate, cause] of cases) await expect(saveAgent({ certificate })).rejects.toThrow(cause)
  expect(host.agentRegistry.saved.size).toBe(0)
})

test('a certificate that has expired is rejected with its date, also when it expires after it was saved', async () => {
  const { files, peer, saveAgent, sendRequest } = await startClient()
  const credential = { certificate: toCertificate(files.pkcs12, undefined, CERTIFICATE_PASSPHRASE) }
  const { id } = await saveAgent(credential)
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 31 * 86_400_000 })
  onTestFinished(() => void vi.useRealTimers())
  await expect(saveAgent(credential)).rejects.toThrow(/expired on \d{4}-\d\d-\d\d .* new one/)
  expect((await sendRequest(id)).end.failure.text.en).toContain('The client certificate expired on')
  expect(peer.requests).toEqual([])
})
