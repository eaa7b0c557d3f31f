import { cpSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startHost } from '../../../tests/support/host'
import { describePermission } from '../../core/host-api/permissions'

const createCustom = (target) => ({
  name: 'Helper',
  skill: 'Helps',
  instructions: '',
  streaming: true,
  delegates: [],
  servers: [{ transport: 'stdio', target }],
})
const getEntry = (host) => host.state.current.agents.find(({ id }) => id === 'helper')

async function copyAgentFile(host, custom) {
  const directory = join(host.state.current.dataDir, 'agents')
  mkdirSync(directory, { recursive: true })
  writeFileSync(join(directory, 'helper.json'), JSON.stringify({ version: 1, kind: 'custom', custom }))
  await host.reloadStorage()
}

test('a file copied into the data directory starts only when all its permissions are approved', async () => {
  const host = await startHost()
  await copyAgentFile(host, {
    ...createCustom('node a.js'),
    tables: [{ path: '/data/a.csv' }],
    notesDirectory: '/notes',
  })
  const [command, ...paths] = getEntry(host).pendingPermissions
  expect([command, ...paths]).toEqual([
    { kind: 'command', command: 'node a.js' },
    { kind: 'file', path: '/data/a.csv' },
    { kind: 'directory', path: '/notes' },
  ])
  await host.call('agents.approve', { id: 'helper', permissions: paths })
  await expect(host.locate('helper')).rejects.toThrow('baton approve helper')
  await host.call('agents.approve', { id: 'helper', permissions: [command] })
  await host.locate('helper')
  expect([getEntry(host).status, getEntry(host).pendingPermissions]).toEqual(['running', undefined])
})

test('a command that is typed in the form is approved, and a change of the file stops the agent', async () => {
  const host = await startHost()
  await host.call('agents.saveCustom', { custom: createCustom('node a.js') })
  expect(getEntry(host).status).toBe('running')
  await copyAgentFile(host, createCustom('node b.js'))
  expect(getEntry(host)).toMatchObject({ status: 'failed', pendingPermissions: [{ command: 'node b.js' }] })
})

test('neither an edit of another field nor the approval of an earlier command approves a command', async () => {
  const host = await startHost()
  await copyAgentFile(host, createCustom('node a.js'))
  const { custom: base, pendingPermissions } = getEntry(host)
  await host.call('agents.saveCustom', { id: 'helper', base, custom: { ...base, skill: 'Other' } })
  expect(getEntry(host).pendingPermissions).toEqual(pendingPermissions)
  await copyAgentFile(host, createCustom('node b.js'))
  await host.call('agents.approve', { id: 'helper', permissions: pendingPermissions })
  await expect(host.locate('helper')).rejects.toThrow('not approved')
})

test('an approval is valid after a restart, but not in a copy of the data directory', async () => {
  const host = await startHost()
  const { dataDir } = host.state.current
  await host.call('agents.saveCustom', { custom: createCustom('node a.js') })
  await host.close()
  const otherHost = await startHost()
  cpSync(dataDir, otherHost.state.current.dataDir, { recursive: true, preserveTimestamps: true })
  await otherHost.reloadStorage()
  expect(getEntry(otherHost).pendingPermissions).toHaveLength(1)
  expect(getEntry(await startHost({ dataDir })).pendingPermissions).toBeUndefined()
})

test('the description of a command shows the characters that could hide a part of it', () => {
  const [{ value }] = describePermission({ kind: 'command', command: `a\r\u202Eb${' '.repeat(500)}c` })
  expect(value).toBe(String.raw`a\u{d}\u{202e}b [500 spaces] c`)
})
