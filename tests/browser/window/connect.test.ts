import { readdirSync } from 'node:fs'
import { expect } from 'vitest'
import { createTempDirectory } from '../../support/cli'
import { browserTest, openWindow } from '../../support/window'
import { getAgentRow, getButton, createCard, selectAgentMenuItem, getField, startHttpServer } from './helpers'

async function submitAddress(page, address) {
  await getButton(page, 'Connect by URL').click()
  const dialog = page.getByRole('dialog')
  await getField(dialog, 'Address').fill(address)
  await getField(dialog, 'Address').press('Enter')
  return dialog
}

const getFoundAgent = (dialog) => dialog.getByRole('region', { name: 'Agent found' })

const createAuthHandler = (cardFields) => (request, origin) =>
  request.headers.authorization === 'Bearer right-token-123' ? [200, createCard(origin, cardFields)] : [401]

async function enterToken(dialog, token) {
  await getField(dialog, 'Method').selectOption('Bearer token')
  await getField(dialog, 'Token').fill(token)
}

browserTest(
  'each discovery request is displayed as it is sent, and the connection and its overrides persist across a restart',
  async () => {
    const cardGate = Promise.withResolvers()
    const agent = await startHttpServer(async ({ url }, origin) =>
      url === '/api/.well-known/agent.json' ? cardGate.promise.then(() => [200, createCard(`${origin}/api`)]) : [404],
    )
    const env = { BATON_DATA_DIR: createTempDirectory() }
    const { page, host } = await openWindow({ env })
    const dialog = await submitAddress(page, ` ${agent.origin.replace('http://', '')}/api `)
    const attempts = dialog.getByRole('list', { name: 'Attempts' })
    await expect.poll(() => attempts.innerText()).toMatch(/agent-card\.json\s+404[^]*agent\.json\s+Trying/)
    cardGate.resolve()
    expect(await getFoundAgent(dialog).innerText()).toMatch(/Weather[^]*A2A 0\.3/)

    await dialog.getByText('Name and overrides').click()
    await getField(dialog, 'Name').fill('My weather')
    await getField(dialog, 'Protocol version').selectOption('0.2.5')
    await getButton(dialog, 'Connect').click()
    expect(await getFoundAgent(dialog).innerText()).toContain('A2A 0.2.5')
    await getButton(dialog, 'Add agent').click()
    await getAgentRow(page, 'My weather').waitFor()
    await host.stop()

    const { page: reopenedPage } = await openWindow({ env })
    await selectAgentMenuItem(reopenedPage, 'My weather', 'Edit…')
    expect(await getField(reopenedPage, 'Protocol version').inputValue()).toBe('0.2.5')
  },
)

browserTest('a failure names its cause, and an agent that is unreachable can be saved anyway', async () => {
  const proxy = await startHttpServer(() => [200, '<!doctype html><title>Sign in</title>'])
  const { page } = await openWindow()
  const dialog = await submitAddress(page, 'not an address')
  const submitProxyAddress = async () => {
    await getField(dialog, 'Address').fill(proxy.origin)
    await getField(dialog, 'Address').press('Enter')
  }
  await dialog.getByRole('alert').getByText('is not an HTTP address').waitFor()
  await submitProxyAddress()
  await dialog
    .getByRole('alert')
    .getByText(/HTML|web page/)
    .waitFor()
  proxy.stop()
  await submitProxyAddress()
  await dialog
    .getByRole('alert')
    .getByText(/refused|listening/)
    .waitFor()
  await getButton(dialog, 'Save anyway').click()
  await page.getByRole('list', { name: 'Agents' }).getByText(new URL(proxy.origin).host).first().waitFor()
})

browserTest('a protected card is read with a credential, and cancelling stores nothing', async () => {
  const agent = await startHttpServer(createAuthHandler())
  const env = { BATON_DATA_DIR: createTempDirectory() }
  const { page } = await openWindow({ env })
  await getAgentRow(page, 'Writer').waitFor()
  const listDataFiles = () =>
    readdirSync(env.BATON_DATA_DIR, { recursive: true }).filter((name) => !name.startsWith('settings'))
  const initialFiles = listDataFiles()
  const dialog = await submitAddress(page, agent.origin)
  await getButton(dialog, 'Add credentials').waitFor()
  await enterToken(dialog, 'wrong-token-123')
  await getButton(dialog, 'Try again').click()
  await getButton(dialog, 'Check the credentials').waitFor()
  await enterToken(dialog, 'right-token-123')
  await getButton(dialog, 'Try again').click()
  await getFoundAgent(dialog).waitFor()
  await getButton(dialog, 'Cancel').click()
  expect(await getAgentRow(page, 'Weather').count()).toBe(0)
  expect(listDataFiles()).toEqual(initialFiles)

  await submitAddress(page, agent.origin)
  await getButton(dialog, 'Add credentials').waitFor()
  expect(agent.requests.at(-1).headers.authorization).toBeUndefined()
})

