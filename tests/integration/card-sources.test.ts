import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { discoverAgents } from '../../src/cli/actions/discover-agents'
import { A2AClient } from '../../src/core/client/a2a-client'
import { createTempDirectory } from '../support/cli'
import { NACOS_TOKEN, startFakeNacos } from '../support/fake-nacos'
import { readAllFiles, startHost } from '../support/host'
import { createCard, startStubServer } from '../support/stub-agent'

/** No test sends a request to it. */
const ENDPOINT = 'http://127.0.0.1:9/a2a'
const PASSWORD = 'p&ss w0rd:密'
const login = { user: 'nacos', password: PASSWORD }

function writeTempFile(content) {
  const path = join(createTempDirectory(), 'agents.json')
  writeFileSync(path, content)
  return path
}

const discover = (host, registry, params = {}) => discoverAgents(async () => host, { registry, ...params })

const getNames = ({ agents }) => agents.map(({ name }) => name)

test('a card file is located at its endpoint, and headers belong to that origin or to the overriding one', async () => {
  const host = await startHost()
  const path = writeTempFile(`\uFEFF${JSON.stringify(createCard(ENDPOINT, { version: undefined }))}`)
  const headers = [['X-Key', 'secret-key']]
  const address = await host.locate(path, headers)
  expect(host.credentials.get(address.id).origins).toEqual(['http://127.0.0.1:9'])
  const transport = host.createTrace('check', 'card')
  expect((await A2AClient.discover(transport, address)).agent.endpoint).toBe(ENDPOINT)
  expect(transport.trace.exchanges).toEqual([])
  expect(transport.trace.findings).toMatchObject([{ rule: 'card-field-missing', path: 'version' }])
  const overridden = await host.locate(path, headers, { endpoint: 'http://127.0.0.1:7/rpc' })
  expect(host.credentials.get(overridden.id).origins).toEqual(['http://127.0.0.1:7'])
})

test('a missing or unusable card file is rejected with its cause', async () => {
  const host = await startHost()
  for (const path of ['card.json', 'cards/Card.JSON', './card'])
    await expect(host.locate(path)).rejects.toThrow(`Could not read ${path}: there is no such file`)
  await expect(host.locate(writeTempFile('[]'))).rejects.toThrow('is not an Agent Card')
  await expect(host.locate(writeTempFile(Buffer.from('{"name":"\xcc\xec"}', 'latin1')))).rejects.toThrow('as UTF-8')
  await expect(host.locate(writeTempFile(JSON.stringify(createCard('/a2a'))))).rejects.toThrow('no absolute URL')
  expect(await host.locate('127.0.0.1:9/card.json')).toEqual({ id: '127.0.0.1:9', url: '127.0.0.1:9/card.json' })
})

test('a saved agent keeps its provided card after a restart', async () => {
  const card = createCard(ENDPOINT)
  const firstHost = await startHost()
  const { id } = await firstHost.call('agents.saveRemote', { url: ENDPOINT, card, isCardProvided: true })
  await firstHost.close()
  const secondHost = await startHost({ dataDir: firstHost.dataDir })
  expect(await secondHost.locate(id)).toMatchObject({ url: ENDPOINT, providedCard: card })
})

test('every page of a Nacos namespace is listed, and each URL locates the card that the registry holds', async () => {
  const cards = Array.from({ length: 205 }, (_, index) => createCard(ENDPOINT, { name: `天气 & ${index}` }))
  const nacos = await startFakeNacos({ team: cards })
  const host = await startHost()
  expect(getNames(await discover(host, nacos.origin))).toEqual([])
  for (const path of ['', '/nacos/', '/nacos/v3/admin/ai/a2a/list'])
    expect((await discover(host, nacos.origin + path, { namespace: 'team' })).agents).toHaveLength(205)
  const { agents } = await discover(host, `${nacos.origin}?namespaceId=team`, { search: '204 FORECAST' })
  expect(agents).toHaveLength(1)
  expect((await host.locate(agents[0].url)).providedCard).toEqual(cards[204])
  cards.pop()
  await expect(host.locate(agents[0].url)).rejects.toThrow('HTTP 404: Agent not found')
})

