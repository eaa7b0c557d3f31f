import { expect, test } from 'vitest'
import { startHost } from '../../support/host'
import { formatInlineFlow, formatTestFile } from './helpers'

const createText = (message, target = 'agent: hello') =>
  formatTestFile(target, `send: ${message}, expect: { state: completed }`)

test('two edits of one test file in two processes are both kept', async () => {
  const first = await startHost()
  const second = await startHost({ dataDir: first.dataDir })
  const baseText = createText('a')
  const { fileName } = await first.call('tests.create', { name: '../问候', text: baseText })
  await first.call('tests.save', { fileName, baseText, text: createText('b') })
  await second.call('tests.save', { fileName, baseText, text: createText('c') })
  await first.reloadStorage()
  const fileNames = first.state.current.tests.map((entry) => entry.fileName)
  expect(fileNames).toEqual(['问候-2.test.yaml', '问候.test.yaml'])
  const files = await Promise.all(fileNames.map((name) => first.call('tests.read', { fileName: name })))
  expect(files.map(({ text }) => text)).toEqual([createText('c'), createText('b')])
})

test('a test file whose URL has a credential or its placeholder is not saved', async () => {
  const host = await startHost()
  const url = 'http://127.0.0.1:1/?api_key=k3y9k3y9k3y9'
  for (const target of [`agent: ${url}`, formatInlineFlow(url), 'agent: http://127.0.0.1:1/?api_key=MASKED_0000000a']) {
    const text = createText('a', target)
    await expect(host.call('tests.create', { name: 'a', text })).rejects.toThrow('a:2: The URL has a credential')
  }
  expect(host.state.current.tests).toEqual([])
})

test('a call cannot name a file that is not a test file', async () => {
  const host = await startHost()
  for (const fileName of ['../keys.json', '..', '../a.test.yaml'])
    await expect(host.call('tests.read', { fileName })).rejects.toThrow('is not the name of a test file')
})
