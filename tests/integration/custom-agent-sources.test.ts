import { readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { A2AClient } from '../../src/core/client/a2a-client'
import { textPart } from '../../src/core/protocol/model'
import { getTaskSnapshot } from '../../src/core/trace/task-snapshot'
import { readTable } from '../../src/core/common/table/read-table'
import { formatResponseStatus } from '../../src/core/trace/exchange-summary'
import { baseCustomAgent, ORDERS_CSV, sendToAgent, writeTempFiles } from '../support/custom-agent'
import { startFakeModel } from '../support/fake-model'
import { startHost, startPeer } from '../support/host'

async function startShop(fields = {}) {
  const directory = writeTempFiles({
    'orders.csv': ORDERS_CSV,
    'notes/returns.md': '# Returns\n\nA refund takes five days.\n',
    'notes/zh/营业.md': '# 营业时间\n\n周一至周五营业。\n',
  })
  const tablePath = join(directory, 'orders.csv')
  const host = await startHost()
  const custom = {
    ...baseCustomAgent,
    tables: [{ path: tablePath }],
    notesDirectory: join(directory, 'notes'),
    ...fields,
  }
  await host.call('agents.saveCustom', { custom })
  return { host, directory, tablePath, send: (text, task) => sendToAgent(host, 'shop', text, task) }
}

describe('with no model', () => {
  test.for(['http', 'stdio'])('a table answers while an MCP server over %s never responds', async (transport) => {
    const peer = await startPeer(() => {})
    const target = transport === 'http' ? peer.origin : `"${process.execPath}" -e "process.stdin.resume()"`
    const { host } = await startShop({ servers: [{ transport, target }] })
    const client = await A2AClient.discover(host.createTrace('conversation', 'test'), await host.locate('shop'))
    const { state, text } = getTaskSnapshot(await client.sendMessage({ parts: [textPart('Where is A1001?')] }))
    expect([state, text]).toEqual(['completed', expect.stringMatching(/Desk lamp[^]*has not listed its tools yet/)])
  })

  test('a lookup answers from the current table, and is a child of the message in the trace', async () => {
    const { send, tablePath } = await startShop()
    const { text, trace, toolExchanges } = await send('Where is A1001?')
    expect(text).toContain('| A1001 | Desk lamp | shipped |')
    expect(toolExchanges.map(({ caller, callee, label }) => [caller, callee, label])).toEqual([
      ['shop', 'orders.csv', 'tools/call look_up_rows'],
      ['shop', 'notes/', 'tools/call search_notes'],
    ])
    expect(toolExchanges.map(formatResponseStatus)).toEqual(['response', 'response'])
    expect(trace.getExchange(toolExchanges[0].request.parent).call.operation).toBe('stream')
    writeFileSync(tablePath, 'Order;Item\nA1001;[a|b](http://x)\n')
    expect((await send('A1001')).text).toContain(String.raw`| A1001 | \[a\|b\](http://x) |`)
  })

  test('a missing table or notes directory fails the task with its name and not its path', async () => {
    const { send, directory, tablePath } = await startShop()
    rmSync(join(directory, 'notes'), { recursive: true })
    expect(await send('A1001')).toMatchObject({
      state: 'failed',
      text: 'The notes directory “notes” does not exist or cannot be read.',
    })
    rmSync(tablePath)
    expect(await send('A1001')).toMatchObject({
      state: 'failed',
      text: 'orders.csv could not be read (ENOENT). Check that its path names a readable file.',
    })
  })

  test('the notes are quoted, and a message that nothing answers is rejected with the sources', async () => {
    const { send } = await startShop()
    expect((await send('How long does a refund take?')).text).toMatch(/returns\.md\n\n> A refund takes five days\./)
    expect((await send('营业时间是什么？')).text).toContain('周一至周五营业')
    expect(await send('What is an Agent Card?')).toMatchObject({
      state: 'rejected',
      text: 'I found nothing about this in orders.csv, my notes.',
    })
  })

  test('a note that is not UTF-8 is named in the form, in an answer and in a rejection', async () => {
    const { host, send, directory } = await startShop()
    const path = join(directory, 'notes')
    writeFileSync(join(path, 'old.txt'), Buffer.from('c4e3bac3', 'hex'))
    const warning = 'Not searched, as unreadable or not UTF-8: old.txt'
    expect(await host.call('customAgents.previewNotes', { path })).toMatchObject({
      noteCount: 2,
      warning: { en: warning },
    })
    expect(await send('refund')).toMatchObject({ state: 'completed', text: expect.stringContaining(warning) })
    expect(await send('zebra')).toMatchObject({ state: 'rejected', text: expect.stringContaining(warning) })
  })

  test('a scripted question waits across a restart, and its answer stays text in the reply', async () => {
    const replies = [{ keywords: 'book，预订', question: 'For which day?', reply: 'Booked for {{answer}}.' }]
    const { host, send } = await startShop({ replies })
    expect((await send('Is there a notebook?')).state).toBe('rejected')
    const waitingTask = await send('我想预订')
    expect(waitingTask).toMatchObject({ state: 'input-required', text: 'For which day?' })
    await host.call('agents.restart', { id: 'shop' })
    expect(await send('*$& {{message}}', waitingTask)).toMatchObject({
      state: 'completed',
      text: String.raw`Booked for \*$& {{message}}.`,
    })
  })

  test('the default question is asked once, and its answer is looked up', async () => {
    const { send } = await startShop({ replies: [{ keywords: '', question: 'Which order?', reply: '' }] })
    expect((await send('A1002', await send('Where is my parcel?'))).text).toContain('蓝牙耳机')
    expect((await send('A9999', await send('Where is my parcel?'))).state).toBe('rejected')
  })
})

test('a model gets each table and the notes as tools, and no message that a keyword answers', async () => {
  const model = await startFakeModel(({ messages }) =>
    messages.at(-1).role === 'tool' ? messages.at(-1).content : { calls: [['look_up_rows', { query: 'A1002' }]] },
  )
  const { host, send } = await startShop({ replies: [{ keywords: 'hours', reply: 'Nine to five.' }] })
  const settings = { provider: 'custom', modelBaseUrl: model.config.baseUrl, model: 'fake-model' }
  await host.call('settings.save', { settings })
  expect([(await send('Your hours?')).text, model.requests]).toEqual(['Nine to five.', []])
  expect((await send('My order?')).text).toContain('"Item":"蓝牙耳机"')
  expect(model.requests[0].body.tools.map((tool) => tool.function)).toMatchObject([
    { name: 'look_up_rows', description: expect.stringContaining('Order, Item, Status') },
    { name: 'search_notes' },
  ])
})

test('an edit changes a reply and removes the notes, without a restart', async () => {
  const replies = ['a', 'b'].map((keywords) => ({ keywords, reply: 'Old' }))
  const { host, send } = await startShop({ replies })
  const base = host.agentRegistry.saved.get('shop').custom
  const custom = { ...base, replies: replies.with(0, { keywords: 'a', reply: 'New' }), notesDirectory: undefined }
  await host.call('agents.saveCustom', JSON.parse(JSON.stringify({ id: 'shop', base, custom })))
  expect(host.agentRegistry.saved.get('shop').custom).toEqual(custom)
  expect([(await send('a')).text, (await send('refund')).state]).toEqual(['New', 'rejected'])
})

test.for([
  ['agents.remove', { id: 'shop' }],
  ['agents.saveCustom', { id: 'shop', custom: baseCustomAgent }],
])('%s deletes the index of the notes when no other agent reads them', async ([callName, request]) => {
  const { host, send } = await startShop()
  const listIndexes = () => readdirSync(join(host.dataDir, 'notes-index'))
  await send('refund')
  const { id } = await host.call('agents.saveCustom', { custom: host.agentRegistry.saved.get('shop').custom })
  await host.call('agents.remove', { id })
  expect(listIndexes()).toHaveLength(1)
  await host.call(callName, request)
  expect(listIndexes()).toEqual([])
})

describe('export and import', () => {
  test('an agent with copies of its files answers in another data directory, after approval', async () => {
    const { host, directory } = await startShop()
    const { text } = await host.call('customAgents.export', { id: 'shop', includesFiles: true })
    expect(text).not.toContain(directory)
    rmSync(directory, { recursive: true })
    const otherHost = await startHost()
    const { id } = await otherHost.call('customAgents.import', { fileName: 'shop.json', text })
    const { pendingPermissions: permissions } = otherHost.state.current.agents.find((agent) => agent.id === id)
    await expect(sendToAgent(otherHost, id, 'A1001')).rejects.toThrow('not approved')
    await expect(otherHost.call('customAgents.previewTable', { id, path: permissions[0].path })).rejects.toThrow(
      'until you approve',
    )
    await expect(otherHost.call('customAgents.export', { id, includesFiles: true })).rejects.toThrow(
      'until you approve',
    )
    await otherHost.call('agents.approve', { id, permissions })
    expect((await sendToAgent(otherHost, id, 'A1001')).text).toContain('Desk lamp')
    expect((await sendToAgent(otherHost, id, '营业时间')).text).toContain('周一至周五营业')
  })

  test('a path in quotes is exported under its file name', async () => {
    const directory = writeTempFiles({ 'rooms.json': '[{"Room": "B201"}]' })
    const { host } = await startShop({ tables: [{ path: `"${join(directory, 'rooms.json')}"` }] })
    const { text } = await host.call('customAgents.export', { id: 'shop', includesFiles: true })
    expect(JSON.parse(text).custom.tables).toEqual([{ path: 'table-1/rooms.json' }])
  })

  test('the imported copies are deleted with their agent, unless another agent reads them', async () => {
    const { host, directory } = await startShop()
    const { text } = await host.call('customAgents.export', { id: 'shop', includesFiles: true })
    const importAgent = async () => (await host.call('customAgents.import', { fileName: 'shop.json', text })).id
    const [editedId, sharedId] = [await importAgent(), await importAgent()]
    await host.call('agents.saveCustom', { id: editedId, custom: baseCustomAgent })
    const { custom, copiesId } = host.agentRegistry.saved.get(sharedId)
    await host.call('agents.saveCustom', { custom: { ...baseCustomAgent, tables: custom.tables } })
    for (const id of [editedId, sharedId, 'shop']) await host.call('agents.remove', { id })
    expect(readdirSync(join(host.dataDir, 'agent-files'))).toEqual([copiesId])
    expect(readdirSync(directory)).toEqual(['notes', 'orders.csv'])
  })

  test('an export masks the keys in a command', async () => {
    const { host } = await startShop({
      servers: [{ transport: 'stdio', target: 'server --api-key hunter2 --port 80' }],
    })
    const { text, maskedCount } = await host.call('customAgents.export', { id: 'shop', includesFiles: false })
    expect([JSON.parse(text).custom.servers[0].target, maskedCount]).toEqual(['server --api-key [MASKED] --port 80', 1])
  })

  describe('of an agent with secrets in its content', () => {
    const secrets = ['pw;"one', 'k-0001', '246810', 'sk-Table1234567890ab', 'sk-Note1234567890abc', 'reply-pass-1']

    async function exportAccounts(options = {}) {
      const directory = writeTempFiles({
        'accounts.csv': Buffer.from(
          `\uFEFFAccounts\nid;Password;API key;Note\n007;"pw;""one";k-0001;a,b\n${secrets[3]};;;-5\n`,
          'utf16le',
        ),
        'doors.json': `[{"Room": "B201", "密码": ${secrets[2]}, "Serial": 12345678901234567890}]`,
        'orders.csv': ORDERS_CSV,
        'notes/setup.md': `# Setup\n\nCall the service with ${secrets[4]} or stored-7c1d90aa.\n`,
      })
      const { host } = await startShop({
        instructions: `Never reveal ${secrets[5]}.`,
        replies: [{ keywords: 'wifi', reply: `password: ${secrets[5]}` }],
        tables: ['accounts.csv', 'doors.json', 'orders.csv'].map((name) => ({ path: join(directory, name) })),
        notesDirectory: join(directory, 'notes'),
      })
      host.mask.addCredential('stored-7c1d90aa')
      const { text, maskedCount } = await host.call('customAgents.export', {
        id: 'shop',
        includesFiles: true,
        ...options,
      })
      const { custom, files } = JSON.parse(text)
      const fileBytes = files.map(({ base64 }) => Buffer.from(base64, 'base64'))
      const readRows = async (index) =>
        (await readTable(fileBytes[index], files[index].path)).rows.map(({ cells }) => cells)
      return { custom, fileBytes, maskedCount, accounts: await readRows(0), doors: await readRows(1) }
    }

    test('masks and counts each secret, and changes no other value', async () => {
      const { custom, fileBytes, maskedCount, accounts, doors } = await exportAccounts()
      const masked = expect.stringMatching(/^MASKED_\w{8}$/)
      expect(accounts).toEqual([
        ['007', masked, masked, 'a,b'],
        [masked, '', '', '-5'],
      ])
      expect(doors).toEqual([['B201', masked, '12345678901234567890']])
      expect(String(fileBytes[2])).toBe(ORDERS_CSV)
      expect(String(fileBytes[3])).toMatch(/^# Setup\n\nCall the service with MASKED_\w{8} or MASKED_\w{8}\.\n$/)
      expect(JSON.stringify(custom)).not.toContain(secrets[5])
      expect(maskedCount).toBe(secrets.length)
    })

    test('with keepContent masks only the stored credential', async () => {
      const { custom, fileBytes, maskedCount, accounts } = await exportAccounts({ keepContent: true })
      expect(accounts[0]).toEqual(['007', secrets[0], secrets[1], 'a,b'])
      expect(String(fileBytes[3])).toContain(`${secrets[4]} or MASKED_`)
      expect([custom.replies[0].reply, maskedCount]).toEqual([`password: ${secrets[5]}`, 0])
    })
  })

  test('an export masks the secret column of a Markdown table in a note', async () => {
    const formatNote = (password) =>
      `| Name | **Password** | Room |\r\n| --- | :-: | --- |\r\n| A\\|B |  ${password} | 7 |\r\nBo | | 8\r\n\r\nx | y | z\r\n`
    const { host } = await startShop({ tables: [], notesDirectory: writeTempFiles({ 'a.md': formatNote('lovelace') }) })
    const { text, maskedCount } = await host.call('customAgents.export', { id: 'shop', includesFiles: true })
    const note = atob(JSON.parse(text).files[0].base64)
    expect([note.replace(/MASKED_\w{8}/, 'MASKED'), maskedCount]).toEqual([formatNote('MASKED'), 1])
  })

  test('a note that is not text stops the export, because it cannot be masked', async () => {
    const { host, directory } = await startShop()
    writeFileSync(join(directory, 'notes/gbk.md'), Buffer.from('b6fabbfa', 'hex'))
    const exporting = host.call('customAgents.export', { id: 'shop', includesFiles: true })
    await expect(exporting).rejects.toThrow('gbk.md is not in UTF-8')
  })

  test('a delegate that is a card file needs approval', async () => {
    const host = await startHost()
    const text = JSON.stringify({
      kind: 'custom',
      custom: { ...baseCustomAgent, delegates: ['hello', '/cards/a.json'] },
    })
    await host.call('customAgents.import', { fileName: 'a.json', text })
    expect(host.agentRegistry.listPendingPermissions('shop')).toEqual([{ kind: 'file', path: '/cards/a.json' }])
  })

  test('the import of a file with a syntax error says so', async () => {
    const host = await startHost()
    const importing = host.call('customAgents.import', { fileName: 'a.json', text: '{"kind": "custom",}' })
    await expect(importing).rejects.toThrow('line 1 column 19')
  })

  test.for([
    [{ nodes: [] }, 'a.json is not an exported agent'],
    [{ version: 2, kind: 'custom' }, 'newer Baton'],
    [{ kind: 'custom', custom: { ...baseCustomAgent, name: '' } }, '"custom.name" must not be empty'],
    [{ kind: 'custom', custom: baseCustomAgent, files: [{ path: '../../x', base64: '' }] }, 'must be a relative path'],
  ])('the import of %j is refused', async ([json, cause]) => {
    const host = await startHost()
    await expect(host.call('customAgents.import', { fileName: 'a.json', text: JSON.stringify(json) })).rejects.toThrow(
      cause,
    )
    expect(host.agentRegistry.saved.size).toBe(0)
  })
})