test('a Nacos login is reported when missing or wrong, and is in no result or file', async () => {
  const card = createCard(ENDPOINT)
  const nacos = await startFakeNacos({ public: [card] }, { password: PASSWORD, deniedNamespace: 'hr' })
  const host = await startHost()
  await expect(discover(host, nacos.origin)).rejects.toThrow(/requires a login.*--user/)
  const wrongLogin = { login: { ...login, password: 'wrong' } }
  await expect(discover(host, nacos.origin, wrongLogin)).rejects.toThrow('refused the login of “nacos”')
  await expect(discover(host, nacos.origin, { login, namespace: 'hr' })).rejects.toThrow('authorization failed')
  const listing = await discover(host, nacos.origin.replace('//', `//nacos:${encodeURIComponent(PASSWORD)}@`))
  const windowListing = await host.call('registries.list', { url: nacos.origin, login })
  const entryUrl = windowListing.agents[0].url
  expect(await host.call('registries.readCard', { url: nacos.origin, entryUrl, login })).toEqual(card)
  await expect(host.locate(entryUrl)).rejects.toThrow(/requires a login.*baton discover/)
  await nacos.close()
  expect((await host.locate(listing.agents[0].url)).providedCard).toEqual(card)
  await host.close()
  const exposedText = JSON.stringify([listing, windowListing, host.state.current]) + readAllFiles(host.dataDir)
  expect(exposedText).not.toContain('w0rd')
  expect(exposedText).not.toContain(NACOS_TOKEN)
})

test('a list may mix addresses and cards, and an unusable entry is skipped with a warning', async () => {
  const entries = [
    '127.0.0.1:9',
    { name: 'Named', url: 'http://127.0.0.1:9/named' },
    createCard(ENDPOINT, { name: 'Twin, 1 #+%' }),
    { card: createCard(`${ENDPOINT}/2`, { name: 'Twin, 1 #+%' }) },
    'file:///card.json',
    7,
  ]
  const server = await startStubServer(() => ({ '/list': { agents: entries } }))
  const host = await startHost()
  for (const registry of [`${server.origin}/list`, writeTempFile(JSON.stringify(entries))]) {
    const { agents, warnings } = await discover(host, registry)
    const addresses = await Promise.all(agents.map(({ url }) => host.locate(url)))
    const expectedUrls = ['http://127.0.0.1:9/', 'http://127.0.0.1:9/named', ENDPOINT, `${ENDPOINT}/2`]
    expect(addresses.map(({ url }) => url)).toEqual(expectedUrls)
    expect(warnings.map(({ en }) => en.slice(0, 7))).toEqual(['Entry 5', 'Entry 6'])
    await expect(host.locate(`${registry}#agent=Absent`)).rejects.toThrow('no card named “Absent”')
  }
})

test('the pages and redirects of a list are followed, and its credential reaches no other origin', async () => {
  const otherServer = await startStubServer(() => ({ '/last': [{ name: 'Third', url: ENDPOINT }] }))
  const server = await startStubServer(() => ({
    '/list': { agents: [{ name: 'First', url: '/first' }], nextPageToken: 'b' },
    '/list?pageToken=b': { agents: [{ name: 'Second', url: ENDPOINT }], next: '/moved' },
    '/moved': (reply) => reply.redirect(302, `${otherServer.origin}/last`),
  }))
  const listing = await discover(await startHost(), `${server.origin}/list`, { headers: [['X-Key', 'secret-key']] })
  expect(getNames(listing)).toEqual(['First', 'Second', 'Third'])
  expect(listing.agents[0].url).toBe(`${server.origin}/first`)
  expect(server.requests.map(({ headers }) => headers['x-key'])).toEqual(Array(3).fill('secret-key'))
  expect(otherServer.requests[0].headers).not.toHaveProperty('x-key')
})

test('an address that is no registry, and an error that echoes the credential, are reported with the cause', async () => {
  const server = await startStubServer(() => ({
    '/page': (reply) => reply.body(200, 'text/html', '<html></html>'),
    '/private': (reply, { headers }) => reply.json({ message: `Bad token ${headers.authorization}` }, 401),
  }))
  const host = await startHost()
  await expect(discover(host, `${server.origin}/page`)).rejects.toThrow('neither a JSON list of agents nor a Nacos')
  const headers = [['Authorization', 'Bearer secret-token']]
  await expect(discover(host, `${server.origin}/private`, { headers })).rejects.toThrow('Bad token Bearer ***)')
})

test('a password without a user name is rejected if it cannot be a token, and is not sent', async () => {
  const host = await startHost()
  const { origin, requests } = await startStubServer(() => ({}))
  const listAgents = async () => host.call('registries.list', { url: origin, token: PASSWORD })
  await expect(listAgents).rejects.toThrow('also give the user name')
  expect(requests).toEqual([])
})
