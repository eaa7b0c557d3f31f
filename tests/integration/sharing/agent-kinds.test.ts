import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createTempDirectory } from '../../support/cli'
import { requestPage, startClass } from '../../support/sharing'

const getAnswer = ({ artifacts }) => artifacts.flatMap(({ parts }) => parts.map(({ text }) => text)).join('')

/** `createAgent` receives the host, and returns the new agent's `{ id }`. */
async function shareAgent(createAgent) {
  const { host, joinUrl, joinAs } = await startClass()
  const { id } = await createAgent(host)
  await host.call('sharing.setAgents', { agentIds: [id] })
  return { host, joinUrl, id, options: { agentId: id }, ada: await joinAs('Ada'), bo: await joinAs('Bo') }
}

test('a shared no-code agent serves its edits, and cannot be called after it is deleted', async () => {
  const createCustom = (reply) => ({
    name: '图书馆',
    skill: reply,
    instructions: '',
    streaming: true,
    delegates: [],
    replies: [{ keywords: '', reply }],
  })
  const { host, joinUrl, id, options, ada } = await shareAgent(({ call }) =>
    call('agents.saveCustom', { custom: createCustom('First') }),
  )
  expect(getAnswer(await ada.send('Hi', {}, options))).toBe('First')
  await host.call('agents.saveCustom', { id, custom: createCustom('Second') })
  expect(getAnswer(await ada.send('Hi', {}, options))).toBe('Second')
  expect(await (await ada.request(`/agents/${id}/.well-known/agent-card.json`)).text()).toContain('Second')
  await host.call('agents.remove', { id })
  expect((await ada.call('tasks/get', { id: 'x' }, options)).status).toBe(404)
  expect((await requestPage(joinUrl, { cookie: ada.cookie })).html).toContain('No agent is shared')
})

test('a shared agent file reads only the calling student’s earlier tasks', async () => {
  const path = join(createTempDirectory(), 'recall.ts')
  writeFileSync(
    path,
    `export default {
      card: { name: 'Recall', description: 'Lists the earlier messages.' },
      async *answer({ getEarlierTasks }) {
        const texts = (await getEarlierTasks()).map(({ messages }) => messages[0].text)
        yield { kind: 'artifact', id: 'a', parts: [{ kind: 'text', text: JSON.stringify(texts) }], last: true }
      },
    }`,
  )
  const { options, ada, bo } = await shareAgent(({ call }) =>
    call('agents.saveProgram', { program: { kind: 'file', path } }),
  )
  const fields = { contextId: 'lesson-1' }
  await ada.send('secret', fields, options)
  expect(getAnswer(await bo.send('mine', fields, options))).toBe('[]')
  expect(getAnswer(await ada.send('again', fields, options))).toBe('["secret"]')
})

test('a shared command gets a student’s message as input, and never as an argument', async () => {
  const directory = createTempDirectory()
  writeFileSync(join(directory, 'echo.js'), 'process.stdin.pipe(process.stdout)')
  const program = { kind: 'command', name: 'Echo', description: '', command: 'node echo.js', directory }
  const { options, ada } = await shareAgent(({ call }) => call('agents.saveProgram', { program }))
  const text = '$(echo 1); `echo 2` --version 你好'
  expect(getAnswer(await ada.send(text, {}, options))).toBe(text)
})

test('a shared flow waits for the student who started it', async () => {
  const { options, ada, bo } = await shareAgent(({ call, state }) =>
    call('agents.publish', { flowId: state.current.flows.find(({ flow }) => flow.name === 'Customer service').id }),
  )
  const contextId = 'lesson-1'
  const firstTask = await ada.send('Order A1001: one earphone has no sound.', { contextId }, options)
  expect(firstTask.status.state).toBe('completed')
  const { id: taskId, status } = await bo.send('My earphones are broken.', { contextId }, options)
  expect(status.state).toBe('input-required')
  expect(await ada.rpc('tasks/get', { id: taskId }, options)).toMatchObject({ error: { code: -32001 } })
  expect((await bo.send('A1001', { taskId }, options)).status.state).toBe('completed')
})
