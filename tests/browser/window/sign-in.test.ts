import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { createTempDirectory } from '../../support/cli'
import { readAllFiles, startHost } from '../../support/host'
import { startIdentityProvider, startProtectedAgent, submitProviderForms } from '../../support/identity-provider'
import { CERTIFICATE_PASSPHRASE, createClientCertificateFiles, startMutualTlsPeer } from '../../support/tls'
import { browserTest, openWindow } from '../../support/window'
import { createCard, getButton, getField, selectAgentMenuItem, startHttpServer } from './helpers'

async function submitAddress(page, address) {
  await getButton(page, 'Connect by URL').click()
  await getField(page, 'Address').fill(address)
  await getField(page, 'Address').press('Enter')
}

async function openProviderTab(page, issuer) {
  const link = page.getByRole('link', { name: `Open ${new URL(issuer).host}` })
  const [tab] = await Promise.all([page.context().waitForEvent('page'), link.click()])
  return tab
}

async function sendMessage(page, text) {
  await page.getByRole('textbox', { name: 'Message', exact: true }).fill(text)
  await page.keyboard.press('Enter')
}

browserTest(
  'a user signs in at a real provider by both flows, recovers from mistakes, and the window gets no token',
  async () => {
    const identityProvider = await startIdentityProvider()
    const { issuer, secrets, hooks } = identityProvider
    const agent = await startProtectedAgent(identityProvider)
    const env = { BATON_DATA_DIR: createTempDirectory() }
    const { page } = await openWindow({ env })
    const frames = []
    page.on('websocket', (socket) => socket.on('framereceived', ({ payload }) => frames.push(payload)))
    await page.reload()
    const dialog = page.getByRole('dialog')

    await submitAddress(page, agent.origin)
    await getButton(dialog, 'Sign in with a browser').click()
    await getButton(dialog, 'Add agent').click()
    await getField(dialog, 'Client ID').fill('batton')
    await getButton(dialog, 'Continue').click()
    await dialog.getByRole('alert').getByText('Check the client ID').waitFor()
    await getButton(dialog, 'Cancel').click()

    await page.getByRole('tab', { name: 'Conversation' }).click()
    await sendMessage(page, 'Is it raining?')
    await getButton(page, 'Sign in').click()
    expect(await getField(dialog, 'Client ID').inputValue()).toBe('batton')
    await getField(dialog, 'Client ID').fill('baton')
    await getButton(dialog, 'Continue').click()
    const refusedTab = await openProviderTab(page, issuer)
    await refusedTab.getByRole('link', { name: 'Cancel' }).click()
    await dialog.getByRole('alert').getByText('Access was refused').waitFor()

    await getButton(dialog, 'Continue').click()
    await (await openProviderTab(page, issuer)).close()
    const tab = await openProviderTab(page, issuer)
    await tab.locator('[name=login]').fill('安妮')
    await tab.locator('[name=password]').fill('any')
    await getButton(tab, 'Sign-in').click()
    await getButton(tab, 'Continue').click()
    await tab.getByText('Close this tab and return to Baton').waitFor()
    await dialog.getByText('Signed in as 安妮').waitFor()
    await getButton(dialog, 'Done').click()
    await sendMessage(page, 'And now?')
    await page.getByText('Hello 安妮, with openid offline_access forecast').first().waitFor()

    await selectAgentMenuItem(page, 'Weather', 'Manage the sign-in…')
    await getButton(dialog, 'Sign out').click()
    await dialog.getByText('the provider has revoked them').waitFor()
    await getField(dialog, 'Method').selectOption(`Device code · ${new URL(issuer).host}`)
    await getButton(dialog, 'Continue').click()
    const userCode = await dialog.getByText(/^[A-Z]{4}-[A-Z]{4}$/).innerText()
    await dialog.getByText(`${issuer}/device`, { exact: true }).waitFor()
    const deviceTab = await openProviderTab(page, issuer)
    await deviceTab.getByText(userCode).waitFor()
    await getButton(deviceTab, 'Continue').click()
    await deviceTab.getByRole('heading', { name: 'Authorize' }).waitFor()
    await getButton(deviceTab, 'Continue').click()
    await dialog.getByText('Signed in as 安妮').waitFor()
    await getButton(dialog, 'Done').click()

    // The agent rejects the access token, and the provider then refuses to refresh it.
    await identityProvider.provider.AccessToken.adapter.destroy(secrets.at(-3))
    hooks.interceptRequest = (context) => Object.assign(context, { status: 400, body: { error: 'invalid_grant' } })
    await sendMessage(page, 'Still there?')
    await expect.poll(() => getButton(page, 'Manage the sign-in').count()).toBe(2)
    await sendMessage(page, 'Hello?')
    await page.getByRole('alert').getByText('the sign-in has ended (invalid_grant)').waitFor()
    await getButton(page.getByRole('status').filter({ hasText: 'no longer signed in' }), 'Sign in').waitFor()

    const socketText = frames.join('')
    expect(socketText).toContain('access_token')
    const exposedText = socketText + readAllFiles(env.BATON_DATA_DIR)
    expect(secrets.filter((secret) => exposedText.includes(secret))).toEqual([])
  },
)

