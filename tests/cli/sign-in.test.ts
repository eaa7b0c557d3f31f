import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { CLI_PATH, createTempDirectory, runBaton, spawnBaton } from '../support/cli'
import { startPeer } from '../support/host'
import {
  CLIENT_SECRET,
  startIdentityProvider,
  startProtectedAgent,
  submitProviderForms,
} from '../support/identity-provider'
import { createCard } from '../support/stub-agent'
import { CERTIFICATE_PASSPHRASE, createClientCertificateFiles, startMutualTlsPeer } from '../support/tls'

/** Resolves when the command has printed the URL to open. */
async function startSignInCommand(args, { clientId = 'baton', env = {} } = {}) {
  const child = spawnBaton([...args, '--client-id', clientId, '--json'], env)
  let stderr = ''
  child.stderr.on('data', (data) => {
    stderr += data
  })
  const result = Promise.all([text(child.stdout), once(child, 'close')]).then(([stdout, [exit]]) => ({
    stdout,
    stderr,
    exit,
  }))
  while (!stderr.includes('Waiting.')) await once(child.stderr, 'data')
  return { child, result, url: /^ {2}(http\S+)/m.exec(stderr)[1] }
}

test.each(['browser', 'device'])('send --sign-in %s calls the agent, and prints and records no token', async (flow) => {
  const identityProvider = await startIdentityProvider()
  const { origin } = await startProtectedAgent(identityProvider)
  const tracePath = join(createTempDirectory(), 'sign-in.jsonl')
  const { url, result } = await startSignInCommand([
    'send',
    origin,
    'Hi',
    '--sign-in',
    flow,
    '--trace',
    tracePath,
    '--keep-content',
  ])
  await submitProviderForms(url)
  const { stdout, stderr, exit } = await result
  expect({ exit, ...JSON.parse(stdout) }).toMatchObject({
    exit: 0,
    text: expect.stringContaining('Hello ann'),
    findings: [],
  })
  expect(stderr).toContain(`To sign in at ${new URL(identityProvider.issuer).host}`)
  const traceText = readFileSync(tracePath, 'utf8')
  expect(traceText).toContain('grant_type=')
  expect(identityProvider.secrets.filter((secret) => (stdout + stderr + traceText).includes(secret))).toEqual([])
})

const secretEnvironment = { BATON_CLIENT_SECRET: CLIENT_SECRET }

/** Starts an agent whose card has the provider's login page, and endpoints at another server, `otherServer`. */
async function startAgentWithOtherEndpoints() {
  const identityProvider = await startIdentityProvider()
  const otherServer = await startPeer()
  const endpoints = { tokenUrl: `${otherServer.origin}/token`, scopes: { openid: '' } }
  const flows = {
    authorizationCode: { authorizationUrl: `${identityProvider.issuer}/auth`, ...endpoints },
    deviceCode: { deviceAuthorizationUrl: `${otherServer.origin}/device`, ...endpoints },
  }
  const { origin } = await startProtectedAgent(identityProvider, {
    securitySchemes: { login: { type: 'oauth2', flows } },
  })
  return { origin, otherServer, issuer: identityProvider.issuer }
}

test.each(['browser', 'device'])(
  '--sign-in %s sends no client secret to an origin that only the card names',
  async (flow) => {
    const { origin, otherServer, issuer } = await startAgentWithOtherEndpoints()
    const args = ['send', origin, 'Hi', '--sign-in', flow, '--client-id', 'confidential', '--secret-origin', issuer]
    expect(await runBaton(args, secretEnvironment)).toMatchObject({
      exit: 2,
      stderr: expect.stringContaining(`add --secret-origin ${otherServer.origin}.`),
    })
    expect(otherServer.requests).toEqual([])
  },
)

test.each(['--secret-origin', '--issuer'])('%s lets the client secret go to the provider', async (option) => {
  const identityProvider = await startIdentityProvider()
  const { origin } = await startProtectedAgent(identityProvider)
  const args = ['send', origin, 'Hi', '--sign-in', 'browser', option, identityProvider.issuer]
  const { url, result } = await startSignInCommand(args, { clientId: 'confidential', env: secretEnvironment })
  await submitProviderForms(url)
  expect(JSON.parse((await result).stdout).text).toContain('Hello ann')
})

test('the prompt names a token endpoint that is not at the origin of the login page', async () => {
  const { origin, otherServer } = await startAgentWithOtherEndpoints()
  const { child, result } = await startSignInCommand(['send', origin, 'Hi', '--sign-in', 'browser'])
  child.kill('SIGINT')
  expect((await result).stderr).toContain(`The sign-in also uses ${otherServer.origin},`)
})

/** Writes a flow that calls `agents` in sequence, with the node ids `a0`, `a1` and so on. */
function writeFlowFile(agents) {
  const agentNodes = agents.map((agent, index) => ({ id: `a${index}`, type: 'agent', agent }))
  const nodes = [{ id: 'in', type: 'input' }, ...agentNodes, { id: 'out', type: 'output' }]
  const edges = nodes.slice(1).map(({ id }, index) => ({ from: nodes[index].id, to: id }))
  const path = join(createTempDirectory(), 'flow.json')
  writeFileSync(path, JSON.stringify({ version: 1, name: 'Forecast', nodes, edges }))
  return path
}

