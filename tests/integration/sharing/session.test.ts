import { expect, test } from 'vitest'
import { A2AClient } from '../../../src/core/client/a2a-client'
import { writeHar } from '../../../src/core/export/har'
import { textPart } from '../../../src/core/protocol/model'
import { getTaskSnapshot } from '../../../src/core/trace/task-snapshot'
import { Trace } from '../../../src/core/trace/trace'
import { MAX_OPEN_REQUESTS } from '../../../src/host/sharing/session/agent-gateway'
import { readAllFiles, startHost } from '../../support/host'
import { createUserMessage } from '../../support/hosted-agent'
import { collectResults, readSseEvents } from '../../support/scripted-agent'
import { createCaller, requestPage, startClass } from '../../support/sharing'

async function openStream(student) {
  const events = readSseEvents(await student.call('message/stream', { message: createUserMessage('wait') }))
  return { events, taskId: (await events.next()).value.result.id }
}

function parseTrace(traceText) {
  const [header, ...records] = traceText
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  return new Trace(header, records)
}

test('a shared card has the shared address, the bearer scheme, no push notifications and no gRPC', async () => {
  const { host, origin, joinAs } = await startClass({ agentIds: ['hello'] })
  await host.call('agents.setGrpc', { id: 'hello', isEnabled: true })
  const url = `${origin}/agents/hello`
  const rpcUrl = `${url}/a2a/jsonrpc`
  const readCard = async (headers) => (await fetch(`${url}/.well-known/agent-card.json`, { headers })).json()
  const card = await readCard({ 'a2a-version': '1.0' })
  expect(card.supportedInterfaces.map((entry) => entry.url)).toEqual([rpcUrl, `${url}/a2a/rest`, rpcUrl])
  expect(Object.values(card.securitySchemes)).toMatchObject([
    { httpAuthSecurityScheme: { scheme: expect.stringMatching(/^bearer$/i) } },
  ])
  expect(card.capabilities.pushNotifications).toBeFalsy()
  expect(await readCard({})).toMatchObject({ url: rpcUrl, security: [expect.anything()] })
  expect(host.state.current.incoming).toBeUndefined()

  const studentHost = await startHost()
  const address = await studentHost.locate(url, [['Authorization', `Bearer ${(await joinAs('Ada')).token}`]])
  const client = await A2AClient.discover(studentHost.createTrace('conversation', ''), address)
  expect(getTaskSnapshot(await client.sendMessage({ parts: [textPart('world')] })).text).toContain('world')
})

test('only the chosen agents’ A2A routes are served, and only with a valid token', async () => {
  const { origin, joinAs } = await startClass({ agentIds: ['customer-service'] })
  const ada = await joinAs('Ada')
  for (const path of [
    '/agents/after-sales',
    '/agents/after-sales/.well-known/agent-card.json',
    '/agents/',
    '/agents.json',
    '/socket',
    '/',
    '/index.html',
  ])
    expect((await ada.request(path)).status, path).toBe(404)
  expect(
    (await ada.request('/agents/customer-service/chat', { method: 'POST', body: '{"message":"hi"}' })).status,
  ).toBe(404)
  const stranger = createCaller(origin, 'abcd-efgh-jkmn-pqrs')
  for (const path of ['', '/a2a/rest/message:send', '/.well-known/agent-card.json'])
    expect((await stranger.request(`/agents/customer-service${path}`, { method: 'POST', body: '{}' })).status).toBe(401)
  const cardUrl = `${origin}/agents/customer-service/.well-known/agent-card.json`
  expect((await requestPage(cardUrl, { headers: { host: 'example.com' } })).status).toBe(403)
  expect(
    (await ada.request('/agents/customer-service', { method: 'POST', body: ' '.repeat(2 ** 20 + 1) })).status,
  ).toBe(413)
})

test('revoking a student closes their stream and cancels their task, and the name starts again with no tasks', async () => {
  const { host, definition, joinAs } = await startClass()
  const [ada, bo] = [await joinAs('Ada'), await joinAs('Bo')]
  const [adaStream, boStream] = [await openStream(ada), await openStream(bo)]
  await host.call('sharing.revoke', { name: 'Ada' })
  expect(definition.aborted).toEqual([adaStream.taskId])
  await expect(collectResults(adaStream.events)).rejects.toThrow('terminated')
  expect((await ada.call('tasks/get', { id: adaStream.taskId })).status).toBe(401)
  definition.release()
  expect((await collectResults(boStream.events)).at(-1).status.state).toBe('completed')
  const secondAda = await joinAs('Ada')
  expect(await secondAda.rpc('tasks/get', { id: adaStream.taskId })).toMatchObject({ error: { code: -32001 } })
})

test('stopping closes every stream and the port, and no token or link works in the next session', async () => {
  const { host, definition, joinUrl, joinAs } = await startClass()
  const ada = await joinAs('Ada')
  const { events, taskId } = await openStream(ada)
  await host.call('sharing.stop')
  expect(host.state.current.sharing).toBeNull()
  expect(definition.aborted).toEqual([taskId])
  await expect(collectResults(events)).rejects.toThrow('terminated')
  await expect(requestPage(joinUrl)).rejects.toThrow('ECONNREFUSED')
  await host.call('sharing.start', {
    address: '127.0.0.1',
    agentIds: ['scripted'],
    names: 'Ada',
    requestsPerMinute: 60,
  })
  const { origin } = new URL(host.state.current.sharing.joinUrl)
  expect((await createCaller(origin, ada.token).call('tasks/get', { id: taskId })).status).toBe(401)
  expect((await requestPage(origin + new URL(joinUrl).pathname)).status).toBe(404)
  await host.close()
  expect((await startHost({ dataDir: host.dataDir })).state.current.sharing).toBeUndefined()
})

