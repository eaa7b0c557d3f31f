import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { generateAgentCardSignature, AgentCard } from '@a2a-js/sdk'
import { exportJWK, generateKeyPair } from 'jose'
import { describe, expect, test } from 'vitest'
import { rules } from '../../src/core/protocol/rules/registry'
import { runBaton, createTempDirectory } from '../support/cli'
import {
  CARD_PATH,
  createCard,
  createV1CardFields,
  getClosedOrigin,
  startStubAgent,
  createRpcHandler,
  wireEvents,
  startStubServer,
} from '../support/stub-agent'

function writeTempFile(name, content) {
  const path = join(createTempDirectory(), name)
  writeFileSync(path, content)
  return path
}

describe('baton send', () => {
  test('prints a hosted agent’s answer and nothing else on stdout', async () => {
    expect(await runBaton(['send', 'hello', '你好'])).toMatchObject({ exit: 0, stdout: 'hello from a2a: 你好\n' })
  })

  test('exits with 3 on a question, and sends the answer with a file and data', async () => {
    const { origin, requests } = await startStubAgent({
      'message/stream': (reply, { params }) =>
        reply.events(
          params.message.taskId
            ? wireEvents.whole('Sunny')
            : [wireEvents.task('working'), wireEvents.status('input-required', 'Which day?')],
        ),
    })
    const questionResult = await runBaton(['send', origin, 'Oslo?', '--json'])
    expect(questionResult).toMatchObject({ exit: 3, json: { state: 'input-required', text: 'Which day?' } })
    const idOptions = ['--task', questionResult.json.taskId, '--context', questionResult.json.contextId]
    const answerResult = await runBaton([
      'send',
      origin,
      'Monday',
      ...idOptions,
      '--data',
      '{"day":1}',
      '--file',
      writeTempFile('Map.PNG', 'png'),
      '--json',
    ])
    expect(answerResult).toMatchObject({
      exit: 0,
      json: { text: 'Sunny', artifacts: [{ artifactId: 'out' }], findings: [] },
    })
    expect(requests.at(-1).params.message).toMatchObject({
      taskId: 'job',
      contextId: 'talk',
      parts: [
        { text: 'Monday' },
        { data: { day: 1 } },
        { file: { name: 'Map.PNG', mimeType: 'image/png', bytes: 'cG5n' } },
      ],
    })
  })

  test('sets the media type of a file from its extension, and never sends source code as video', async () => {
    const { origin, requests } = await startStubAgent({
      'message/stream': (reply) => reply.events(wireEvents.whole('Sunny')),
    })
    const mediaTypeByName = {
      'notes.md': 'text/markdown',
      'song.wav': 'audio/wav',
      'archive.zip': 'application/zip',
      'index.ts': 'application/octet-stream',
      png: 'application/octet-stream',
    }
    const fileOptions = Object.keys(mediaTypeByName).flatMap((name) => ['--file', writeTempFile(name, 'content')])
    await runBaton(['send', origin, ...fileOptions])
    expect(requests.at(-1).params.message.parts.map(({ file }) => [file.name, file.mimeType])).toEqual(
      Object.entries(mediaTypeByName),
    )
  })

  test('neither sends a header to another origin nor writes it to the trace', async () => {
    const redirectTarget = await startStubServer(() => ({
      '/a2a': createRpcHandler({ 'message/stream': (reply) => reply.events(wireEvents.whole('Sunny')) }),
    }))
    const agentServer = await startStubServer((origin) => ({
      [CARD_PATH]: createCard(`${origin}/a2a`),
      '/a2a': (reply) => reply.redirect(307, `${redirectTarget.origin}/a2a`),
    }))
    const trace = writeTempFile('trace.jsonl', '')
    const { json } = await runBaton([
      'send',
      agentServer.origin,
      'Oslo?',
      '--header',
      'X-Key: very-secret-key',
      '--trace',
      trace,
      '--json',
    ])
    expect(json).toMatchObject({ text: 'Sunny', findings: [{ rule: 'redirect' }, { rule: 'credential-withheld' }] })
    expect([...agentServer.requests, ...redirectTarget.requests].map(({ headers }) => headers['x-key'])).toEqual([
      'very-secret-key',
      'very-secret-key',
      undefined,
    ])
    expect(readFileSync(trace, 'utf8')).toContain('Sunny')
    expect(readFileSync(trace, 'utf8')).not.toContain('very-secret-key')
  })

  test('with --push, the push notifications are in the trace and the text is not duplicated', async () => {
    const trace = writeTempFile('trace.jsonl', '')
    const { json } = await runBaton(['send', 'hello', 'hi', '--push', '--no-stream', '--trace', trace, '--json'])
    expect(json.text).toBe('hello from a2a: hi')
    expect(json.findings.filter(({ severity }) => severity !== 'info')).toEqual([])
    expect(readFileSync(trace, 'utf8')).toContain('"from":"hello"')
    expect(readFileSync(trace, 'utf8')).not.toContain('"failure"')
  })

  test('an unreachable agent gives a failed result that suggests a fix', async () => {
    expect(await runBaton(['send', await getClosedOrigin(), 'Oslo?', '--json'])).toMatchObject({
      exit: 1,
      json: { state: 'failed', error: { message: expect.stringContaining('Check that the server is running') } },
    })
  })

  test.each([
    [[' '], 'empty'],
    [['hi', '--data', '{day}'], '--data is not JSON'],
    [['hi', '--file', 'absent.txt'], 'no such file'],
    [['hi', '--header', 'X-Key: a\r\nHost: b'], 'on one line'],
    [['hi', '--header', 'X-Key: 密钥'], 'in ASCII'],
  ])('%j is a usage error', async (args, expectedText) => {
    expect(await runBaton(['send', 'hello', ...args, '--json'])).toMatchObject({
      exit: 2,
      json: { error: { message: expect.stringContaining(expectedText) } },
    })
  })
})

