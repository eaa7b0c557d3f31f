import { mkdirSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { createTempDirectory } from '../../support/cli'
import { startPeer } from '../../support/host'
import { browserTest, openWindow } from '../../support/window'
import { getButton, getField, startHttpServer } from './helpers'

async function openSettings(page, tab = 'Model') {
  await getButton(page, 'Settings').click()
  const dialog = page.getByRole('dialog', { name: 'Settings' })
  await dialog.getByRole('tab', { name: tab }).click()
  return dialog
}

const readStoredJson = (directory) =>
  readdirSync(directory)
    .filter((name) => name.endsWith('.json'))
    .map((name) => readFileSync(join(directory, name), 'utf8'))
    .join()

const completion = { choices: [{ index: 0, message: { role: 'assistant', content: 'ok' }, finish_reason: 'stop' }] }

browserTest('Save and test reports a wrong key, and a key is written to disk only with Remember keys', async () => {
  const model = await startHttpServer(({ headers }) =>
    headers.authorization === 'Bearer sk-right-key-123' ? [200, completion] : [401, { error: { message: 'Bad key' } }],
  )
  const env = { BATON_DATA_DIR: createTempDirectory() }
  const { page } = await openWindow({ env })
  const settings = await openSettings(page)
  await getField(settings, 'Provider').selectOption('DeepSeek')
  expect(await getField(settings, 'Base URL').inputValue()).toContain('api.deepseek.com')
  await getField(settings, 'API key').fill('sk-meant-for-deepseek')
  await getField(settings, 'Provider').selectOption('Custom')
  expect(await getField(settings, 'API key').inputValue()).toBe('')

  await getField(settings, 'Base URL').fill(`${model.origin}/v1`)
  await getField(settings, 'Model name').fill('small')
  await getField(settings, 'API key').fill('sk-wrong-key-123')
  await getButton(settings, 'Save and test').click()
  expect(await settings.getByRole('alert').innerText()).toMatch(/key/)
  await getField(settings, 'API key').fill('sk-right-key-123')
  await getButton(settings, 'Save and test').click()
  await settings.getByRole('status').waitFor()
  expect(await getField(settings, 'API key').inputValue()).toBe('')
  expect(readStoredJson(env.BATON_DATA_DIR)).not.toContain('sk-right-key-123')

  await settings.getByRole('switch', { name: 'Remember keys' }).click()
  await getButton(settings, 'Save').click()
  await expect.poll(() => readStoredJson(env.BATON_DATA_DIR)).toContain('sk-right-key-123')
})

browserTest('values from the environment are marked, and cannot be edited', async () => {
  const { origin } = await startHttpServer(() => [404])
  const { page } = await openWindow({ env: { LLM_BASE_URL: origin, LLM_MODEL: 'tiny', LLM_API_KEY: 'sk-from-env' } })
  const settings = await openSettings(page)
  expect(await getField(settings, 'Model name').inputValue()).toBe('tiny')
  for (const name of ['Model name', 'Base URL', 'API key'])
    expect(await getField(settings, name).isDisabled()).toBe(true)
  await settings.getByText('Set by LLM_MODEL in the environment.').waitFor()
  expect(await page.content()).not.toContain('sk-from-env')
})

browserTest(
  'an invalid value is rejected by field name, the other edits are kept, and Cancel changes nothing',
  async () => {
    const { page } = await openWindow()
    const settings = await openSettings(page, 'Network')
    await getField(settings, 'Idle timeout (seconds)').fill('42')
    await getField(settings, 'Connect timeout (seconds)').fill('soon')
    await getButton(settings, 'Save').click()
    expect(await settings.getByRole('alert').innerText()).toContain('Connect timeout (seconds) must be a number')
    await getField(settings, 'Connect timeout (seconds)').fill('2.5')
    await getButton(settings, 'Save').click()

    await openSettings(page, 'Network')
    await getField(settings, 'Idle timeout (seconds)').fill('7')
    await getButton(settings, 'Cancel').click()
    await openSettings(page, 'Network')
    expect(await getField(settings, 'Idle timeout (seconds)').inputValue()).toBe('42')
    expect(await getField(settings, 'Connect timeout (seconds)').inputValue()).toBe('2.5')
  },
)

browserTest('a library directory can be typed or browsed to, and a missing one is rejected', async () => {
  const env = { BATON_DATA_DIR: createTempDirectory(), HOME: createTempDirectory() }
  const root = createTempDirectory()
  mkdirSync(join(root, '笔记'))
  const { page } = await openWindow({ env })
  const settings = await openSettings(page, 'Research')
  await getButton(settings, 'Add a directory…').click()
  const picker = page.getByRole('dialog', { name: 'Choose a directory' })
  await getField(picker, 'Path').fill(join(root, 'missing'))
  await getField(picker, 'Path').press('Enter')
  expect(await picker.getByRole('alert').innerText()).toContain('missing')
  await getField(picker, 'Path').fill(root)
  await getField(picker, 'Path').press('Enter')
  await getButton(picker, '笔记').click()
  await getButton(picker, 'Choose this directory').click()
  await settings.getByText(join(root, '笔记')).waitFor()
  await getButton(settings, 'Save').click()
  await expect.poll(() => readStoredJson(env.BATON_DATA_DIR)).toContain('笔记')
})

browserTest('a search key is tested against its own base URL, and can be deleted', async () => {
  const search = await startHttpServer(() => [200, { query: 'a', results: [], images: [], response_time: 0 }])
  const { page } = await openWindow()
  const settings = await openSettings(page, 'Research')
  await getField(settings, 'Tavily base URL').fill(search.origin)
  await getField(settings, 'Tavily API key').fill('tvly-test-key-123')
  await getButton(settings, 'Save and test').click()
  await settings.getByRole('status').waitFor()
  expect(search.requests.at(-1).headers.authorization).toBe('Bearer tvly-test-key-123')
  await getButton(settings, 'Forget').click()
  await getButton(settings, 'Save').click()
  await openSettings(page, 'Research')
  expect(await getField(settings, 'Tavily API key').getAttribute('placeholder')).toBe('Paste the key')
})

browserTest('an invalid proxy URL is rejected, and a saved proxy password is not shown again', async () => {
  const env = { BATON_DATA_DIR: createTempDirectory() }
  const { page } = await openWindow({ env })
  const dialog = await openSettings(page, 'Network')
  await getField(dialog, 'Proxy').fill('ftp://127.0.0.1:3128')
  await getButton(dialog, 'Save').click()
  expect(await dialog.getByRole('alert').innerText()).toContain('Proxy is not a valid proxy URL')
  await getField(dialog, 'Proxy').fill('http://alice:proxy-secret@127.0.0.1:3128')
  await dialog.getByRole('switch', { name: 'Remember keys' }).waitFor()
  await getButton(dialog, 'Save').click()
  await dialog.waitFor({ state: 'hidden' })
  await openSettings(page, 'Network')
  await expect.poll(() => getField(dialog, 'Proxy').inputValue()).toBe('http://alice@127.0.0.1:3128')
  expect(readStoredJson(env.BATON_DATA_DIR)).not.toContain('proxy-secret')
})

browserTest('an unreadable CA file and a non-HTTP after-sales URL are rejected', async () => {
  const { page } = await openWindow()
  const dialog = await openSettings(page, 'Network')
  await getField(dialog, 'Certificate authority file').fill(join(createTempDirectory(), 'missing.pem'))
  await getButton(dialog, 'Save').click()
  await dialog.getByText('missing.pem: there is no such file').waitFor()
  await getField(dialog, 'Certificate authority file').fill('')
  await getField(dialog, 'After-sales address').fill('ftp://desk')
  await getButton(dialog, 'Save').click()
  await dialog.getByText('is not an HTTP address').waitFor()
})

browserTest('Stop ends a stalled Save and test, and closes its connection', async () => {
  const server = await startPeer(() => {})
  const { page } = await openWindow({ env: { LLM_BASE_URL: server.origin, LLM_MODEL: 'stalled' } })
  const settings = await openSettings(page)
  await getButton(settings, 'Save and test').click()
  await expect.poll(() => server.requests.length, { timeout: 20_000 }).toBe(1)
  await getButton(settings, 'Stop').click()
  await getButton(settings, 'Stop').waitFor({ state: 'detached' })
  await expect.poll(() => server.requests[0].socket.destroyed, { timeout: 20_000 }).toBe(true)
  expect(await settings.getByRole('alert').count()).toBe(0)
})
