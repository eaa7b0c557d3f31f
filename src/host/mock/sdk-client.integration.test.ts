import { SendMessageRequest, Task, TaskState } from '@a2a-js/sdk'
import { ClientFactory, JsonRpcTransportFactory, RestTransportFactory } from '@a2a-js/sdk/client'
import { TaskNotCancelableError, TaskNotFoundError } from '@a2a-js/sdk/errors'
import { expect, test } from 'vitest'
import { hostAgent } from '../../../tests/support/hosted-agent'
import { sendText, serveMockOf } from '../../../tests/support/mock'
import { createScriptedAgent } from '../../../tests/support/scripted-agent'
import { connectToAgent } from '../../../tests/support/stub-agent'

const createSendRequest = (text, taskId = undefined) =>
  SendMessageRequest.fromJSON({
    message: { messageId: crypto.randomUUID(), role: 'ROLE_USER', parts: [{ text }], taskId },
  })

test.each([
  ['JSON-RPC', JsonRpcTransportFactory],
  ['REST', RestTransportFactory],
])('the official client over %s accepts a mock', async (_, Transport) => {
  const recorder = await connectToAgent((await hostAgent(createScriptedAgent())).origin)
  await sendText(recorder, 'count 3')
  await sendText(recorder, 'A1001', { previous: await sendText(recorder, 'ask') })
  const { origin } = await serveMockOf(recorder)
  const client = await new ClientFactory({ transports: [new Transport()] }).createFromUrl(origin)

  const events = await Array.fromAsync(client.sendMessageStream(createSendRequest('count 3')), ({ payload }) => payload)
  expect(events.map((event) => event.value.append ?? event.$case)).toEqual(['task', false, true, true, 'statusUpdate'])
  const { id } = events[0].value
  expect(Task.toJSON(await client.getTask({ id }))).toMatchObject({ id, artifacts: [{ parts: [{ text: '0 1 2 ' }] }] })
  await expect(client.cancelTask({ id })).rejects.toBeInstanceOf(TaskNotCancelableError)
  await expect(client.getTask({ id: recorder.trace.tasks[0].id })).rejects.toBeInstanceOf(TaskNotFoundError)

  const question = await client.sendMessage(createSendRequest('ask'))
  const task = Task.toJSON(await client.sendMessage(createSendRequest('A1001', question.id)))
  expect([task.id, task.artifacts[0].parts]).toEqual([question.id, [{ text: 'order: A1001' }]])
  expect(task.history.map(({ parts }) => parts[0].text)).toEqual(['ask', 'Which order?', 'A1001'])

  const waitingTask = await client.sendMessage(createSendRequest('ask'))
  expect((await client.cancelTask({ id: waitingTask.id })).status.state).toBe(TaskState.TASK_STATE_CANCELED)
  await expect(client.sendMessage(createSendRequest('count 4'))).rejects.toThrow('nearest recording is “count 3”')
})