test('an agent that is no longer shared, or is stopped, cannot be called, and a restart keeps the tokens', async () => {
  const { host, joinAs } = await startClass()
  const ada = await joinAs('Ada')
  const { events, taskId } = await openStream(ada)
  await host.call('sharing.setAgents', { agentIds: ['hello'] })
  await expect(collectResults(events)).rejects.toThrow('terminated')
  expect((await ada.call('tasks/get', { id: taskId })).status).toBe(404)
  await host.call('sharing.setAgents', { agentIds: ['scripted'] })
  await host.call('agents.stop', { id: 'scripted' })
  expect((await ada.call('tasks/get', { id: taskId })).status).toBe(503)
  await host.call('agents.start', { id: 'scripted' })
  expect((await ada.rpc('tasks/get', { id: taskId })).result.id).toBe(taskId)
})

test('a student over the rate limit gets 429 with Retry-After, and other students are not affected', async () => {
  const { joinAs, listStudents } = await startClass({ requestsPerMinute: 1 })
  const [ada, bo] = [await joinAs('Ada'), await joinAs('Bo')]
  await ada.send('one')
  const response = await ada.call('tasks/get', { id: 'x' })
  expect(response.status).toBe(429)
  expect(Number(response.headers.get('retry-after'))).toBeGreaterThan(0)
  expect((await bo.send('one')).status.state).toBe('completed')
  expect((await listStudents()).map(({ usage }) => usage.rateLimitedCount)).toEqual([1, 0])
})

test('a student has a limited number of open requests', async () => {
  const { definition, joinAs } = await startClass()
  const ada = await joinAs('Ada')
  const streams = await Promise.all(Array.from({ length: MAX_OPEN_REQUESTS }, () => openStream(ada)))
  expect((await ada.call('tasks/get', { id: 'x' })).status).toBe(429)
  definition.release()
  await Promise.all(streams.map(({ events }) => collectResults(events)))
  await expect.poll(async () => (await ada.call('tasks/get', { id: 'x' })).status).toBe(200)
})

test('the fault switches apply to a shared agent, and demand-token keeps the student’s token', async () => {
  const { host, joinAs } = await startClass()
  const ada = await joinAs('Ada')
  await host.call('agents.setFaults', { id: 'scripted', faults: ['fail', 'demand-token', 'card-404'] })
  expect((await ada.send('echo')).status.state).toBe('failed')
  expect((await ada.request('/agents/scripted/.well-known/agent-card.json')).status).toBe(404)
  await host.call('agents.setFaults', { id: 'scripted', faults: [] })
  expect((await ada.send('echo')).status.state).toBe('completed')
})

test('the trace names each student and has the shared address, and no token is stored or sent to the window', async () => {
  const { host, origin, joinAs, readTraceText } = await startClass({ names: '李雷\nhello' })
  const students = [await joinAs('李雷'), await joinAs('hello')]
  for (const student of students) await student.send('echo')
  const response = await students[0].call('message/send', {
    message: createUserMessage(`My token is ${students[0].token}`),
  })
  expect(await response.json()).toMatchObject({
    error: { code: 400, message: expect.stringContaining('contains your token') },
  })
  const trace = parseTrace(readTraceText())
  expect(trace.exchanges.map(({ caller }) => caller)).toEqual(['student 李雷', 'student hello', 'student 李雷'])
  expect(trace.partyNames.find(({ id }) => id === 'student 李雷').name.en).toBe('李雷')
  expect(trace.exchanges[0].request.url).toBe(`${origin}/agents/scripted`)
  expect(JSON.parse(writeHar(trace).join('')).log.entries[0]._baton.studentName).toBe('李雷')
  const storedText = readAllFiles(host.dataDir) + JSON.stringify(host.state.current)
  for (const { token } of students) expect(storedText).not.toContain(token)
})

test('a token in the URL or in another header is not stored', async () => {
  const { host, origin, joinAs, readTraceText } = await startClass()
  const [ada, bo] = [await joinAs('Ada'), await joinAs('Bo')]
  const createRequests = (token) => [
    [`/agents/scripted/${token}`, {}],
    [`/agents/scripted?student=name-${token}`, {}],
    ['/agents/scripted', { bearer: token }],
    ['/agents/scripted', { authentication: `Bearer ${token}` }],
  ]
  for (const [path, headers] of createRequests(ada.token)) {
    const init = { method: 'POST', headers, body: '{}' }
    for (const response of [await fetch(origin + path, init), await bo.request(path, init)])
      expect((await response.json()).error.message, path).toContain('Send it only as Authorization')
    expect((await ada.request(path, init)).status, path).not.toBe(400)
  }
  expect(readTraceText() + readAllFiles(host.dataDir)).not.toContain(ada.token)
})

test.each([
  [{ agentIds: [] }, 'at least one agent'],
  [{ agentIds: ['missing'] }, 'is not a hosted agent'],
  [{ names: ' \n' }, 'at least one student'],
  [{ names: 'Ada\nADA' }, '“ADA” is in the list twice'],
  [{ requestsPerMinute: null }, 'whole number from 1'],
])('sharing does not start with %j', async (change, expectedMessage) => {
  const host = await startHost()
  const options = { address: '127.0.0.1', agentIds: ['hello'], names: 'Ada', requestsPerMinute: 60 }
  await expect(host.call('sharing.start', { ...options, ...change })).rejects.toThrow(expectedMessage)
  expect(host.state.current.sharing).toBeUndefined()
})
