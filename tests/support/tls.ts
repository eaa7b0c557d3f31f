import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:https'
import { dirname, join } from 'node:path'
import { createTempDirectory } from './cli'
import { startPeer } from './host'

/** Creates a self-signed certificate for 127.0.0.1 and agent.test. `caFile` is the path of `cert`. */
export function createCertificate() {
  const directory = createTempDirectory()
  const keyFile = join(directory, 'key.pem')
  const caFile = join(directory, 'cert.pem')
  const keyOptions = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', keyFile]
  const nameOptions = ['-subj', `/CN=${crypto.randomUUID()}`, '-addext', 'subjectAltName=IP:127.0.0.1,DNS:agent.test']
  execFileSync('openssl', ['req', '-x509', ...keyOptions, ...nameOptions, '-out', caFile], { stdio: 'ignore' })
  return { key: readFileSync(keyFile), cert: readFileSync(caFile), caFile }
}

export const CERTIFICATE_PASSPHRASE = '口令 open-sesame'

/** Returns the paths of one self-signed client certificate, in each form that users have. */
export function createClientCertificateFiles() {
  const { key, cert, caFile: certificate } = createCertificate()
  const directory = dirname(certificate)
  const [keyFile, encryptedKey, combined, pkcs12, der] = [
    'key.pem',
    'key.enc',
    'both.pem',
    'client.p12',
    'cert.der',
  ].map((name) => join(directory, name))
  const runOpenSsl = (...args) => execFileSync('openssl', args, { stdio: 'ignore' })
  const passphraseOptions = ['-passout', `pass:${CERTIFICATE_PASSPHRASE}`]
  runOpenSsl('pkey', '-in', keyFile, '-aes256', ...passphraseOptions, '-out', encryptedKey)
  runOpenSsl('pkcs12', '-export', '-in', certificate, '-inkey', keyFile, ...passphraseOptions, '-out', pkcs12)
  runOpenSsl('x509', '-in', certificate, '-outform', 'der', '-out', der)
  writeFileSync(combined, Buffer.concat([key, cert]))
  return { certificate, key: keyFile, encryptedKey, combined, pkcs12, der }
}

/** Starts an HTTPS server that accepts only `clientCertificatePath`. `caFile` is the server's own certificate. */
export async function startMutualTlsPeer(clientCertificatePath, handleRequest = undefined, serverOptions = {}) {
  const { key, cert, caFile } = createCertificate()
  const options = { key, cert, ca: readFileSync(clientCertificatePath), requestCert: true, ...serverOptions }
  const peer = await startPeer(handleRequest, (listener) => createServer(options, listener))
  return { ...peer, origin: `https://127.0.0.1:${peer.port}`, caFile }
}
