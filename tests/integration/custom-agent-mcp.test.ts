import { once } from 'node:events'
import { globSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { NodeStreamableHTTPServerTransport, toNodeHandler } from '@modelcontextprotocol/node'
import { createMcpHandler } from '@modelcontextprotocol/server'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { A2AClient } from '../../src/core/client/a2a-client'
import { getSecretScope } from '../../src/core/host-api/custom-agent'
import { textPart } from '../../src/core/protocol/model'
import { getTaskSnapshot } from '../../src/core/trace/task-snapshot'
import { baseCustomAgent, sendToAgent, TOOL_SERVER_COMMAND, writeTempFiles } from '../support/custom-agent'
import { startFakeModel } from '../support/fake-model'
import { startHost } from '../support/host'
import { createToolServer } from '../support/mcp-tool-server.mjs'
import { isProcessRunning } from '../support/processes'

const SECRET = 'shop-9fK2xQ7mZp41'
const stdioServer = { transport: 'stdio', target: TOOL_SERVER_COMMAND, secretNames: ['SHOP_KEY'] }

async function startShop(server, value = SECRET) {
  const host = await startHost()
  const custom = { ...baseCustomAgent, servers: [server] }
  const secrets = { [getSecretScope(server)]: (server.secretNames ?? []).map((name) => [name, value]) }
  await host.call('agents.saveCustom', { custom, secrets })
  return { host, custom, send: (text) => sendToAgent(host, 'shop', text) }
}

async function startHttpServer(handleRequest) {
  const server = createServer(handleRequest)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}/mcp`
}

async function expectNoStoredSecret(host) {
  expect(JSON.stringify(host.state.current)).not.toContain(SECRET)
  await host.close()
  const files = globSync('**/*', { cwd: host.dataDir, withFileTypes: true }).filter((entry) => entry.isFile())
  expect(files.filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes(SECRET))).toEqual([])
}

describe('a server over stdio', () => {
  test('one process serves concurrent tasks, and each call is in the trace of its own message', async () => {
    const { send } = await startShop(stdioServer)
    const tasks = await Promise.all(['pid', 'pid', 'weather 北京', 'add {"a": 1, "b": 2}'].map(send))
    expect(tasks.map(({ text }) => text)).toEqual([expect.stringMatching(/^\d+$/), tasks[0].text, 'Sunny in 北京', '3'])
    const calls = tasks[2].toolExchanges.filter(({ label }) => label.startsWith('tools/call'))
    expect(calls).toMatchObject([{ label: 'tools/call weather', callee: 'mcp-tool-server.mjs' }])
    expect(tasks[2].trace.records[calls[0].chunks[0]].text).toContain('Sunny in 北京')
    for (const text of ['weather北京', 'weather：北京']) expect((await send(text)).text).toBe('Sunny in 北京')
    expect(await send('add 1')).toMatchObject({ state: 'failed', text: expect.stringContaining('{"a": …, "b": …}') })
    expect(await send('Hello')).toMatchObject({ state: 'rejected', text: expect.stringContaining('weather, add') })
  })

  test('the process ends when the agent stops, when the server is removed, and when the host closes', async () => {
    const { host, custom, send } = await startShop({ ...stdioServer, secretNames: [] })
    const endings = [
      () => host.call('agents.restart', { id: 'shop' }),
      () => host.call('agents.saveCustom', { id: 'shop', custom: baseCustomAgent, base: { ...custom } }),
      () => host.close(),
    ]
    for (const endProcess of endings) {
      await host.call('agents.saveCustom', { id: 'shop', custom })
      const { text: pid } = await send('pid')
      expect(isProcessRunning(pid)).toBe(true)
      await endProcess()
      expect(isProcessRunning(pid)).toBe(false)
    }
  })

  test('it gets its own variables only, whose values are masked in results and in the report of a crash', async () => {
    vi.stubEnv('OTHER_TOKEN', 'private')
    const { host, send } = await startShop(stdioServer)
    expect((await send('variables')).text).not.toContain('OTHER_TOKEN')
    expect((await send('key')).text).toBe(`[MASKED] has ${SECRET.length} characters`)
    expect(await send('crash')).toMatchObject({
      state: 'failed',
      text: expect.stringMatching(/status 3.*fatal: bad \[MASKED\]/),
    })
    expect((await send('weather Oslo')).text).toBe('Sunny in Oslo')
    await expectNoStoredSecret(host)
  })

  test('the report of a crash does not reveal the server’s directory', async () => {
    const directory = writeTempFiles({ 'broken.mjs': 'throw new Error("No database")' })
    const { send } = await startShop({ transport: 'stdio', target: `"${process.execPath}" "${directory}/broken.mjs"` })
    const { text } = await send('Hello')
    expect(text).toContain('No database at broken.mjs:1')
    expect(text).not.toContain(directory)
  })

  test('a process that does not list its tools is replaced at the next message', async () => {
    const { send } = await startShop({ transport: 'stdio', target: `${TOOL_SERVER_COMMAND} unusable` })
    const pids = [await send('pid'), await send('pid')].map(({ text }) => /Process (\d+) is unusable/.exec(text)[1])
    expect(pids[0]).not.toBe(pids[1])
    expect(pids.filter(isProcessRunning)).toEqual([])
  })

  test('canceling a task ends its call in the trace, and the process serves the next task', async () => {
    const { host, send } = await startShop(stdioServer)
    const { text: pid } = await send('pid')
    const transport = host.createTrace('conversation', 'test')
    const client = await A2AClient.discover(transport, await host.locate('shop'))
    const sending = client.sendMessage({ parts: [textPart('hang')] })
    const findCall = () => transport.trace.exchanges.find(({ label }) => label === 'tools/call hang')
    await transport.trace.waitUntil(findCall)
    // The tool call can be recorded before the client has received the task's id.
    const getTaskId = () => transport.trace.getExchange(findCall().request.parent).task?.id
    await transport.trace.waitUntil(getTaskId)
    await client.cancelTask(getTaskId())
    expect(getTaskSnapshot(await sending).state).toBe('canceled')
    await transport.trace.waitUntil(() => findCall().end)
    expect([findCall().end.failure.cause, (await send('pid')).text]).toEqual(['aborted', pid])
  })

  test('a changed command does not get the stored value', async () => {
    const { host, custom, send } = await startShop(stdioServer)
    const servers = [{ ...stdioServer, target: `${TOOL_SERVER_COMMAND} other` }]
    await host.call('agents.saveCustom', { id: 'shop', custom: { ...custom, servers } })
    expect(await send('key')).toMatchObject({ state: 'failed', text: expect.stringContaining('no value for SHOP_KEY') })
  })

  test('a preview lists the tools, names a missing program, and can be canceled', async () => {
    const host = await startHost()
    const preview = (target) =>
      host.call('customAgents.previewServer', { previewId: 'p', server: { transport: 'stdio', target }, secrets: {} })
    expect((await preview(TOOL_SERVER_COMMAND))[0]).toEqual({
      name: 'weather',
      description: 'Returns the weather in a city.',
    })
    await expect(preview('no-such-program')).rejects.toThrow('no such program')
    const pendingPreview = preview('sleep 600')
    await host.call('customAgents.cancelPreview', { previewId: 'p' })
    await expect(pendingPreview).rejects.toThrow('aborted')
  })

  test('a model calls its tools, and is told about a rejected call', async () => {
    const calls = [
      ['weather', { city: 'Oslo' }],
      ['add', { a: 'x' }],
      ['key', {}],
    ]
    const model = await startFakeModel(({ messages }) => (messages.at(-1).role === 'tool' ? 'Done.' : { calls }))
    const { host, send } = await startShop(stdioServer)
    await host.call('settings.save', {
      settings: { provider: 'custom', modelBaseUrl: model.config.baseUrl, model: 'fake' },
    })
    expect((await send('Weather?')).text).toBe('Done.')
    expect(model.requests[1].body.messages.slice(-3).map(({ content }) => content)).toEqual([
      'Sunny in Oslo',
      expect.stringMatching(/^Error: /),
      expect.stringMatching(/^\[MASKED\]/),
    ])
  })
})

describe('a server over HTTP', () => {
  test.for(['X-Shop', '?shop'])('the credential %s is sent and masked, and the session is ended', async (name) => {
    const transport = new NodeStreamableHTTPServerTransport({ sessionIdGenerator: () => 'session-1' })
    await createToolServer(() => SECRET).connect(transport)
    const methods = []
    const target = await startHttpServer((request, response) => {
      methods.push(request.method)
      const isAuthorized = request.headers['x-shop'] === SECRET || request.url.endsWith(`?shop=${SECRET}`)
      return isAuthorized ? transport.handleRequest(request, response) : response.writeHead(401).end()
    })
    const server = { transport: 'http', target, secretNames: [name] }
    const { host, send } = await startShop(server)
    const { text, toolExchanges } = await send('key')
    expect(text).toMatch(/^\[MASKED\] has/)
    expect(toolExchanges.map(({ label }) => label)).toContain('tools/call key')
    expect(methods.at(-1)).toBe('DELETE')
    await expectNoStoredSecret(host)
    expect((await (await startShop(server, 'wrong')).send('key')).text).toContain('HTTP 401')
  })

  test('a URL that contains a key is not saved', async () => {
    await expect(startShop({ transport: 'http', target: 'http://127.0.0.1:9/mcp?api_key=abc' })).rejects.toThrow(
      'contains a key',
    )
  })
})

test('a server that accepts only the newer protocol revision is used over both transports', async () => {
  const target = await startHttpServer(toNodeHandler(createMcpHandler(() => createToolServer(), { legacy: 'reject' })))
  for (const server of [
    { transport: 'http', target },
    { transport: 'stdio', target: `${TOOL_SERVER_COMMAND} modern` },
  ])
    expect((await (await startShop(server)).send('weather Oslo')).text).toBe('Sunny in Oslo')
})
