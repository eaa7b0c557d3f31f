// The TLS options of every outgoing connection: the trusted certificate authorities, and the client certificate.
import { createSecureContext, getCACertificates, type SecureContext } from 'node:tls'
import type { ClientCertificate } from '../../../core/host-api/client-certificate'
import { readCaFile } from '../../system/ca-file'
import { loadClientCertificate } from './client-certificate'

/**
 * Trusts Node's default authorities (which include NODE_EXTRA_CA_CERTS), the system's store and `caFile`, and presents
 * `clientCertificate`. Parsing the authorities blocks for about 100 ms, so call it only for TLS, and share the result
 * between connections.
 */
export function createTlsContext(caFile: string, clientCertificate?: ClientCertificate): SecureContext {
  const certificates = new Set([...getCACertificates('default'), ...getCACertificates('system')])
  if (caFile) certificates.add(readCaFile(caFile))
  const identity = clientCertificate && loadClientCertificate(clientCertificate)
  return createSecureContext({ ca: [...certificates], ...identity })
}
