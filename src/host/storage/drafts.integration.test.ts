import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startHost } from '../../../tests/support/host'
import { formatDraftKey } from '../../core/host-api/drafts'

const saveDraft = (host, key, value, revision = '1') =>
  host.call('drafts.save', { key: formatDraftKey(key), value, revision })

const listValues = async (host) =>
  (await host.call('drafts.listChanges', { knownRevisions: {} })).map(({ value }) => value).sort()

const countDraftFiles = (host) => readdirSync(join(host.dataDir, 'drafts')).length

function storeTrace(host) {
  const log = host.createLog('conversation', 'Title')
  log.append({ type: 'run-cancel', t: 1 })
  log.flush()
  return log.header.id
}

test('another host on the data directory lists only the drafts that changed or were deleted', async () => {
  const first = await startHost()
  const [textKey, dataKey, formKey] = [
    ['agent', 'writer', 'text'],
    ['agent', 'writer', 'data'],
    ['app', 'form'],
  ]
  for (const key of [textKey, dataKey, formKey]) await saveDraft(first, key, '草稿')
  const second = await startHost({ dataDir: first.dataDir })
  expect(await listValues(second)).toEqual(['草稿', '草稿', '草稿'])

  await saveDraft(first, textKey, 'edited', '2')
  await saveDraft(first, dataKey, undefined)
  await second.reloadStorage()
  expect(second.state.current.draftsChanged).toBe(1)
  const knownRevisions = Object.fromEntries([textKey, dataKey, formKey].map((key) => [formatDraftKey(key), '1']))
  expect(await second.call('drafts.listChanges', { knownRevisions })).toEqual([
    { key: formatDraftKey(textKey), revision: '2', value: 'edited' },
    { key: formatDraftKey(dataKey), revision: '' },
  ])
})

test('the drafts of a deleted agent, flow or trace are deleted, and a late save does not restore them', async () => {
  const host = await startHost()
  const agent = await host.call('agents.saveRemote', { url: 'http://127.0.0.1:9' })
  const flow = await host.call('flows.save', { flow: { version: 1, name: 'Flow', nodes: [], edges: [] } })
  const trace = { id: storeTrace(host) }
  for (const [kind, { id }] of Object.entries({ agent, flow, trace })) await saveDraft(host, [kind, id], kind)
  await saveDraft(host, ['agent', 'writer'], 'kept')
  expect(await listValues(host)).toEqual(['agent', 'flow', 'kept', 'trace'])

  await host.call('agents.remove', agent)
  await host.call('flows.remove', flow)
  await host.call('traces.remove', trace)
  await saveDraft(host, ['flow', flow.id], 'late')
  expect(await listValues(host)).toEqual(['kept'])
  expect(countDraftFiles(host)).toBe(1)
})

test('the draft of a trace whose file was deleted while Baton was closed is deleted at the next start', async () => {
  const first = await startHost()
  const traceId = storeTrace(first)
  await saveDraft(first, ['trace', traceId], 'answer')
  await first.close()
  rmSync(first.traces.getPath(traceId))
  const second = await startHost({ dataDir: first.dataDir })
  expect(await listValues(second)).toEqual([])
  await expect.poll(() => countDraftFiles(second)).toBe(0)
})
