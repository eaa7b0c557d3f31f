import { describe, expect, test } from 'vitest'
import {
  sendTestMessage,
  CARD_PATH,
  createCard,
  connectToAgent,
  createV1CardFields,
  getClosedOrigin,
  getViolatedRules,
  createRpcHandler,
  wireEvents,
  startStubServer,
} from '../../../../tests/support/stub-agent'
import { parseAgentUrl } from '../../protocol/url'
import { createRemoteAgent } from '../connection/remote-agent'

const streamingHandler = createRpcHandler({ 'message/stream': (reply) => reply.events(wireEvents.whole('Sunny')) })

test.each([
  ['localhost:9999', 'http://localhost:9999/'],
  [' "LOCALHOST：9999/a2a" ', 'http://localhost:9999/a2a'],
  ['“http：／／ｌｏｃａｌｈｏｓｔ：９９９９”。', 'http://localhost:9999/'],
  ['`localhost:9999/a2a`,', 'http://localhost:9999/a2a'],
  [':8080', 'http://localhost:8080/'],
  ['http://0.0.0.0:80/x#top', 'http://localhost/x'],
  ['agent.example/team', 'https://agent.example/team'],
  ['agent.example:8000', 'http://agent.example:8000/'],
  ['10.0.0.5', 'http://10.0.0.5/'],
])('%s is read as %s', (input, url) => expect(parseAgentUrl(input).href).toBe(url))

test.each(['', 'ftp://agent.example', 'two words'])('“%s” is rejected as a URL', (input) =>
  expect(() => parseAgentUrl(input)).toThrow('is not an HTTP address'),
)

test.each([
  ['', CARD_PATH],
  ['/', '/.well-known/agent.json'],
  ['/team', `/team${CARD_PATH}`],
  ['/team/', '/team/.well-known/agent.json'],
  ['/team/a2a/rpc', `/team${CARD_PATH}`],
  ['/a2a', CARD_PATH],
  ['/.well-known/agent.json', CARD_PATH],
  [`${CARD_PATH}?who=7`, `${CARD_PATH}?who=7`],
  ['/team?who=7', `/team${CARD_PATH}?who=7`],
  ['/cards/weather.json', '/cards/weather.json'],
  ['/registry/weather', '/registry/weather'],
])('pasting “%s” finds the card at %s', async (input, cardPath) => {
  const { origin } = await startStubServer((origin) => ({ [cardPath]: createCard(`${origin}/a2a`) }))
  const { agent, transport } = await connectToAgent(origin + input)
  expect(agent).toMatchObject({ cardUrl: origin + cardPath, endpoint: `${origin}/a2a` })
  expect(agent.attempts.at(-1).outcome).toBe('found')
  expect(getViolatedRules(transport.trace.findings)).toEqual([])
})

describe('a failure names its cause and a fix', () => {
  test.each([
    ['not-found', undefined, 'path prefix'],
    ['denied', (reply) => reply.json({}, 401), 'credential'],
    ['html', (reply) => reply.body(200, 'text/html', '<!doctype html><title>Sign in</title>'), 'login page'],
    ['not-json', (reply) => reply.body(200, 'application/json', "{'name': 1}"), 'not JSON'],
    ['not-a-card', { status: 'ok' }, 'not an Agent Card'],
    ['server-error', (reply) => reply.body(502, 'text/html', '<h1>Bad gateway</h1>'), '502'],
    ['redirect', (reply) => reply.redirect(302, CARD_PATH), 'final address'],
  ])('%s', async (outcome, page, expectedText) => {
    const { origin } = await startStubServer(() => ({ [CARD_PATH]: page }))
    await expect(connectToAgent(origin)).rejects.toMatchObject({
      primaryAttempt: { outcome },
      message: expect.stringContaining(expectedText),
    })
  })

  test('refused, after one attempt', async () => {
    await expect(connectToAgent(await getClosedOrigin())).rejects.toMatchObject({ attempts: [{ outcome: 'refused' }] })
  })

  test('a card that requires a credential is not replaced by another agent’s at the root', async () => {
    const { origin } = await startStubServer((origin) => ({
      [`/team${CARD_PATH}`]: (reply) => reply.json({}, 403),
      [CARD_PATH]: createCard(origin),
    }))
    await expect(connectToAgent(`${origin}/team`)).rejects.toMatchObject({ primaryAttempt: { outcome: 'denied' } })
  })

  test('a card with only an unsupported binding is rejected with its binding’s name', async () => {
    const { origin } = await startStubServer(() => ({
      [CARD_PATH]: createCard('', createV1CardFields('ws://localhost', { protocolBinding: 'WEBSOCKET' })),
    }))
    await expect(connectToAgent(origin)).rejects.toThrow('offers only WEBSOCKET')
  })
})

