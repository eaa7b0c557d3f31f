// Converts a client certificate's files to Node's TLS options, and names the cause when they cannot be used.
import type { X509Certificate } from 'node:crypto'
import { Socket } from 'node:net'
import { createSecureContext, TLSSocket, type SecureContextOptions } from 'node:tls'
import type { LocalizedText } from '../../../core/common/localized-text'
import { createInvalidProblem, getProblemText, Problem } from '../../../core/common/problem'
import type { ClientCertificate } from '../../../core/host-api/client-certificate'

const problemTexts = {
  missingPassphrase: {
    en: 'The client certificate’s private key is encrypted. Enter its passphrase.',
    zh: '客户端证书的私钥已加密，请填写其口令。',
  },
  wrongPassphrase: {
    en: 'The passphrase does not decrypt the client certificate’s private key. Check the passphrase.',
    zh: '该口令无法解密客户端证书的私钥，请检查口令。',
  },
  missingKey: {
    en: 'The client certificate has no PEM private key. Add the key file that belongs to it.',
    zh: '客户端证书缺少 PEM 格式的私钥，请添加与之对应的私钥文件。',
  },
  keyMismatch: {
    en: 'The private key does not belong to the client certificate. Choose the key that the certificate was issued for.',
    zh: '私钥与客户端证书不匹配，请选择签发该证书时所用的私钥。',
  },
  legacyCipher: {
    en: 'The PKCS#12 file uses an obsolete cipher. Convert it to PEM with: openssl pkcs12 -legacy -in FILE -out client.pem',
    zh: '该 PKCS#12 文件使用了过时的加密算法。可以这样转换为 PEM：openssl pkcs12 -legacy -in FILE -out client.pem',
  },
  unknownFormat: {
    en: 'The client certificate file is neither a PEM certificate nor PKCS#12 (.p12 or .pfx), or it is damaged. Convert a binary certificate with: openssl x509 -inform der',
    zh: '客户端证书文件既不是 PEM 证书，也不是 PKCS#12（.p12 或 .pfx），或者文件已损坏。二进制证书可以这样转换：openssl x509 -inform der',
  },
} satisfies Record<string, LocalizedText>

const createCertificateProblem = (cause: keyof typeof problemTexts): Problem =>
  new Problem(problemTexts[cause], 'invalid')

function toTlsOptions({ certificateFile, keyFile, passphrase }: ClientCertificate): SecureContextOptions {
  const certificateBytes = Buffer.from(certificateFile, 'base64')
  if (!certificateBytes.includes('-----BEGIN ')) return { pfx: certificateBytes, passphrase }
  if (!certificateBytes.includes('CERTIFICATE-----')) throw createCertificateProblem('unknownFormat')
  const keyBytes = keyFile ? Buffer.from(keyFile, 'base64') : certificateBytes
  if (!keyBytes.includes('PRIVATE KEY-----')) throw createCertificateProblem('missingKey')
  return { cert: certificateBytes, key: keyBytes, passphrase }
}

function classifyLoadError(error: unknown, { passphrase, key }: SecureContextOptions): keyof typeof problemTexts {
  const message = getProblemText(error).en
  if (/key values mismatch/i.test(message)) return 'keyMismatch'
  if (/Unsupported PKCS12/i.test(message)) return 'legacyCipher'
  // One wrong passphrase in 256 gives valid padding, and OpenSSL then reports a decoder error.
  const isEncryptedPemError = Buffer.isBuffer(key) && key.includes('ENCRYPTED') && /DECODER|asn1/i.test(message)
  if (!isEncryptedPemError && !/mac verify failure|bad decrypt/i.test(message)) return 'unknownFormat'
  return passphrase ? 'wrongPassphrase' : 'missingPassphrase'
}

/** Node parses PKCS#12 only for a TLS socket. This socket is never connected. */
function readLeafCertificate(options: SecureContextOptions): X509Certificate | undefined {
  try {
    const socket = new TLSSocket(new Socket(), { secureContext: createSecureContext(options) })
    const certificate = socket.getX509Certificate()
    socket.destroy()
    return certificate
  } catch (error) {
    throw createCertificateProblem(classifyLoadError(error, options))
  }
}

/** Many servers only close the connection when a certificate has expired, so the dates are checked here. */
function assertWithinValidity({ validFromDate, validToDate }: X509Certificate): void {
  const formatTime = (date: Date): string => `${date.toISOString().slice(0, 16).replace('T', ' ')} UTC`
  if (validToDate.getTime() < Date.now())
    throw createInvalidProblem(
      `The client certificate expired on ${formatTime(validToDate)}. Ask its issuer for a new one.`,
      `客户端证书已于 ${formatTime(validToDate)} 过期，请向签发方申请新证书。`,
    )
  if (validFromDate.getTime() > Date.now())
    throw createInvalidProblem(
      `The client certificate is not valid until ${formatTime(validFromDate)}. Check this computer’s clock.`,
      `客户端证书在 ${formatTime(validFromDate)} 之后才生效，请检查本机时钟。`,
    )
}

/** Returns the options that present `certificate`. Throws an `invalid` Problem if a server could not accept it. */
export function loadClientCertificate(certificate: ClientCertificate): SecureContextOptions {
  const options = toTlsOptions(certificate)
  const leafCertificate = readLeafCertificate(options)
  // OpenSSL reports no error for a key of another algorithm, and then has no certificate to present.
  if (!leafCertificate) throw createCertificateProblem('keyMismatch')
  assertWithinValidity(leafCertificate)
  return options
}
