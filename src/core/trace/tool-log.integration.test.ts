import { expect, test } from 'vitest'
import { createExpectedDecision, startRecordedAdkAgent } from '../../../tests/support/adk'
import { sendTestMessage } from '../../../tests/support/stub-agent'
import { formatToolPart } from '../protocol/tool-parts'
import { getPendingConfirmations, parseConfirmationAnswer } from './task-question'
import { getTaskSnapshot } from './task-snapshot'
import { addToolParts, createToolLog } from './tool-log'

const expectedSequence = ['call get_rate', 'result get_rate', 'call transfer_money', 'result transfer_money']

test.each(['stream', 'send'])('the mode %s gives each ADK tool part once, and the confirmation', async (mode) => {
  const task = await sendTestMessage((await startRecordedAdkAgent()).origin, { mode })
  expect(task.toolParts.map(({ kind, name }) => `${kind} ${name}`)).toEqual(expectedSequence)
  expect(getPendingConfirmations(task)).toEqual([
    {
      id: expect.stringMatching(/^adk-/),
      call: {
        kind: 'call',
        id: 'call_transfer_money',
        name: 'transfer_money',
        value: { amount: 92, recipient: 'Ada' },
      },
    },
  ])
  expect(task.text).toMatch(/^transfer_money\(\{.*"Ada".*\}\)$/)
})

test('a typed yes becomes a function response, and any other text is not an answer', async () => {
  const agent = await startRecordedAdkAgent()
  const task = await sendTestMessage(agent.origin)
  const confirmations = getPendingConfirmations(task)
  expect(parseConfirmationAnswer(confirmations, 'no problem')).toBeUndefined()
  expect(parseConfirmationAnswer(confirmations, '拒绝')).toMatchObject([createExpectedDecision(false)])

  const parts = parseConfirmationAnswer(confirmations, 'Yes.')
  const result = getTaskSnapshot(await task.client.sendMessage({ parts, taskId: task.id }))
  expect(agent.getMessages()[1].parts).toEqual([createExpectedDecision(true)])
  expect(getPendingConfirmations(result)).toEqual([])
  expect(result.toolParts.slice(4).map(formatToolPart)).toEqual(['transfer_money → {"receipt":"92 to Ada"}'])
})

test('a repeat with reordered keys is dropped, and a second identical call in a delta is kept', () => {
  const createCall = (args) => ({
    kind: 'data',
    data: { name: 'add', args },
    metadata: { kagent_type: 'function_call' },
  })
  const log = createToolLog()
  addToolParts(log, 1, [createCall({ a: 1, b: 2 }), { kind: 'data', data: { name: 'unmarked' } }], false)
  addToolParts(log, 2, [createCall({ b: 2, a: 1 })], true)
  addToolParts(log, 3, [createCall({ a: 1, b: 2 })], false)
  expect(log.entries.map(({ seq }) => seq)).toEqual([1, 3])
})
