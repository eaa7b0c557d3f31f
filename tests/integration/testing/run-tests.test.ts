import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { runTests } from '../../../src/cli/actions/run-tests'
import { formatTestReport } from '../../../src/cli/terminal/test-report'
import { A2AClient } from '../../../src/core/client/a2a-client'
import { createTempDirectory } from '../../support/cli'
import { readAllFiles, startHost } from '../../support/host'
import { createFetchTransport } from '../../support/hosted-agent'
import { sendText, serveMockOf } from '../../support/mock'
import { getClosedOrigin, startStubAgent, wireEvents } from '../../support/stub-agent'
import { formatInlineFlow, formatTestFile, runTestText, startAnsweringAgent, writeTestText } from './helpers'

const getMessages = ({ tests }) => tests.flatMap(({ failures }) => failures.map(({ message }) => message.en))

test('the tests of the starter flows pass, and each starter flow has one', async () => {
  const host = await startHost()
  const { tests } = await runTests(async () => host, { paths: ['tests/flows'] })
  expect(tests.flatMap(({ failures }) => failures)).toEqual([])
  expect(new Set(tests.map(({ agent }) => agent))).toEqual(new Set(host.flows.list().map(({ id }) => `flow ${id}`)))
}, 120_000)

test('a failure has its line, its values and a stored trace, and ends the test', async () => {
  const [host, agent] = await Promise.all([startHost(), startAnsweringAgent(() => 'Rain')])
  const text = formatTestFile(`agent: ${agent.origin}`, 'send: a', 'send: b, expect: { contains: Sun }', 'send: c')
  const { passed, tests } = await runTestText(host, text)
  expect(passed).toBe(false)
  expect(tests[0].failures).toMatchObject([{ line: 7, turn: 2, expected: 'contains "Sun"', actual: '"Rain"' }])
  expect(host.traces.listIds()).toEqual([tests[0].failures[0].traceId])
  expect(agent.requests.flatMap(({ params }) => params ?? []).map(({ message }) => message.contextId)).toEqual([
    undefined,
    'talk',
  ])
})

test('an agent that gives no answer fails even a test that expects a failure', async () => {
  const host = await startHost()
  const closedOrigin = await getClosedOrigin()
  const turn = 'send: a, expect: { state: failed }'
  for (const target of [`agent: ${closedOrigin}`, formatInlineFlow(closedOrigin)])
    expect(getMessages(await runTestText(host, formatTestFile(target, turn)))).toEqual([
      expect.stringMatching(/refused|listening/),
    ])

  const handlers = [
    (reply) => reply.cut(),
    (reply) => reply.body(502, 'text/html', 'Bad Gateway'),
    (reply) => reply.json({}, 401),
  ]
  for (const handler of handlers) {
    const agent = await startStubAgent({ 'message/stream': handler })
    for (const target of [`agent: ${agent.origin}`, formatInlineFlow(agent.origin)])
      expect((await runTestText(host, formatTestFile(target, turn))).passed).toBe(false)
  }
})

test('an agent whose registry is unreachable fails its tests, and the other agents still run', async () => {
  const [host, agent] = await Promise.all([startHost(), startAnsweringAgent(() => 'Sun')])
  const agents = [`${await getClosedOrigin()}/agents.json#agent=weather`, agent.origin]
  const text = formatTestFile('agent: hello', 'send: a, expect: { equals: Sun }')
  const { tests } = await runTestText(host, text, { agents, traceDirectory: createTempDirectory() })
  expect(tests.map(({ passed }) => passed)).toEqual([false, true])
})

test('an A2A error is an answer that a test can expect', async () => {
  const agent = await startStubAgent({ 'message/stream': (reply) => reply.error(-32602, 'Name a town.') })
  const text = formatTestFile(`agent: ${agent.origin}`, 'send: a, expect: { state: failed, contains: Name a town }')
  expect(getMessages(await runTestText(await startHost(), text))).toEqual([])
})

test('a timeout fails the test and a cancellation ends the run, and both cancel the task', async () => {
  const controller = new AbortController()
  const agent = await startStubAgent({
    async 'message/stream'(reply, { params }) {
      await reply.open([wireEvents.task('working')])
      if (params.message.parts[0].text === 'abort') controller.abort()
    },
    'tasks/cancel': (reply) => reply.result(wireEvents.task('canceled')),
  })
  const host = await startHost()
  const timeoutText = formatTestFile(
    `timeoutSeconds: 2\nagent: ${agent.origin}`,
    'send: a, expect: { state: canceled }',
  )
  expect(getMessages(await runTestText(host, timeoutText))).toEqual([expect.stringContaining('within 2 s')])
  const text = formatTestFile(formatInlineFlow(agent.origin), 'send: abort, expect: { state: canceled }')
  expect(await runTestText(host, text, { signal: controller.signal })).toMatchObject({
    passed: false,
    canceled: true,
    tests: [],
  })
  expect(agent.methods().filter((method) => method === 'tasks/cancel')).toHaveLength(2)
}, 30_000)

test('each agent gets a pass count, and only the traces that results link are kept', async () => {
  let callCount = 0
  const agents = [
    await startAnsweringAgent(() => 'Sun'),
    await startAnsweringAgent(() => (callCount++ % 2 ? 'Rain' : 'Sun')),
  ]
  const host = await startHost()
  const text = formatTestFile('agent: hello', 'send: a, expect: { equals: Sun }')
  const { tests } = await runTestText(host, text, { agents: agents.map(({ origin }) => origin), repeat: 4 })
  expect(tests).toMatchObject([
    { agent: agents[0].origin, passed: true, runCount: 4, passCount: 4 },
    { agent: agents[1].origin, passed: false, runCount: 4, passCount: 2 },
  ])
  expect(host.traces.listIds()).toEqual([tests[0].traceId, tests[1].traceId, tests[1].baselineTraceId].sort())
})