browserTest('a flow step offers a sign-in after a 401, and after the provider has ended the sign-in', async () => {
  const identityProvider = await startIdentityProvider()
  const { origin } = await startProtectedAgent(identityProvider)
  const dataDir = createTempDirectory()
  const setupHost = await startHost({ dataDir })
  const { id } = await setupHost.call('agents.saveRemote', { url: origin })
  const nodes = [
    { id: 'in', type: 'input' },
    { id: 'a', type: 'agent', agent: id },
    { id: 'out', type: 'output' },
  ]
  const edges = [
    { from: 'in', to: 'a' },
    { from: 'a', to: 'out' },
  ]
  mkdirSync(join(dataDir, 'flows'), { recursive: true })
  writeFileSync(join(dataDir, 'flows', 'rain.json'), JSON.stringify({ version: 1, name: 'Rain', nodes, edges }))
  // Each access token expires at once, and cannot be refreshed.
  identityProvider.provider.on('grant.success', (context) => {
    context.body = { ...context.body, expires_in: 0, refresh_token: undefined }
  })
  const { page } = await openWindow({ env: { BATON_DATA_DIR: dataDir } })
  await getButton(page, 'Rain').click()
  await getField(page, 'Flow input').fill('Is it raining?')
  await getButton(page, 'Run').click()
  await getButton(page, 'Sign in').click()
  await getField(page, 'Client ID').fill('baton')
  await getField(page, 'Issuer URL').fill(identityProvider.issuer)
  await getButton(page, 'Continue').click()
  await submitProviderForms(await page.getByRole('dialog').getByRole('link').getAttribute('href'))
  await getButton(page, 'Done').click()
  await getButton(page, 'Try this step again').click()
  await page.getByText('the sign-in has ended').first().waitFor()
  await getButton(page, 'Sign in').click()
  expect(await getField(page, 'Client ID').inputValue()).toBe('baton')
})

browserTest(
  'a conversation offers a sign-in when the card itself needs one, and the issuer can be entered',
  async () => {
    const { issuer } = await startIdentityProvider()
    const agent = await startHttpServer(() => [401])
    const env = { BATON_DATA_DIR: createTempDirectory() }
    const { page } = await openWindow({ env })
    await submitAddress(page, agent.origin)
    await getButton(page, 'Save anyway').click()
    await page.getByRole('tab', { name: 'Conversation' }).click()
    await sendMessage(page, 'Is it raining?')
    await getButton(
      page.getByRole('status').filter({ hasText: 'HTTP 401: it requires a credential' }),
      'Sign in',
    ).click()
    await getField(page, 'Client ID').fill('baton')
    await getField(page, 'Client secret').fill('typed-secret-1234')
    await getField(page, 'Issuer URL').fill(issuer)
    await getButton(page, 'Continue').click()
    const link = page.getByRole('link', { name: `Open ${new URL(issuer).host}` })
    const redirectUri = new URL(await link.getAttribute('href')).searchParams.get('redirect_uri')
    await getButton(page, 'Cancel').click()
    expect(await getField(page, 'Issuer URL').inputValue()).toBe(issuer)
    await expect.poll(() => fetch(redirectUri).catch(({ cause }) => cause.code)).toBe('ECONNREFUSED')

    await expect.poll(() => readAllFiles(join(env.BATON_DATA_DIR, 'drafts'))).toContain(issuer)
    await page.reload()
    await getButton(page, 'Sign in').click()
    await expect.poll(() => getField(page, 'Client ID').inputValue()).toBe('baton')
    expect(readAllFiles(env.BATON_DATA_DIR)).not.toContain('typed-secret-1234')
  },
)

browserTest(
  'an agent that requires a client certificate is connected after a wrong passphrase is corrected',
  async () => {
    const files = createClientCertificateFiles()
    const agent = await startMutualTlsPeer(files.certificate, (_, response) =>
      response.writeHead(200, { 'Content-Type': 'application/json' }).end(JSON.stringify(createCard(agent.origin))),
    )
    const { page } = await openWindow({ env: { NODE_EXTRA_CA_CERTS: agent.caFile } })
    const dialog = page.getByRole('dialog')
    await submitAddress(page, agent.origin)
    await dialog.getByRole('alert').getByText('requires a client certificate').waitFor()
    await getField(dialog, 'Method').selectOption('Client certificate')
    const [fileChooser] = await Promise.all([
      page.waitForEvent('filechooser'),
      dialog.getByRole('group', { name: 'Certificate file' }).getByRole('button').click(),
    ])
    await fileChooser.setFiles(files.pkcs12)
    await getButton(dialog, 'client.p12').waitFor()
    await getField(dialog, 'Passphrase').fill('wrong')
    await getButton(dialog, 'Try again').click()
    await dialog.getByRole('alert').getByText('Check the passphrase').waitFor()
    await getField(dialog, 'Passphrase').fill(CERTIFICATE_PASSPHRASE)
    await getButton(dialog, 'Try again').click()
    await getButton(dialog, 'Add agent').click()
    await page.getByText('Gives a forecast.').waitFor()
  },
)