describe('a card that declares the wrong endpoint', () => {
  test.each([
    ['a wildcard', 'endpoint-local', (origin) => `${origin.replace('127.0.0.1', '0.0.0.0')}/team/a2a`],
    [
      'an IPv6 wildcard and an internal port',
      'endpoint-local',
      (_, closedOrigin) => `${closedOrigin.replace('127.0.0.1', '[::]')}/a2a`,
    ],
    ['a path', 'endpoint-relative', () => '/team/a2a'],
    ['a path without the prefix', 'endpoint-relative', () => '/a2a'],
    ['a relative path', 'endpoint-relative', () => 'a2a'],
    ['no scheme', 'endpoint-relative', (origin) => `${origin.slice(7)}/team/a2a`],
    ['nothing', 'endpoint-missing', () => ''],
    ['a container’s port', 'endpoint-wrong', (_, closedOrigin) => `${closedOrigin}/team/a2a`],
    ['a container’s port and no prefix', 'endpoint-wrong', (_, closedOrigin) => `${closedOrigin}/a2a`],
    ['the right host and no prefix', 'endpoint-wrong', (origin) => `${origin}/a2a`],
  ])('with %s is corrected to the working endpoint', async (_, rule, declared) => {
    const closedOrigin = await getClosedOrigin()
    const { origin } = await startStubServer((origin) => ({
      [`/team${CARD_PATH}`]: createCard(declared(origin, closedOrigin)),
      '/team/a2a': streamingHandler,
    }))
    const task = await sendTestMessage(`${origin}/team`)
    expect(task).toMatchObject({ text: 'Sunny', agent: { endpoint: `${origin}/team/a2a` } })
    expect(task.violatedRules).toContain(rule)
  })

  test('does not lead to another agent that has the container’s port', async () => {
    const other = await startStubServer(() => ({ '/a2a': streamingHandler }))
    const { origin } = await startStubServer(() => ({
      [CARD_PATH]: createCard(`${other.origin}/a2a`),
      '/a2a': streamingHandler,
    }))
    expect((await sendTestMessage(origin)).text).toBe('Sunny')
    expect(other.requests).toEqual([])
  })

  const resolveAgent = (declared, baseUrl) =>
    createRemoteAgent({ id: 'agent', url: baseUrl }, createCard(declared), baseUrl + CARD_PATH)

  test('from another machine never leads to the user’s own loopback', () => {
    const { endpoint, endpoints } = resolveAgent('http://localhost:8080/a2a', 'https://agent.example')
    expect(endpoint).toBe('https://agent.example/a2a')
    expect(JSON.stringify(endpoints)).not.toContain('localhost')
  })

  test('is tried on https when it says http behind https, and never downgraded to http', () => {
    expect(resolveAgent('http://agent.example/a2a', 'https://agent.example').endpoints.tryFirst).toEqual([
      'https://agent.example/a2a',
    ])
    expect(resolveAgent('https://agent.example/a2a', 'http://agent.example').endpoints.tryFirst).toEqual([])
  })
})

test('a card may name another server', async () => {
  const agent = await startStubServer(() => ({ '/a2a': streamingHandler }))
  const { origin } = await startStubServer(() => ({ [CARD_PATH]: createCard(`${agent.origin}/a2a`) }))
  expect(await sendTestMessage(origin)).toMatchObject({ text: 'Sunny', violatedRules: [] })
})

test('an endpoint override needs no card', async () => {
  const { origin } = await startStubServer(() => ({ '/a2a': streamingHandler }))
  const task = await sendTestMessage(origin, { overrides: { endpoint: `${origin}/a2a` }, mode: 'stream' })
  expect(task).toMatchObject({ text: 'Sunny', violatedRules: ['no-card'] })
})

describe('the tutorial dialect', () => {
  const createTutorialCard = (origin, streaming) => ({
    name: 'Writer',
    url: origin,
    capabilities: { streaming },
    skills: [],
  })

  test('is found by agent/getCard, is sent a topic, and keeps its sources', async () => {
    const sources = [{ url: 'https://weather.example' }]
    const { origin } = await startStubServer((origin) => ({
      '/jsonrpc': createRpcHandler({
        'agent/getCard': (reply) => reply.result(createTutorialCard(origin, false)),
        'message/send': (reply, { params }) =>
          reply.result({
            taskId: '1',
            status: { state: 'completed' },
            message: { parts: [{ text: params.topic }] },
            sources,
          }),
      }),
    }))
    const task = await sendTestMessage(origin)
    expect(task).toMatchObject({ state: 'completed', text: 'Oslo?', parts: [{}, { data: { sources } }] })
    expect(task.violatedRules).toEqual(expect.arrayContaining(['card-by-rpc', 'tutorial-dialect']))
  })

  test.each([
    (name, body) => `event: ${name}\ndata: ${JSON.stringify(body)}\n\n`,
    (name, body) => `event: ${name}\ndata: ${JSON.stringify({ jsonrpc: '2.0', result: body })}\n\n`,
    (method, params) => `data: ${JSON.stringify({ jsonrpc: '2.0', method, params })}\n\n`,
  ])('has its streamed parts joined (framing %#)', async (frame) => {
    const chunks = [
      { part: { kind: 'text', text: 'Su' } },
      { kind: 'text', text: 'n' },
      { message: { parts: [{ text: 'ny' }] } },
    ]
    const stream =
      chunks.map((chunk) => frame('message/part', chunk)).join('') + frame('message/complete', { taskId: '1' })
    const { origin } = await startStubServer((origin) => ({
      '/.well-known/agent.json': createTutorialCard(origin, true),
      '/jsonrpc': createRpcHandler({
        'agent/getCard': (reply) => reply.result(createTutorialCard(origin, true)),
        'message/stream': (reply) => reply.body(200, 'text/event-stream', stream),
      }),
    }))
    expect(await sendTestMessage(origin)).toMatchObject({ state: 'completed', text: 'Sunny' })
  })
})
