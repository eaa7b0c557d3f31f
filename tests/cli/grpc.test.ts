import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createTempDirectory, runBaton, startBaton } from '../support/cli'
import { serveGrpcCard, startSdkGrpcAgent } from '../support/grpc-agent'
import { createCertificate, createClientCertificateFiles } from '../support/tls'

test('send and check work on a card that offers only gRPC', async () => {
  const { url } = await startSdkGrpcAgent()
  expect(await runBaton(['send', url, '你好'])).toMatchObject({ exit: 0, stdout: '你好\n' })
  const { checks } = (await runBaton(['check', url, '--json'])).json
  expect(checks.filter(({ result }) => result !== 'pass').map(({ id }) => id)).toEqual(['interfaces', 'security'])
})

test('agent --grpc serves both versions, and a header reaches another origin only through --endpoint', async () => {
  const { url } = await startBaton(['agent', 'hello', '--port', '0', '--grpc', '--token', 'token-1234'])
  const send = (agent, ...args) =>
    runBaton(['send', agent, 'hi', '--binding', 'GRPC', '-H', 'Authorization: Bearer token-1234', '--json', ...args])
  for (const version of ['1.0', '0.3'])
    expect((await send(url, '--protocol', version)).json.text).toBe('hello from a2a: hi')

  const { host: address } = new URL(url)
  const cardUrl = await serveGrpcCard(address)
  const { findings } = (await send(cardUrl)).json
  expect(findings.map(({ rule }) => rule)).toEqual(['credential-withheld', 'credential-needed'])
  expect((await send(cardUrl, '--endpoint', address)).json.state).toBe('completed')

  const sendWithEndpoint = (...args) =>
    runBaton(['send', cardUrl, 'hi', '-H', 'Authorization: Bearer token-1234', '--json', '--endpoint', ...args])
  expect((await sendWithEndpoint(address)).json.state).toBe('completed')
  const httpResult = await sendWithEndpoint(url, '--binding', 'JSONRPC')
  expect(httpResult.json.findings.map(({ rule }) => rule)).toContain('credential-withheld')
})

test('a client certificate is presented to a gRPC endpoint that requires one', async () => {
  const { certificate, combined } = createClientCertificateFiles()
  const tls = { ...createCertificate(), ca: readFileSync(certificate) }
  const { url, address } = await startSdkGrpcAgent({ tls })
  const args = ['send', url, 'hi', '--binding', 'GRPC', '--endpoint', `https://${address}`]
  const env = { NODE_EXTRA_CA_CERTS: tls.caFile }
  expect((await runBaton(args, env)).stderr).toContain('requires a client certificate')
  expect((await runBaton([...args, '--cert', combined], env)).stdout).toBe('hi\n')
})

test.each(['1.0', '0.3'])('send --save writes the exact bytes of a file that came over gRPC %s', async (version) => {
  const { url } = await startSdkGrpcAgent({ version })
  const [inputDirectory, outputDirectory] = [createTempDirectory(), createTempDirectory()]
  const bytes = Buffer.from([0, 255, 128, 10, 13])
  writeFileSync(join(inputDirectory, '图.bin'), bytes)
  const { exit } = await runBaton([
    'send',
    url,
    'hi',
    '--file',
    join(inputDirectory, '图.bin'),
    '--save',
    outputDirectory,
  ])
  const savedFiles = readdirSync(outputDirectory).map((name) => readFileSync(join(outputDirectory, name)))
  expect([exit, savedFiles]).toEqual([0, [bytes]])
})
