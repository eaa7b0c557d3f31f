import { expect, test } from 'vitest'
import { createAgentDirectory, createAgentSource, yieldText } from '../support/agent-files'
import { runBaton, spawnBaton, startBaton } from '../support/cli'

const shoutSource = createAgentSource(yieldText('text.toUpperCase()'))
const sendText = async (url, text) => (await runBaton(['send', url, text])).stdout.trim()

test('agent FILE --watch starts with a broken file, and keeps its address through saves', async () => {
  const { path, save } = createAgentDirectory({ 'shout.ts': createAgentSource('let a; let a') })
  const child = spawnBaton(['agent', path, '--watch', '--json'])
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr'])
    child[name].on('data', (data) => {
      output[name] += data
    })
  await expect.poll(() => output.stdout).toContain('\n')
  const { id, url } = JSON.parse(output.stdout)
  expect(id).toBe('shout')
  await expect.poll(() => output.stderr).toMatch(/^shout\.ts:5: SyntaxError.*\n$/)

  save('shout.ts', `${shoutSource}console.log('from the file')`)
  await expect.poll(() => output.stderr).toContain('Reloaded Shout.')
  save('shout.ts', createAgentSource('const = 1'))
  await expect.poll(() => output.stderr).toContain('The previous version still answers.')
  expect(await sendText(url, 'hi')).toBe('HI')
  expect(output.stderr).toContain('from the file')
  expect(JSON.parse(output.stdout).url).toBe(url)

  child.kill('SIGINT')
  await expect.poll(() => child.exitCode).toBe(0)
})

test('the command still exits after it has stopped an endless loop', async () => {
  const { path } = createAgentDirectory({ 'loop.ts': createAgentSource('while (true) {}') })
  const agent = await startBaton(['agent', path])
  expect((await runBaton(['send', agent.url, 'hi'])).stderr).toContain('loop.ts:5: The code ran for 10 s')
  expect(await agent.stop()).toEqual([0, null])
})

test('agent --exec serves a command under the given name', async () => {
  const agent = await startBaton(['agent', '--exec', 'tr a-z A-Z', '--name', 'Upper case'])
  expect(agent.id).toBe('upper-case')
  expect(await sendText(agent.url, 'hi 你好')).toBe('HI 你好')
  expect(await agent.stop()).toEqual([0, null])
})

test('--fault applies to a file and to a command', async () => {
  const { path } = createAgentDirectory({ 'shout.ts': shoutSource })
  for (const source of [[path], ['--exec', 'cat']]) {
    const { url } = await startBaton(['agent', ...source, '--fault', 'reject'])
    expect((await runBaton(['send', url, 'hi', '--json'])).json.state).toBe('rejected')
  }
})

test('wrong usage and a file that does not load exit with status 2 and the cause', async () => {
  const { directory } = createAgentDirectory({
    'good.ts': shoutSource,
    'bad.ts': createAgentSource('const = 1'),
    'shout.py': '',
  })
  const cases = [
    [[`${directory}/bad.ts`], 'bad.ts:5: SyntaxError'],
    [[`${directory}/absent.ts`, '--watch'], 'There is no file'],
    [[`${directory}/good.ts`, '--public-url', 'nonsense'], 'The public URL must be'],
    [[`${directory}/shout.py`, '--watch'], 'give the command that runs it'],
    [[], 'Give an agent file'],
    [['--exec', 'python', 'agent.py'], 'Put the whole command in quotes'],
    [['--exec', 'cat | sort'], 'without a shell'],
    [['hello', '--watch'], '--watch needs an agent file'],
    [['hello', '--name', 'A'], 'need --exec'],
  ]
  for (const [args, expected] of cases)
    expect(await runBaton(['agent', ...args])).toMatchObject({ exit: 2, stderr: expect.stringContaining(expected) })
})