describe('baton card', () => {
  test('lints a file with a BOM and CRLF, makes no request, and fails only with --strict', async () => {
    const { origin, requests } = await startStubServer(() => ({}))
    const file = writeTempFile(
      'card.json',
      `\uFEFF${JSON.stringify(createCard(origin, { version: undefined }), null, 2).replaceAll('\n', '\r\n')}`,
    )
    expect(await runBaton(['card', file, '--json'])).toMatchObject({
      exit: 0,
      json: {
        name: 'Weather',
        endpoint: origin,
        protocolVersion: '0.3',
        findings: [{ severity: 'warning', path: 'version' }],
      },
    })
    expect([(await runBaton(['card', file, '--strict'])).exit, requests]).toEqual([1, []])
  })

  test.each([
    ['{"name": ', 'is not JSON'],
    ['[]', 'is not an Agent Card'],
    [' '.repeat(3_000_000), 'limit of 2 MB'],
  ])('rejects a file that is not a card (%#)', async (content, expectedText) => {
    expect(await runBaton(['card', writeTempFile('card.json', content)])).toMatchObject({
      exit: 2,
      stderr: expect.stringContaining(expectedText),
    })
  })

  test('lints a card that offers only gRPC', async () => {
    const { origin } = await startStubAgent({}, () =>
      createV1CardFields('localhost:50051', { protocolBinding: 'GRPC' }),
    )
    expect((await runBaton(['card', origin, '--json'])).json).toMatchObject({
      binding: 'GRPC',
      findings: [],
    })
  })

  test('fetches a signature’s key only with --verify', async () => {
    const { privateKey, publicKey } = await generateKeyPair('ES256')
    const key = { ...(await exportJWK(publicKey)), kid: 'one' }
    const keyServer = await startStubServer(() => ({ '/keys': { keys: [key] } }))
    const sign = generateAgentCardSignature(privateKey, {
      alg: 'ES256',
      typ: 'JOSE',
      kid: 'one',
      jku: `${keyServer.origin}/keys`,
    })
    const card = AgentCard.toJSON(await sign(AgentCard.fromJSON(createCard('', createV1CardFields(keyServer.origin)))))
    const { origin } = await startStubServer(() => ({ [CARD_PATH]: card }))
    const countKeyFetches = () => keyServer.requests.filter(({ url }) => url === '/keys').length
    expect([(await runBaton(['card', origin, '--json'])).json.verified, countKeyFetches()]).toEqual([undefined, 0])
    expect([(await runBaton(['card', origin, '--verify', '--json'])).json.verified, countKeyFetches()]).toEqual([
      true,
      1,
    ])
    const tamperedCardPath = writeTempFile('card.json', JSON.stringify({ ...card, name: 'Other' }))
    expect(
      await runBaton(['card', tamperedCardPath, '--key', writeTempFile('key.json', JSON.stringify(key)), '--json']),
    ).toMatchObject({
      exit: 1,
      json: { verified: false },
    })
  })
})

describe('baton check', () => {
  const getFailedCheckIds = ({ json }) => json.checks.filter(({ result }) => result === 'fail').map(({ id }) => id)

  test.each(['hello', 'researcher', 'writer', 'after-sales', 'customer-service'])('passes %s', async (agent) => {
    const report = await runBaton(['check', agent, '--json'])
    expect([getFailedCheckIds(report), report.exit]).toEqual([[], 0])
  })

  test('fails each claim that is not true', async () => {
    const task = wireEvents.task('completed', 'Sunny')
    const { origin } = await startStubAgent(
      {
        'message/send': (reply) => reply.result(task),
        'tasks/get': (reply, { params }) => (params.id === task.id ? reply.result(task) : reply.error(-32001)),
        'tasks/cancel': (reply) => reply.error(-32002),
      },
      () => ({
        capabilities: { streaming: true, pushNotifications: true },
        defaultOutputModes: ['image/png'],
        supportsAuthenticatedExtendedCard: true,
        securitySchemes: { jwt: { type: 'http', scheme: 'bearer' } },
        security: [{ jwt: [] }],
      }),
    )
    const report = await runBaton(['check', origin, '--json'])
    expect([getFailedCheckIds(report), report.exit]).toEqual([
      ['output-modes', 'streaming', 'push', 'extended-card', 'security', 'traffic'],
      1,
    ])
  })

  test('omits the credential to verify that the agent requires it', async () => {
    const { origin } = await startStubServer((origin) => ({
      [CARD_PATH]: createCard(`${origin}/a2a`, {
        securitySchemes: { jwt: { type: 'http', scheme: 'bearer' } },
        security: [{ jwt: [] }],
      }),
      '/a2a': (reply, { headers }) =>
        headers.authorization ? reply.result(wireEvents.message('Sunny')) : reply.json({}, 401),
    }))
    const { json } = await runBaton(['check', origin, '--header', 'Authorization: Bearer very-secret-key', '--json'])
    expect(json.checks.filter(({ id }) => id === 'send' || id === 'security')).toMatchObject([
      { result: 'pass' },
      { result: 'pass' },
    ])
  })
})

test('docs/findings.md lists every rule with its severity', () => {
  const documentedRules = [
    ...readFileSync('docs/findings.md', 'utf8').matchAll(/^\| `([\w-]+)` \| (error|warning|info) /gm),
  ]
  expect(documentedRules.map(([, name, severity]) => [name, severity])).toEqual(
    [...rules].map(([name, { severity }]) => [name, severity]),
  )
})
