import { expect, test } from 'vitest'
import { startHost } from '../../../tests/support/host'
import { getClosedOrigin } from '../../../tests/support/stub-agent'
import { HOMEWORK_TEST, startStudentAgent } from '../../../tests/support/student-agents'
import { SLOT_COUNT } from '../../core/grading/grading-queue'

const getRows = (host) => host.state.current.grading.rows
const getStates = (host) => getRows(host).map(({ activity, summary }) => activity ?? summary?.outcome)
const waitForStates = (host, states) => expect.poll(() => getStates(host), { timeout: 20_000 }).toEqual(states)

async function startGrading(host, urlsByName, keepsResults = false) {
  if (host.state.current.tests.length === 0) await host.call('tests.create', { name: 'homework', text: HOMEWORK_TEST })
  const students = Object.entries(urlsByName).map(([name, url]) => ({ name, url }))
  await host.call('grading.start', { students, testFileName: 'homework.test.yaml', keepsResults })
}

test('a dead and a stalled agent do not delay the others, and the results survive a cancellation and a restart', async () => {
  const host = await startHost()
  const agentsBefore = host.state.current.agents
  const [stalled, correct, wrong] = await Promise.all([
    startStudentAgent(() => new Promise(() => {})),
    startStudentAgent(),
    startStudentAgent(() => 'Bye'),
  ])
  const urlsByName = { Ann: stalled.origin, Bo: await getClosedOrigin(), Cy: correct.origin, Di: wrong.origin }
  await startGrading(host, urlsByName)
  await waitForStates(host, ['running', 'unreachable', 'passed', 'failed'])
  await expect(startGrading(host, urlsByName)).rejects.toThrow('already in progress')
  await host.call('grading.cancel')
  expect(getStates(host)).toEqual([undefined, 'unreachable', 'passed', 'failed'])
  expect(host.state.current.agents).toEqual(agentsBefore)
  expect(host.testBaselines.list()).toEqual([])
  await host.close()

  const restartedHost = await startHost({ dataDir: host.dataDir })
  expect(getRows(restartedHost)).toEqual(getRows(host))
  const [{ result }] = await restartedHost.call('grading.read', { ids: [getRows(host)[3].id] })
  expect(result.tests[0].failures).toMatchObject([{ input: '"Hi"', expected: 'contains "Hello"', actual: '"Bye"' }])
  expect(restartedHost.traces.getHeader(result.tests[0].traceId).title).toBe('Di: greets')
  expect(restartedHost.traces.getHeader(result.checkTraceId).kind).toBe('check')
})

test('a student is graded after stalled agents have taken every slot', async () => {
  const host = await startHost()
  const answer = Promise.withResolvers()
  const [stalled, correct] = await Promise.all([startStudentAgent(() => answer.promise), startStudentAgent()])
  const stalledEntries = Array.from({ length: SLOT_COUNT }, (_, index) => [`Student ${index}`, stalled.origin])
  await startGrading(host, { ...Object.fromEntries(stalledEntries), Last: correct.origin })
  await waitForStates(host, [...Array(SLOT_COUNT).fill('running'), 'passed'])
  answer.resolve('Hello')
  await waitForStates(host, Array(SLOT_COUNT + 1).fill('passed'))
})

test('grading one student again, or adding one, contacts nobody else, and a canceled run keeps the earlier result', async () => {
  const host = await startHost()
  let answer = 'Bye'
  const [first, second, late] = await Promise.all([
    startStudentAgent(),
    startStudentAgent(() => answer),
    startStudentAgent(),
  ])
  await startGrading(host, { Ann: first.origin, Bo: second.origin })
  await waitForStates(host, ['passed', 'failed'])
  const firstRequestCount = first.requests.length
  const ids = [getRows(host)[1].id]

  answer = new Promise(() => {})
  await host.call('grading.run', { ids })
  await waitForStates(host, ['passed', 'running'])
  await host.call('grading.cancel')
  expect(getStates(host)).toEqual(['passed', 'failed'])

  answer = 'Hello'
  await host.call('grading.run', { ids })
  await waitForStates(host, ['passed', 'passed'])
  await startGrading(host, { Cy: late.origin, Ann: first.origin }, true)
  await waitForStates(host, ['passed', 'passed'])
  expect(first.requests).toHaveLength(firstRequestCount)

  await host.call('grading.remove')
  expect((await startHost({ dataDir: host.dataDir })).state.current.grading).toBeUndefined()
})

test('a student gets no credential of the teacher, even with the address and the id of a connected agent', async () => {
  const host = await startHost()
  const agent = await startStudentAgent()
  const credential = { headers: [['X-Api-Key', 'teacher-secret-1']] }
  const { id } = await host.call('agents.saveRemote', { url: agent.origin, name: 'mine', credential })
  await host.locate(`${agent.origin}/other`, [['X-Api-Key', 'teacher-secret-2']])
  await startGrading(host, { [id]: agent.origin, '': agent.origin })
  await waitForStates(host, ['passed', 'passed'])
  expect(JSON.stringify(agent.requests)).not.toContain('teacher-secret')
})

test('a test file that runs a flow is rejected before the list is replaced or an agent is contacted', async () => {
  const host = await startHost()
  const agent = await startStudentAgent()
  await host.call('tests.create', { name: 'homework', text: HOMEWORK_TEST.replace('agent: hello', 'flow: default') })
  await expect(startGrading(host, { Ann: agent.origin })).rejects.toThrow(/homework.test.yaml:2.*runs a flow/)
  expect(host.state.current.grading).toBeUndefined()
  expect(agent.requests).toEqual([])
})

test('the agent at a server’s root is graded only for a path that its card declares', async () => {
  const host = await startHost()
  const { origin } = await startStudentAgent()
  await startGrading(host, { Ann: origin, Bo: `${origin}/bo`, Cy: `${origin}/a2a` })
  await waitForStates(host, ['passed', 'unreachable', 'passed'])
  const [{ result }] = await host.call('grading.read', { ids: [getRows(host)[1].id] })
  expect(result.checks[0].detail.en).toContain('no agent at the path /bo')
})