browserTest('trying another credential and cancelling keeps the saved one', async () => {
  const agent = await startHttpServer(createAuthHandler())
  const { page } = await openWindow()
  const dialog = await submitAddress(page, agent.origin)
  await enterToken(dialog, 'right-token-123')
  await getButton(dialog, 'Try again').click()
  await getButton(dialog, 'Add agent').click()

  await selectAgentMenuItem(page, 'Weather', 'Edit…')
  await enterToken(dialog, 'wrong-token-123')
  await getButton(dialog, 'Connect').click()
  await dialog.getByRole('alert').waitFor()
  await getButton(dialog, 'Cancel').click()
  await selectAgentMenuItem(page, 'Weather', 'Edit…')
  await getButton(dialog, 'Connect').click()
  await getFoundAgent(dialog).waitFor()
})

browserTest('a credential follows a redirect to another origin only once that origin is granted', async () => {
  const other = await startHttpServer(createAuthHandler())
  const first = await startHttpServer(({ url }) => [307, '', { location: other.origin + url }])
  const { page } = await openWindow()
  const dialog = await submitAddress(page, first.origin)
  await enterToken(dialog, 'right-token-123')
  await getButton(dialog, 'Try again').click()
  await dialog.getByRole('alert').waitFor()
  expect(first.requests.at(-1).headers.authorization).toBe('Bearer right-token-123')
  expect(other.requests.filter(({ headers }) => headers.authorization)).toEqual([])

  await dialog.getByRole('switch', { name: `Also send the credential to ${other.origin}` }).click()
  await getButton(dialog, 'Try again').click()
  await getButton(dialog, 'Add agent').click()
  await selectAgentMenuItem(page, 'Weather', 'Edit…')
  await dialog.getByText(`Sent only to ${first.origin}, ${other.origin}.`).waitFor()

  await getButton(dialog, `Withdraw ${other.origin}`).click()
  await dialog.getByText(`Sent only to ${first.origin}.`).waitFor()
  await getButton(dialog, 'Connect').click()
  await dialog.getByRole('alert').waitFor()
  expect(other.requests.at(-1).headers.authorization).toBeUndefined()
})

browserTest('the card’s security scheme prefills the form, and extra headers are validated and sent', async () => {
  const schemes = {
    securitySchemes: { k: { type: 'apiKey', in: 'header', name: 'X-Weather-Key' } },
    security: [{ k: [] }],
  }
  const agent = await startHttpServer((_request, origin) => [200, createCard(origin, schemes)])
  const { page } = await openWindow()
  const dialog = await submitAddress(page, agent.origin)
  await getButton(dialog, 'API key X-Weather-Key').click()
  await getField(dialog, 'Key').fill('weather-key-123')
  await getField(dialog, 'Extra headers').fill('\nX-Tenant acme')
  await getButton(dialog, 'Add agent').click()
  await dialog.getByText('Line 2 of the headers').waitFor()
  await getField(dialog, 'Extra headers').fill('X-Tenant: acme')
  await getButton(dialog, 'Add agent').click()

  await selectAgentMenuItem(page, 'Weather', 'Edit…')
  await getButton(dialog, 'Connect').click()
  await getFoundAgent(dialog).waitFor()
  expect(agent.requests.at(-1).headers).toMatchObject({ 'x-weather-key': 'weather-key-123', 'x-tenant': 'acme' })
})

browserTest('a password and OAuth2 client credentials each give access to a protected card', async () => {
  const issuer = await startHttpServer(() => [200, { access_token: 'right-token-123', token_type: 'Bearer' }])
  const basic = `Basic ${btoa('ada:open sesame')}`
  const agent = await startHttpServer((request, origin) =>
    request.headers.authorization === basic ? [200, createCard(origin)] : createAuthHandler()(request, origin),
  )
  const { page } = await openWindow()
  for (const [method, values] of Object.entries({
    'User and password': { User: 'ada', Password: 'open sesame' },
    'OAuth2 client credentials': { 'Token URL': issuer.origin, 'Client ID': 'baton', 'Client secret': 'secret-123' },
  })) {
    const dialog = await submitAddress(page, agent.origin)
    await getField(dialog, 'Method').selectOption(method)
    await getButton(dialog, 'Try again').click()
    await dialog.getByText(`Fill in “${Object.keys(values)[0]}”`).waitFor()
    for (const [name, value] of Object.entries(values)) await getField(dialog, name).fill(value)
    await getButton(dialog, 'Try again').click()
    await getFoundAgent(dialog).waitFor()
    await getButton(dialog, 'Cancel').click()
  }
  expect(issuer.requests).toHaveLength(1)
})
