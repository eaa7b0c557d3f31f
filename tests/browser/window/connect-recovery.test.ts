import { expect } from 'vitest'
import { createTempDirectory } from '../../support/cli'
import { browserTest, openWindow } from '../../support/window'
import { createCard, getAgentRow, getButton, getField, selectAgentMenuItem, startHttpServer } from './helpers'

browserTest(
  'each wait for a silent agent can be canceled, and the agent takes its card’s name once fixed',
  async () => {
    const silentAgent = await startHttpServer(() => new Promise(() => {}))
    const agent = await startHttpServer(({ method }, origin) =>
      method === 'GET' ? [200, createCard(origin)] : new Promise(() => {}),
    )
    const { page } = await openWindow()
    const dialog = page.getByRole('dialog')
    await getButton(page, 'Connect by URL').click()
    await getField(dialog, 'Address').fill(silentAgent.origin)
    await getButton(dialog, 'Connect').click()
    await dialog.getByText('Trying…').waitFor()
    await getButton(dialog, 'Stop waiting').click()
    await getButton(dialog, 'Save anyway').click()

    const cancelWait = (text) => getButton(page.getByRole('status').filter({ hasText: text }), 'Cancel').click()
    const canceledNotice = page.getByText('The request for the card was canceled')
    await page.getByRole('tab', { name: 'Card' }).click()
    await cancelWait('Reading the card…')
    await canceledNotice.waitFor()
    await page.getByRole('tab', { name: 'Conversation' }).click()
    await getField(page, 'Message').fill('Oslo?')
    await getButton(page, 'Send').click()
    await cancelWait('Reading the card…')
    await canceledNotice.waitFor()
    expect(await getField(page, 'Message').inputValue()).toBe('Oslo?')

    await page.getByRole('tab', { name: 'Card' }).click()
    await selectAgentMenuItem(page, silentAgent.origin, 'Edit…')
    await getField(dialog, 'Address').fill(agent.origin)
    await getButton(dialog, 'Save').click()
    const port = getAgentRow(page, 'Weather').getByText(`:${new URL(agent.origin).port}`, { exact: true })
    expect(
      await port.evaluate((element) => element.parentElement.scrollWidth - element.parentElement.clientWidth),
    ).toBe(0)

    await page.getByRole('tab', { name: 'Conversation' }).click()
    await getButton(page, 'List the agent’s tasks').click()
    await cancelWait('No response yet')
    await page
      .getByRole('group', { name: /Weather/ })
      .getByText('closed the connection')
      .waitFor()

    await getButton(page, 'Send').click()
    await getButton(page, 'Cancel task').click()
    await page.getByRole('button', { name: 'Cancel task', disabled: true }).waitFor()
    await getButton(page, 'Cancel task').waitFor({ state: 'detached' })
  },
)

browserTest('the verification of a signature whose key server is silent can be canceled and repeated', async () => {
  const keyServer = await startHttpServer(() => new Promise(() => {}))
  const header = Buffer.from(JSON.stringify({ alg: 'ES256', jku: keyServer.origin })).toString('base64url')
  const signatures = [{ protected: header, signature: 'AAAA' }]
  const agent = await startHttpServer((_, origin) => [200, createCard(origin, { signatures })])
  const { page } = await openWindow()
  await getButton(page, 'Connect by URL').click()
  await getField(page, 'Address').fill(agent.origin)
  await getButton(page, 'Connect').click()
  await page.getByRole('region', { name: 'Agent found' }).waitFor()
  await page.locator('[role=dialog] [type=submit]').click()
  const status = page.getByRole('status').filter({ hasText: 'Verifying the signature…' })
  for (const requestCount of [1, 2]) {
    await getButton(page, 'Verify').click()
    await expect.poll(() => keyServer.requests.length).toBe(requestCount)
    await getButton(status, 'Cancel').click()
    await status.waitFor({ state: 'detached' })
    expect(await page.getByRole('complementary').getByRole('alert').count()).toBe(0)
  }
})

browserTest('a wrong client secret is replaced alone, and is remembered across a restart on request', async () => {
  const issuer = await startHttpServer(({ headers }) =>
    headers.authorization === `Basic ${btoa('baton:right-secret')}`
      ? [200, { access_token: 'token-123', token_type: 'Bearer' }]
      : [401, { error: 'invalid_client' }],
  )
  const agent = await startHttpServer(({ headers }, origin) =>
    headers.authorization === 'Bearer token-123' ? [200, createCard(origin)] : [401],
  )
  const env = { BATON_DATA_DIR: createTempDirectory() }
  const { page, host } = await openWindow({ env })
  const dialog = page.getByRole('dialog')
  await getButton(page, 'Connect by URL').click()
  await getField(dialog, 'Address').fill(agent.origin)
  await dialog.getByText('Authentication').click()
  await getField(dialog, 'Method').selectOption('OAuth2 client credentials')
  const fields = { 'Token URL': issuer.origin, 'Client ID': 'baton', 'Client secret': 'wrong-secret' }
  for (const [name, value] of Object.entries(fields)) await getField(dialog, name).fill(value)
  const noticeBox = await dialog.getByText('this credential is lost when Baton stops').boundingBox()
  expect(noticeBox.y + noticeBox.height).toBeLessThan((await dialog.locator('.dialog-footer').boundingBox()).y)
  await getButton(dialog, 'Connect').click()
  await getButton(dialog, 'Save anyway').click()
  await page.getByRole('tab', { name: 'Card' }).click()
  await page.getByText('Could not get an OAuth2 token').waitFor()
  expect(await page.getByText('The credential is being withheld').count()).toBe(0)

  await selectAgentMenuItem(page, agent.origin, 'Edit…')
  expect(await getField(dialog, 'Client ID').inputValue()).toBe('baton')
  await getField(dialog, 'Client secret').fill('right-secret')
  await dialog.getByText('Remember keys on this computer').click()
  await getButton(dialog, 'Save').click()
  await getAgentRow(page, 'Weather').waitFor()
  await host.stop()

  const { page: reopenedPage } = await openWindow({ env })
  await selectAgentMenuItem(reopenedPage, 'Weather', 'Edit…')
  await getButton(reopenedPage.getByRole('dialog'), 'Connect').click()
  await reopenedPage.getByRole('region', { name: 'Agent found' }).waitFor()
})
