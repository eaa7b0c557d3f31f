import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createFlow } from '../integration/flow/helpers'
import { createTempDirectory, runBaton } from '../support/cli'
import { startPeer } from '../support/host'
import {
  CARD_PATH,
  createCard,
  createNonStreamingFields,
  createRpcHandler,
  startStubAgent,
  startStubServer,
  wireEvents,
} from '../support/stub-agent'

const LONG_NUMBER = '12345678901234567890'

const createFilePart = (name, content) => ({
  kind: 'file',
  file: { name, bytes: Buffer.from(content).toString('base64') },
})
const createUrlPart = (uri) => ({ kind: 'file', file: { uri } })
const createTaskWithParts = (parts) =>
  wireEvents.task('completed', undefined, { artifacts: [{ artifactId: 'out', parts }] })

function startEchoAgent() {
  const echoMessage = (reply, { params }) => reply.result({ ...params.message, role: 'agent' })
  return startStubAgent({ 'message/send': echoMessage }, createNonStreamingFields)
}

test('send gives the agent exact request, message and part metadata, and prints statusMessage', async () => {
  const { origin, requests } = await startEchoAgent()
  const metadata = `{"订单":${LONG_NUMBER}}`
  const part = `{"data":{"confirmed":true},"metadata":${metadata}}`
  const { exit, stdout } = await runBaton([
    'send',
    origin,
    '--part',
    part,
    '--metadata',
    metadata,
    '--request-metadata',
    '{"a":1}',
    '--json',
  ])
  const { params } = requests.at(-1)
  expect([exit, params.metadata, JSON.stringify(params.message.metadata)]).toEqual([0, { a: 1 }, metadata])
  expect(JSON.stringify(params.message.parts)).toBe(`[{"kind":"data",${part.slice(1)}]`)
  expect(stdout.split('"statusMessage":')[1].split(metadata)).toHaveLength(3)
})

test.each([
  [['--metadata', '[]'], '--metadata must be a JSON object'],
  [['--part', '{"text":"a","metdata":{}}'], '--part is invalid: The value has unknown fields: metdata'],
  [['--no-wait', '--save', 'out'], 'cannot be used with'],
  [['--save', join(import.meta.filename, 'out')], 'not a directory'],
])('send %j exits with status 2 and sends nothing', async (options, expectedError) => {
  const { origin, requests } = await startEchoAgent()
  expect(await runBaton(['send', origin, 'hi', ...options])).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining(expectedError),
  })
  expect(requests).toEqual([])
})

test('run sends --data and --file to the first agent, with no --input', async () => {
  const { origin, requests } = await startEchoAgent()
  const directory = createTempDirectory()
  const [flowPath, filePath] = [join(directory, 'flow.json'), join(directory, '笔记.txt')]
  writeFileSync(flowPath, JSON.stringify(createFlow('in>a a>out', { nodes: { a: { type: 'agent', agent: origin } } })))
  writeFileSync(filePath, '晴')
  const { exit, stdout } = await runBaton(['run', flowPath, '--data', `{"id":${LONG_NUMBER}}`, '--file', filePath])
  expect([exit, stdout]).toEqual([0, `{\n  "id": ${LONG_NUMBER}\n}\n`])
  expect(requests.at(-1).params.message.parts).toMatchObject([{ kind: 'data' }, createFilePart('笔记.txt', '晴')])
})

test('send --save writes only new files inside the directory', async () => {
  const [directory, outsideDirectory] = [createTempDirectory(), createTempDirectory()]
  writeFileSync(join(directory, 'a.txt'), 'mine')
  symlinkSync(join(outsideDirectory, 'missing'), join(directory, 'link.txt'))
  const binary = Buffer.from([0, 255, 10, 13])
  const parts = [
    createFilePart('a.txt', 'first'),
    createFilePart('a.txt', binary),
    createFilePart('link.txt', 'linked'),
    createFilePart(join(outsideDirectory, 'absolute.txt'), ''),
  ]
  const { origin } = await startStubAgent({ 'message/stream': (reply) => reply.events([createTaskWithParts(parts)]) })
  const { exit, json } = await runBaton(['send', origin, 'hi', '--save', directory, '--json'])
  const paths = ['a-2.txt', 'a-3.txt', 'link-2.txt', 'absolute.txt'].map((name) => join(directory, name))
  expect([exit, json.files.map(({ path }) => path)]).toEqual([0, paths])
  expect(paths.map((path) => readFileSync(path))).toEqual(
    ['first', binary, 'linked', ''].map((content) => Buffer.from(content)),
  )
  expect([readFileSync(join(directory, 'a.txt'), 'utf8'), readdirSync(outsideDirectory)]).toEqual(['mine', []])
})

test('send --save downloads URL parts exactly, sends the header to the agent’s origin only, and reports each failure', async () => {
  const binary = Buffer.from(Array.from({ length: 70_000 }, (_, index) => index % 256))
  const document = '\uFEFF{"access_token": "abcdef1234567890",\r\n "id": 1.0}\n\n'
  const storage = await startPeer((_request, response) => response.end(binary))
  const { origin, requests } = await startStubServer((agentOrigin) => {
    const urls = [
      `${agentOrigin}/%E6%8A%A5%E5%91%8A.json`,
      `${agentOrigin}/moved.bin`,
      `${agentOrigin}/missing`,
      'urn:example:a',
      'data:,hi',
    ]
    const task = createTaskWithParts([{ kind: 'text', text: 'Done.' }, ...urls.map(createUrlPart)])
    return {
      [CARD_PATH]: createCard(`${agentOrigin}/a2a`),
      '/a2a': createRpcHandler({ 'message/stream': (reply) => reply.events([task]) }),
      '/%E6%8A%A5%E5%91%8A.json': (reply) => reply.body(200, 'application/json', document),
      '/moved.bin': (reply) => reply.redirect(302, `${storage.origin}/object?X-Amz-Signature=0123456789abcdef`),
    }
  })
  const directory = join(createTempDirectory(), 'new', 'out')
  const { exit, stdout, stderr } = await runBaton([
    'send',
    origin,
    'hi',
    '--save',
    directory,
    '-H',
    'X-Key: agent-key-1234',
  ])
  expect([exit, stdout, readdirSync(directory).toSorted()]).toEqual([1, 'Done.\n', ['file', 'moved.bin', '报告.json']])
  expect(readFileSync(join(directory, '报告.json'), 'utf8')).toBe(document)
  expect(readFileSync(join(directory, 'moved.bin')).equals(binary)).toBe(true)
  expect(stderr).toMatch(/missing: Its URL returned HTTP 404.\n.*urn:example:a: Its URL is not an HTTP/)
  expect(requests.map(({ headers }) => headers['x-key'])).toEqual(requests.map(() => 'agent-key-1234'))
  expect(storage.requests.map(({ url, headers }) => [url, headers['x-key']])).toEqual([
    ['/object?X-Amz-Signature=0123456789abcdef', undefined],
  ])
})
