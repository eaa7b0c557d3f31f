import { readFileSync } from 'node:fs'
import { expect } from 'vitest'
import { createTempDirectory } from '../../support/cli'
import { NACOS_TOKEN, startFakeNacos } from '../../support/fake-nacos'
import { readAllFiles } from '../../support/host'
import { createCard, createRpcHandler, startStubServer, wireEvents } from '../../support/stub-agent'
import { browserTest, openWindow } from '../../support/window'
import { getAgentRow, getButton, getField, waitForAppReady } from './helpers'

async function dropFile(page, name, text) {
  await waitForAppReady(page)
  await page.evaluate(
    (file) => {
      const dataTransfer = new DataTransfer()
      dataTransfer.items.add(new File([file.text], file.name))
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }))
    },
    { name, text },
  )
}

browserTest(
  'a dropped card is repaired, converted and connected without a request, and works after a restart',
  async () => {
    const handleRpc = createRpcHandler({ 'message/send': (reply) => reply.result(wireEvents.message('Sunny')) })
    const agent = await startStubServer(() => ({ '/a2a': handleRpc }))
    const card = createCard(`${agent.origin}/a2a`, {
      capabilities: { stateTransitionHistory: true },
      defaultInputModes: ['text'],
    })
    const cardText = JSON.stringify(card, null, 2)
    const env = { BATON_DATA_DIR: createTempDirectory() }
    const { page, host } = await openWindow({ env })
    await dropFile(page, 'weather.json', cardText.replace(',', ''))
    const editor = page.getByRole('dialog', { name: 'weather.json' })
    await editor.getByText('Line 3, column 3').waitFor()
    await getField(editor, 'Card JSON').fill(cardText)
    await editor.getByText('Line 11: defaultInputModes[0]').waitFor()
    await getButton(editor, 'Convert to 1.0').click()
    await editor.getByText('capabilities.stateTransitionHistory').waitFor()
    const [download] = await Promise.all([page.waitForEvent('download'), getButton(editor, 'Save as a file').click()])
    expect(JSON.parse(readFileSync(await download.path(), 'utf8')).supportedInterfaces[0].url).toBe(card.url)
    await getButton(editor, 'Undo').click()
    await getButton(editor, 'Connect with this card').click()
    await getButton(page, 'Connect').click()
    await getButton(page, 'Add agent').click()
    await getAgentRow(page, 'Weather').waitFor()
    await host.stop()
    expect(agent.requests).toEqual([])

    const { page: restartedPage } = await openWindow({ env })
    await getAgentRow(restartedPage, 'Weather').click()
    await restartedPage.getByRole('tab', { name: 'Conversation' }).click()
    await restartedPage.getByRole('textbox', { name: /^Message/ }).fill('hi')
    await restartedPage.keyboard.press('Enter')
    await restartedPage.getByText('Sunny').first().waitFor()
    expect(agent.requests.map(({ method }) => method)).toEqual(['message/send'])
  },
)

browserTest('a registry that requires a login keeps the typed input, and a search result is connected', async () => {
  const names = ['Weather', '天气预报', 'Translator']
  const cards = names.map((name) => createCard('http://127.0.0.1:9/a2a', { name }))
  const nacos = await startFakeNacos({ team: cards }, { password: 'secret-password' })
  const env = { BATON_DATA_DIR: createTempDirectory() }
  const { page, host } = await openWindow({ env })
  await getButton(page, 'Connect by URL').click()
  await getButton(page, 'Browse a registry').click()
  const browser = page.getByRole('dialog', { name: 'Browse a registry' })
  await getButton(browser, 'List Baton’s own agents').click()
  await browser.getByText('Hello', { exact: true }).waitFor()
  await dropFile(page, 'list.json', JSON.stringify([cards[2]]))
  await browser.getByText('1 of 1').waitFor()
  await getField(browser, 'Registry address').fill(nacos.origin)
  await getField(browser, 'Nacos namespace').fill('team')
  await getButton(browser, 'List agents').click()
  await browser.getByText('requires a login').waitFor()
  await getField(browser, 'Password or token').fill(NACOS_TOKEN)
  await getButton(browser, 'List agents').click()
  await browser.getByText('3 of 3').waitFor()
  await getField(browser, 'User name').fill('nacos')
  await getField(browser, 'Password or token').fill('secret-password')
  await getButton(browser, 'List agents').click()
  await browser.getByRole('searchbox').fill('天气')
  await browser.getByText('1 of 3').waitFor()
  await browser.getByText('天气预报').click()
  await expect.poll(() => getField(page, 'Address').inputValue()).toBe('http://127.0.0.1:9/a2a')
  await getButton(page, 'Connect').click()
  await getButton(page, 'Add agent').click()
  await getAgentRow(page, '天气预报').waitFor()
  await host.stop()
  expect(String(readAllFiles(env.BATON_DATA_DIR))).not.toContain('secret-password')
})
