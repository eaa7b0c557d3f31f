import { cpSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createAgentDirectory, createAgentSource, getReplyText, yieldText } from '../../../tests/support/agent-files'
import { createSendBody, postJson, startHost } from '../../../tests/support/host'

const getEntry = (host, id) => host.state.current.agents.find((agent) => agent.id === id)

async function sendText(host, id, text) {
  const response = await postJson((await host.locate(id)).url, createSendBody(text))
  return getReplyText((await response.json()).result)
}

test('a saved file and a saved command can be edited, and answer after a restart', async () => {
  const { directory, path } = createAgentDirectory({
    'first.ts': createAgentSource(yieldText("'first'")),
    'second.ts': createAgentSource(yieldText("'second'")),
  })
  const host = await startHost()
  const command = { kind: 'command', name: 'Upper', description: '', command: 'cat', directory }
  await host.call('agents.saveProgram', { program: { kind: 'file', path } })
  await host.call('agents.saveProgram', { program: command })
  const { url } = getEntry(host, 'first')
  await host.call('agents.saveProgram', { id: 'first', program: { kind: 'file', path: join(directory, 'second.ts') } })
  await host.call('agents.saveProgram', { id: 'upper', base: command, program: { ...command, command: 'tr a-z A-Z' } })
  expect(await sendText(host, 'first', 'hi')).toBe('second')
  expect(getEntry(host, 'first').url).toBe(url)
  await host.close()

  const restarted = await startHost({ dataDir: host.dataDir })
  expect(await sendText(restarted, 'first', 'hi')).toBe('second')
  expect(await sendText(restarted, 'upper', 'hi')).toBe('HI')
})

test('a copied agent file is not loaded until it is approved', async () => {
  const header = "import { writeFileSync } from 'node:fs'; writeFileSync(import.meta.dirname + '/loaded', '')"
  const { directory, path, save } = createAgentDirectory({ 'shout.ts': createAgentSource('') })
  const original = await startHost()
  await original.call('agents.saveProgram', { program: { kind: 'file', path } })
  await original.close()
  save('shout.ts', createAgentSource(yieldText('text'), header))

  const host = await startHost()
  cpSync(join(original.dataDir, 'agents'), join(host.dataDir, 'agents'), { recursive: true })
  await host.reloadStorage()
  await expect(host.locate('shout')).rejects.toThrow('not approved')
  expect(existsSync(join(directory, 'loaded'))).toBe(false)
  await host.call('agents.approve', { id: 'shout', permissions: [{ kind: 'script', path }] })
  expect(await sendText(host, 'shout', 'hi')).toBe('hi')
})

test('a missing file, a missing directory and shell syntax are rejected, and nothing is saved', async () => {
  const { directory } = createAgentDirectory({ 'a.ts': '' })
  const host = await startHost()
  const saveProgram = (program) => host.call('agents.saveProgram', { program })
  const command = { kind: 'command', name: 'A', command: 'cat', directory }
  await expect(saveProgram({ kind: 'file', path: join(directory, 'b.ts') })).rejects.toThrow('There is no file')
  await expect(saveProgram({ ...command, directory: join(directory, 'b') })).rejects.toThrow('There is no directory')
  await expect(saveProgram({ ...command, command: 'cat | sort' })).rejects.toThrow('without a shell')
  expect(host.agentRegistry.saved.size).toBe(0)
})
