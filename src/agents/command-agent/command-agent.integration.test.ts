import { readdirSync, rmSync } from 'node:fs'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createAgentDirectory, getReplyText, getStatusText } from '../../../tests/support/agent-files'
import { createUserMessage, hostAgent } from '../../../tests/support/hosted-agent'
import { isProcessRunning } from '../../../tests/support/processes'
import { createCommandAgent } from './command-agent'
import { MAX_RUNNING_COUNT, MAX_WAITING_COUNT } from './process-slots'

async function hostScript(script, command = 'sh agent.sh') {
  const { directory, save } = createAgentDirectory({ 'agent.sh': script })
  const agent = await hostAgent(createCommandAgent('script', { kind: 'command', name: 'Script', command, directory }))
  const getTask = async (id) => (await agent.rpc('tasks/get', { id })).result
  async function startTask(text = 'Hi') {
    const params = { message: createUserMessage(text), configuration: { blocking: false } }
    return (await agent.rpc('message/send', params)).result.id
  }
  async function waitForOutput(id) {
    await expect.poll(async () => (await getTask(id)).artifacts?.length).toBe(1)
    return getReplyText(await getTask(id))
  }
  return Object.assign(agent, { directory, save, getTask, startTask, waitForOutput })
}

const waitForFile = 'until [ -e continue ]; do sleep 0.05; done'

test('the message reaches stdin exactly, and no shell reads it', async () => {
  const agent = await hostScript('cat')
  const text = `$(touch a); \`touch b\` "'\n${'你好🙂'.repeat(100_000)}`
  expect(getReplyText(await agent.send(text))).toBe(text)
  expect(readdirSync(agent.directory)).toEqual(['agent.sh'])
  expect(JSON.stringify(agent.card)).not.toContain('agent.sh')
})

test('output streams before the exit, and a character may span two writes', async () => {
  const agent = await hostScript(`printf 'a\\344\\275'; ${waitForFile}; printf '\\240'`)
  const id = await agent.startTask()
  expect(await agent.waitForOutput(id)).toBe('a')
  agent.save('continue', '')
  await expect.poll(async () => (await agent.getTask(id)).status.state).toBe('completed')
  expect(getReplyText(await agent.getTask(id))).toBe('a你')
})

test.each([
  ['a non-zero status', 'echo partial; echo 没有订单 >&2; exit 3', /^The program exited with status 3\.\n没有订单$/],
  ['a long stderr', 'echo first >&2; seq 100000 >&2; echo last >&2; exit 1', /^.*\nfirst\n[^]{1,3000}\nlast$/],
  ['a signal', 'kill -KILL $$', /ended by SIGKILL/],
  ['endless output', 'yes', /more than 8 MB/],
  ['output in GBK', "printf '\\304\\343\\272\\303'", /not UTF-8/],
  ['an incomplete last character', "printf '\\344\\275'", /not UTF-8/],
])('%s fails the task with the cause', async (_, script, expected) => {
  const task = await (await hostScript(script)).send('Hi')
  expect(task.status.state).toBe('failed')
  expect(getStatusText(task)).toMatch(expected)
})

test('a missing program fails the task with its name', async () => {
  const agent = await hostScript('', './absent --key secret')
  expect(getStatusText(await agent.send('Hi'))).toMatch(/^Could not run “absent”: there is no such program/)
})

test('a failure does not reveal the program’s directory', async () => {
  const agent = await hostScript('echo "File $PWD/lib/shop.py, line 3" >&2; exit 1')
  expect(getStatusText(await agent.send('Hi'))).toBe('The program exited with status 1.\nFile lib/shop.py, line 3')
  rmSync(agent.directory, { recursive: true })
  expect(getStatusText(await agent.send('Hi'))).toMatch(/^Could not run “sh”: its working directory “[^/]+” does not/)
})

test('a program may ignore a long message, and leave a background process behind', async () => {
  const agent = await hostScript('sleep 1000 & printf $!')
  const task = await agent.send('x'.repeat(2 ** 20))
  expect(task.status.state).toBe('completed')
  await expect.poll(() => isProcessRunning(getReplyText(task))).toBe(false)
})

test.each(['cancel', 'stop'])('%s ends the process tree, even if it ignores SIGTERM', async (operation) => {
  const startSession = `console.log(process.pid, require('child_process').spawn('sleep', ['1000'], { detached: true }).pid)`
  const agent = await hostScript(`trap '' TERM; "${process.execPath}" -e "${startSession}" & wait; sleep 1000`)
  const id = await agent.startTask()
  const pids = (await agent.waitForOutput(id)).trim().split(' ')
  expect(pids.filter(isProcessRunning)).toHaveLength(2)
  await (operation === 'cancel' ? agent.rpc('tasks/cancel', { id }) : agent.stop())
  await expect.poll(() => pids.filter(isProcessRunning)).toEqual([])
})

test('the program sees the environment without Baton’s keys', async () => {
  const agent = await hostScript('env')
  onTestFinished(() => void vi.unstubAllEnvs())
  const names = [
    'LLM_API_KEY',
    'TAVILY_API_KEY',
    'BATON_AGENT_TOKEN',
    'BATON_CLIENT_SECRET',
    'BATON_CERT_PASSPHRASE',
    'BATON_REGISTRY_PASSWORD',
  ]
  for (const name of names) vi.stubEnv(name, 'do-not-leak')
  vi.stubEnv('SHOP_NAME', 'Lamps')
  const output = getReplyText(await agent.send('Hi'))
  expect(output).toContain('SHOP_NAME=Lamps')
  expect(output).not.toContain('do-not-leak')
})

test('tasks beyond the running limit wait, and those beyond the waiting limit are rejected', async () => {
  const agent = await hostScript(`touch started.$$; echo started; ${waitForFile}`)
  const getStartedCount = () => readdirSync(agent.directory).filter((name) => name.startsWith('started')).length
  const ids = []
  for (let index = 0; index < MAX_RUNNING_COUNT + MAX_WAITING_COUNT; index++) ids.push(await agent.startTask())
  expect((await agent.send('Hi')).status.state).toBe('rejected')
  await expect.poll(getStartedCount).toBe(MAX_RUNNING_COUNT)
  const canceledId = ids.pop()
  expect(getStatusText(await agent.getTask(canceledId))).toMatch(/^Waiting/)
  await agent.rpc('tasks/cancel', { id: canceledId })
  agent.save('continue', '')
  for (const id of ids) await expect.poll(async () => (await agent.getTask(id)).status.state).toBe('completed')
  expect(getStartedCount()).toBe(ids.length)
})