test('the baseline of a failure is the last stored pass on its agent, or else on another agent', async () => {
  let answer = 'Sun'
  const [host, agent, reference] = await Promise.all([
    startHost(),
    startAnsweringAgent(() => answer),
    startAnsweringAgent(() => 'Sun'),
  ])
  const text = formatTestFile(`agent: ${agent.origin}`, 'send: a, expect: { equals: Sun }')
  const paths = [writeTestText(text)]
  const runOnce = async ({ origin }) => (await runTests(async () => host, { paths, agents: [origin] })).tests[0]
  await runOnce(agent)
  const lastPass = await runOnce(agent)
  const referencePass = await runOnce(reference)
  expect([lastPass.baselineTraceId, lastPass.mocked]).toEqual([undefined, false])

  answer = 'Rain'
  const failure = await runOnce(agent)
  expect(formatTestReport({ tests: [failure] }, false)).toContain(`baton diff ${lastPass.traceId} ${failure.traceId}`)
  host.traces.remove(lastPass.traceId)
  expect((await runOnce(agent)).baselineTraceId).toBe(referencePass.traceId)
  const otherFileReport = await runTestText(host, text)
  expect(otherFileReport.tests[0].baselineTraceId).toBeUndefined()
})

test('a result that a mock answered is marked in the report, the table and JUnit, and is no baseline', async () => {
  const [host, agent] = await Promise.all([startHost(), startAnsweringAgent(() => 'Sun')])
  const client = await A2AClient.discover(createFetchTransport(), { id: 'agent', url: agent.origin })
  await sendText(client, 'a')
  const mock = await serveMockOf(client)
  const junitPath = join(createTempDirectory(), 'report.xml')
  const text = formatTestFile(`agent: ${agent.origin}`, 'send: a, expect: { equals: Sun }')
  const report = await runTestText(host, text, { agents: [agent.origin, mock.origin], junitPath })
  expect(report.tests).toMatchObject([
    { passed: true, mocked: false },
    { passed: true, mocked: true },
  ])
  expect(host.testBaselines.list().map(({ traceId }) => traceId)).toEqual([report.tests[0].traceId])
  const label = `${mock.origin}, mocked`
  const findLabels = (output) => output.match(/http:[^ ]+, mocked/g)
  expect(findLabels(formatTestReport(report, true))).toEqual([label, label])
  expect(findLabels(readFileSync(junitPath, 'utf8'))).toEqual([label])
})

test('a test file in UTF-16 with a byte-order mark reads like one in UTF-8', async () => {
  const host = await startHost()
  const text = `\uFEFF${formatTestFile('agent: hello', 'send: 世界, expect: { equals: "hello from a2a: 世界" }')}`
  for (const bytes of [Buffer.from(text, 'utf16le'), Buffer.from(text, 'utf16le').swap16()])
    expect(await runTestText(host, bytes)).toMatchObject({ passed: true, tests: [{ line: 4 }] })
})

test('a file is sent from the directory of the test, and a link out of it is refused before any message', async () => {
  const [host, agent] = await Promise.all([
    startHost(),
    startAnsweringAgent(({ parts }) => JSON.stringify(parts[0].file)),
  ])
  const root = createTempDirectory()
  const directory = join(root, 'tests')
  mkdirSync(directory)
  writeFileSync(join(root, 'outside.txt'), 'private')
  writeFileSync(join(directory, '订单.txt'), 'hi')
  symlinkSync(root, join(directory, 'link'))
  const runTurns = (...turns) =>
    runTests(async () => host, {
      paths: [writeTestText(formatTestFile(`agent: ${agent.origin}`, ...turns), directory)],
    })

  const turn = 'files: 订单.txt, expect: { data: { name: 订单.txt, bytes: aGk=, mimeType: text/plain } }'
  await expect(runTurns(turn, 'files: link/outside.txt')).rejects.toThrow(
    ':7: "link/outside.txt" is a link to a file outside',
  )
  expect(agent.requests).toEqual([])
  expect(getMessages(await runTurns(turn))).toEqual([])
})

test('the JUnit report and the trace files keep an answer as text, and hold no secret', async () => {
  const secret = `sk-${'a1B2'.repeat(10)}`
  const agent = await startAnsweringAgent(() => `</failure><x a="1"/>]]> \x1b[2J\uFFFF ${secret}`)
  const directory = createTempDirectory()
  const junitPath = join(directory, 'report.xml')
  const text = formatTestFile(`agent: ${agent.origin}/?api_key=k3y9k3y9k3y9`, 'send: a, expect: { contains: Sun }')
  const result = await runTestText(await startHost(), text, { junitPath, traceDirectory: join(directory, 'traces') })
  const xml = readFileSync(junitPath, 'utf8')
  expect(xml.match(/<\/?\w+/g).join('')).toBe(
    '<testsuites<testsuite<testcase<failure</failure</testcase</testsuite</testsuites',
  )
  expect(xml).not.toMatch(/[^\P{Cc}\n]|\uFFFF|\]\]>/u)
  expect(readAllFiles(directory)).not.toMatch(/a1B2|k3y9/)
  expect(JSON.stringify(result)).not.toContain('k3y9')
  expect([...result.maskedCountByPath.values()]).toEqual([1, 1])
})
