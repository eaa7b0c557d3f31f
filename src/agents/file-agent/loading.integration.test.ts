import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import {
  createAgentSource,
  getReplyText,
  getStatusText,
  hostAgentFile,
  yieldText,
} from '../../../tests/support/agent-files'
import { createUserMessage } from '../../../tests/support/hosted-agent'

const shoutSource = createAgentSource(yieldText('text.toUpperCase()'))
const waitForReply = (agent, expected) => expect.poll(async () => getReplyText(await agent.send('Hi'))).toBe(expected)

test('the smallest file gets a streaming card with one skill, even in a CommonJS package', async () => {
  const agent = await hostAgentFile({ 'agent.ts': shoutSource, 'package.json': '{"type":"commonjs"}' })
  expect(agent.card).toMatchObject({
    name: 'Shout',
    capabilities: { streaming: true },
    skills: [{ id: 'answer', name: 'Shout', description: 'Returns the message in upper case.' }],
  })
  expect(getReplyText(await agent.send('hi 你好'))).toBe('HI 你好')
})

test('saves in place and by rename reload the file and its imports, including one that was missing', async () => {
  const agent = await hostAgentFile({
    '我的 agent.ts': createAgentSource(yieldText('word'), "import { word } from './lib/word.ts'"),
    'lib/word.ts': "export const word: string = 'one'",
  })
  await waitForReply(agent, 'one')
  agent.save('lib/word.ts', "export const word = 'two'")
  await waitForReply(agent, 'two')
  writeFileSync(
    join(agent.directory, 'lib/word.ts'),
    "\nexport { default as word } from './word.json' with { type: 'json' }",
  )
  await expect
    .poll(() => agent.definition.getProblem()?.en)
    .toMatch(/^lib\/word\.ts:2: .*Cannot find module 'lib\/word\.json'/)
  agent.save('lib/word.json', '"three"')
  await waitForReply(agent, 'three')
  rmSync(agent.path)
  await expect.poll(() => agent.definition.getProblem()?.en).toContain('There is no file')
  await waitForReply(agent, 'three')
  agent.save('我的 agent.ts', shoutSource.replace("'Shout'", "'Loud'"))
  await waitForReply(agent, 'HI')
  expect(agent.card.name).toBe('Loud')
  expect(agent.definition.getProblem()).toBeUndefined()
})

test('after a syntax error the previous version answers', async () => {
  const agent = await hostAgentFile({ 'agent.ts': shoutSource })
  agent.save('agent.ts', createAgentSource('const = 1'))
  await expect.poll(() => agent.events.at(-1)).toMatchObject({ kind: 'failed', hasPreviousVersion: true })
  expect(agent.events.at(-1).cause.en).toMatch(/^agent\.ts:5: SyntaxError/)
  expect(getReplyText(await agent.send('Hi'))).toBe('HI')
})

test('a task that runs during a reload finishes on the version that started it', async () => {
  const waitForFile = `while (!existsSync(text)) await new Promise((resolve) => setTimeout(resolve, 10))`
  const body = `${yieldText("'old '")}; ${waitForFile}; ${yieldText("'end'")}`
  const agent = await hostAgentFile({ 'agent.ts': createAgentSource(body, "import { existsSync } from 'node:fs'") })
  const message = createUserMessage(join(agent.directory, 'continue'))
  const { result } = await agent.rpc('message/send', { message, configuration: { blocking: false } })
  const getTask = async () => (await agent.rpc('tasks/get', { id: result.id })).result
  await expect.poll(async () => (await getTask()).artifacts?.length).toBe(1)
  agent.save('agent.ts', shoutSource)
  await expect.poll(() => agent.events.length).toBe(2)
  await waitForReply(agent, 'HI')
  agent.save('continue', '')
  await expect.poll(async () => (await getTask()).status.state).toBe('completed')
  expect(getReplyText(await getTask())).toBe('old end')
})

test.each([
  ['a TypeScript syntax error', 'agent.ts', createAgentSource('const = 1'), /^agent\.ts:5: SyntaxError/],
  ['a JavaScript syntax error', 'agent.js', createAgentSource('const = 1'), /^agent\.js:5: SyntaxError/],
  ['a repeated declaration', 'agent.ts', createAgentSource('let a; let a'), /^agent\.ts:5: .*already been declared/],
  ['an enum', 'agent.ts', createAgentSource('', 'enum A { B }'), /^agent\.ts:1: .*enum/],
  ['a missing export', 'agent.ts', createAgentSource('', "import { no } from 'node:fs'"), /^agent\.ts:1: .*'no'/],
  ['a missing package', 'agent.ts', createAgentSource('', "import 'absent'"), /^agent\.ts:1: .*package 'absent'/],
  ['a top-level exception', 'agent.ts', createAgentSource('', 'null.length'), /^agent\.ts:1: TypeError/],
  [
    'text in GBK',
    'agent.ts',
    Buffer.from(createAgentSource(yieldText("'\xc4\xe3'")), 'latin1'),
    /^agent\.ts:5: .*not in UTF-8/,
  ],
  ['no default export', 'agent.ts', '', /^agent\.ts: The default export must be an object/],
  ['no name', 'agent.ts', 'export default { card: {} }', /^agent\.ts: "card.name" is required/],
  ['no answer', 'agent.ts', "export default { card: { name: 'A' } }", /^agent\.ts: .*async \*answer/],
  ['a built-in field', 'agent.ts', 'export default { routes() {} }', /"routes" is available only to built-in agents/],
])('a file with %s fails its tasks with the cause, until it is fixed', async (_, name, source, expected) => {
  const agent = await hostAgentFile({ [name]: source })
  const task = await agent.send('Hi')
  expect(task.status.state).toBe('failed')
  expect(getStatusText(task)).toMatch(expected)
  expect(getStatusText(task)).not.toContain(agent.directory)
  agent.save(name, shoutSource)
  await waitForReply(agent, 'HI')
})
