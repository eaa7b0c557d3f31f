import { expect, test } from 'vitest'
import { textPart } from '../../../src/core/protocol/model'
import { executeFlow } from '../../../src/core/flow/runner'
import { getTaskSnapshot } from '../../../src/core/trace/task-snapshot'
import { answerAfterAbort, askForOrder, createFlow, startFlowFixture } from './helpers'

test('a second controller completes the cancellation of a disconnected one', async () => {
  const fixture = await startFlowFixture({ slow: answerAfterAbort })
  const { transport, getTurns } = fixture
  const connection = fixture.createDisconnectableTransport()
  const first = fixture.runFlow(createFlow('in>slow slow>never'), undefined, connection)
  await expect.poll(() => transport.trace.tasks[0]?.id).toBeDefined()
  first.cancel()
  connection.disconnect()
  await transport.trace.waitUntil(() => transport.trace.runRecords.at(-1).record.type === 'run-cancel')
  expect((await executeFlow(transport, fixture.locateAgent).done).state).toBe('canceled')
  expect(getTaskSnapshot(transport.trace.tasks[0]).state).toBe('canceled')
  expect([getTurns('slow')[0].signal.aborted, getTurns('never')]).toEqual([true, []])
})

test.each(['the same', 'a second'])(
  '%s controller cancels a waiting step whose agent never responds',
  async (controllerName) => {
    const fixture = await startFlowFixture({ asks: askForOrder })
    const connection = fixture.createDisconnectableTransport()
    let controller = fixture.runFlow(createFlow('in>asks asks>out'), undefined, connection)
    await controller.waitUntilPaused()
    await fixture.replaceWithSilentServer('asks')
    if (controllerName === 'a second') {
      connection.disconnect()
      controller = executeFlow(fixture.transport, fixture.locateAgent)
    }
    controller.cancel()
    const { state, current } = await controller.done
    expect(state).toBe('canceled')
    const reports = [current.get('asks').problem?.en, ...fixture.transport.trace.findings.map(({ rule }) => rule)]
    expect(reports.join()).toMatch(/could not be canceled|cancel-unreached/)
  },
  30_000,
)

test.each(['the same', 'a second'])(
  'an answer that %s controller cannot deliver is sent again to the waiting task',
  async (controllerName) => {
    const fixture = await startFlowFixture({ asks: askForOrder })
    const connection = fixture.createDisconnectableTransport()
    let controller = fixture.runFlow(createFlow('in>asks asks>out'), undefined, connection)
    const { id, task } = (await controller.waitUntilPaused()).current.get('asks')
    const restartAgent = await fixture.stopAgent('asks')
    if (controllerName === 'a second') {
      connection.disconnect()
      controller = executeFlow(fixture.transport, fixture.locateAgent)
    }
    controller.submitAnswer(id, [textPart('A1')])
    const getStep = async () => (await controller.waitUntilPaused()).current.get('asks')
    await expect.poll(async () => (await getStep()).problem?.en).toContain('The answer was not delivered.')
    const step = await getStep()
    expect([step.state, step.task.id, step.answer]).toEqual(['waiting', task.id, [textPart('A1')]])

    await restartAgent()
    controller.submitAnswer(id, step.answer)
    expect((await controller.done).text).toBe('order A1')
    expect(fixture.getTurns('asks').map(({ taskId }) => taskId)).toEqual([task.id, task.id])
  },
)

test('an answer goes to the new address of an agent that has moved while its task waited', async () => {
  const fixture = await startFlowFixture({ asks: askForOrder })
  const controller = fixture.runFlow(createFlow('in>asks asks>out'))
  const { id } = (await controller.waitUntilPaused()).current.get('asks')
  const restartAgent = await fixture.stopAgent('asks')
  const { port } = await restartAgent(0)
  controller.submitAnswer(id, [textPart('A1')])
  await expect.poll(() => fixture.getTurns('asks')).toHaveLength(2)
  expect((await controller.done).text).toBe('order A1')
  expect(new URL(fixture.transport.trace.exchanges.at(-1).request.url).port).toBe(String(port))
})

test.each([
  ['in', 'b(a(new))'],
  ['a', 'b(a(new))'],
  ['b', 'b(a(x))'],
])('running again from "%s" with a new input gives %s', async (from, expectedText) => {
  const { runFlow, transport, locateAgent } = await startFlowFixture()
  const flow = createFlow('in>a a>b b>out')
  await runFlow(flow).done
  const controller = executeFlow(transport, locateAgent, { flow, input: [textPart('new')], from })
  expect((await controller.done).text).toBe(expectedText)
})

test('running again from a skipped node is refused', async () => {
  const { runFlow } = await startFlowFixture()
  const flow = createFlow('in>if if>yes if>no no>after yes>out after>out', {
    nodes: { if: { type: 'condition', when: { on: 'text', op: 'equals', value: 'x' } } },
    edges: { 'if>no': { branch: 'no' } },
  })
  await runFlow(flow).done
  for (const from of ['no', 'after']) expect(() => runFlow(flow, from)).toThrow(`“${from}” has no input`)
})