test('run --sign-in signs in to the only remote agent of a flow', async () => {
  const { origin } = await startProtectedAgent(await startIdentityProvider())
  const args = ['run', writeFlowFile([origin, 'hello']), '--input', 'Hi', '--sign-in', 'browser']
  const { url, result } = await startSignInCommand(args)
  await submitProviderForms(url)
  expect(JSON.parse((await result).stdout).text).toContain('hello from a2a: Hello ann')
})

test('with several remote agents, run signs in only to the one that --auth-node selects', async () => {
  const identityProvider = await startIdentityProvider()
  const agents = [await startProtectedAgent(identityProvider), await startProtectedAgent(identityProvider)]
  const args = ['run', writeFlowFile(agents.map(({ origin }) => origin)), '--input', 'Hi', '--sign-in', 'browser']
  const usageError = { exit: 2, stderr: expect.stringMatching(/--auth-node.*one of: a0, a1/) }
  expect(await runBaton([...args, '--client-id', 'baton'])).toMatchObject(usageError)
  expect(await runBaton([...args, '--client-id', 'baton', '--auth-node', 'in'])).toMatchObject(usageError)
  const { url, result } = await startSignInCommand([...args, '--auth-node', 'a0'])
  await submitProviderForms(url)
  const { steps } = JSON.parse((await result).stdout)
  expect(steps.filter(({ agent }) => agent).map(({ state }) => state)).toEqual(['completed', 'failed'])
  expect(agents[1].requests.filter(({ headers }) => headers.authorization)).toEqual([])
})

// `script` from util-linux provides the terminal, and a fake `xdg-open` stands for the system browser.
test.skipIf(process.platform !== 'linux')(
  'in a terminal, Enter opens the URL, and the chat then reads its input',
  async () => {
    const { origin } = await startProtectedAgent(await startIdentityProvider())
    const directory = createTempDirectory()
    const urlPath = join(directory, 'url')
    writeFileSync(urlPath, '')
    writeFileSync(join(directory, 'xdg-open'), `#!/bin/sh\nprintf %s "$1" > '${urlPath}'\n`, { mode: 0o755 })
    const command = `'${process.execPath}' '${CLI_PATH}' chat ${origin} --sign-in browser --client-id baton`
    const env = { ...process.env, PATH: `${directory}:${process.env.PATH}`, BATON_DATA_DIR: createTempDirectory() }
    const terminal = spawn('script', ['--quiet', '--command', command, '/dev/null'], { env })
    onTestFinished(() => void terminal.kill('SIGKILL'))
    let output = ''
    terminal.stdout.on('data', (data) => {
      output += data
    })
    await expect.poll(() => output).toContain('Press Enter to open it')
    expect(readFileSync(urlPath, 'utf8')).toBe('')
    terminal.stdin.write('\n')
    await expect.poll(() => readFileSync(urlPath, 'utf8')).toContain('code_challenge')
    await submitProviderForms(readFileSync(urlPath, 'utf8'))
    await expect.poll(() => output).toContain('Chat with Weather')
    terminal.stdin.write('Hi\n')
    await expect.poll(() => output).toContain('Hello ann')
  },
)

test('Ctrl-C cancels a sign-in', async () => {
  const { origin } = await startProtectedAgent(await startIdentityProvider())
  const { child, result } = await startSignInCommand(['card', origin, '--sign-in', 'browser'])
  child.kill('SIGINT')
  expect(await result).toMatchObject({ exit: 1, stdout: expect.stringContaining('The sign-in was canceled.') })
})

test.each([
  [['--sign-in', 'browser'], '--sign-in needs --client-id'],
  [['--client-id', 'baton'], 'need --sign-in'],
  [['--cert-key', 'key.pem'], '--cert-key needs --cert'],
  [['--sign-in', 'device', '--client-id', 'baton'], 'The card has no security scheme for the device flow'],
])('%j is a usage error that names the fix', async (args, message) => {
  expect(await runBaton(['send', 'hello', 'Hi', ...args])).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining(message),
  })
})

test('--cert presents a PEM or PKCS#12 certificate, and a wrong passphrase is named', async () => {
  const files = createClientCertificateFiles()
  const agent = await startMutualTlsPeer(files.certificate, (_, response) =>
    response.end(JSON.stringify(createCard(agent.origin))),
  )
  const readCard = (args, passphrase = '') =>
    runBaton(['card', agent.origin, ...args], { NODE_EXTRA_CA_CERTS: agent.caFile, BATON_CERT_PASSPHRASE: passphrase })
  const success = { exit: 0, stdout: expect.stringContaining('Weather') }
  expect(await readCard(['--cert', files.certificate, '--cert-key', files.key])).toMatchObject(success)
  expect(await readCard(['--cert', files.pkcs12], CERTIFICATE_PASSPHRASE)).toMatchObject(success)
  expect(await readCard(['--cert', files.pkcs12], 'wrong')).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining('Check the passphrase'),
  })
})
