import { once } from 'node:events'
import { createServer } from 'node:net'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createMask } from '../../../core/trace/masking/mask'
import { connectToServer } from '../forwarding/tunnel'
import { createProgramEnvironment, createUpstreamSelector } from './program-environment'

function stubProxyEnvironment(variables) {
  onTestFinished(() => void vi.unstubAllEnvs())
  for (const name of Object.keys(process.env)) if (/_proxy$|java.*options/i.test(name)) vi.stubEnv(name, undefined)
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value)
}

const JAVA_OPTIONS = '-Xmx1g -Dhttp.proxyHost=127.0.0.1 -Dhttp.proxyPort=3129 -Dhttp.nonProxyHosts="*.corp.test|10.*"'

test.each([
  [{}, 'http://agent.test', 'direct'],
  [{ HTTP_PROXY: '127.0.0.1:3128' }, 'http://agent.test', 'http://127.0.0.1:3128/'],
  [{ HTTP_PROXY: '127.0.0.1:3128', NO_PROXY: 'agent.test' }, 'http://agent.test', 'direct'],
  [{ HTTPS_PROXY: '127.0.0.1:3128', no_proxy: '10.0.0.0/8' }, 'https://10.1.1.1', 'direct'],
  [{ JAVA_TOOL_OPTIONS: JAVA_OPTIONS }, 'http://agent.test', 'http://127.0.0.1:3129/'],
  [{ JAVA_TOOL_OPTIONS: JAVA_OPTIONS }, 'http://a.corp.test', 'direct'],
])('with the environment %j, the route to %s is %s', async (variables, url, expected) => {
  stubProxyEnvironment(variables)
  expect(String(await createUpstreamSelector(createMask())(new URL(url)))).toBe(expected)
})

test('a program keeps its Java options, and the watch proxy’s come last in each variable that names a proxy', () => {
  const variables = { JAVA_TOOL_OPTIONS: '-Xmx1g', JDK_JAVA_OPTIONS: JAVA_OPTIONS, _JAVA_OPTIONS: '-ea' }
  expect(createProgramEnvironment(variables, new URL('http://127.0.0.1:4000'))).toMatchObject({
    JAVA_TOOL_OPTIONS: expect.stringMatching(/^-Xmx1g .*proxyPort=4000/),
    JDK_JAVA_OPTIONS: expect.stringMatching(/proxyPort=3129.*proxyPort=4000/),
    _JAVA_OPTIONS: '-ea',
  })
})

test('a tunnel goes through the user’s SOCKS proxy, which resolves the name', async () => {
  const proxy = createServer(async (socket) => {
    await once(socket, 'data')
    socket.write(Buffer.from([5, 0]))
    const [connectRequest] = await once(socket, 'data')
    socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]))
    const [data] = await once(socket, 'data')
    socket.end(`${data} ${connectRequest.subarray(5, -2)}`)
  })
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void proxy.close())
  stubProxyEnvironment({ ALL_PROXY: `socks5h://127.0.0.1:${proxy.address().port}` })
  const { signal } = new AbortController()
  const socket = await connectToServer(new URL('https://agent.test'), createUpstreamSelector(createMask()), signal)
  socket.write('hello')
  expect(await text(socket)).toBe('hello agent.test')
})
