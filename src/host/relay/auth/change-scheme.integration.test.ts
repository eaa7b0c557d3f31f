import { expect, test } from 'vitest'
import { createHttpRequest, sendAndWait, startHost, startPeer } from '../../../../tests/support/host'

async function startOAuthAgent() {
  const [host, agent, issuer] = await Promise.all([
    startHost(),
    startPeer(),
    startPeer((_request, response) =>
      response.end(JSON.stringify({ access_token: 'token-123', token_type: 'Bearer' })),
    ),
  ])
  const scheme = { type: 'oauth2', tokenUrl: issuer.origin, clientId: 'baton', clientSecret: 'old123', scope: 'read' }
  const credential = { scheme, headers: [['X-Tenant', 'acme-123']] }
  const { id } = await host.call('agents.saveRemote', { url: agent.origin, credential })
  const sendRequest = (to) => sendAndWait(host.createTrace('check', 'test'), createHttpRequest(agent.origin, { to }))
  const getSummary = () => host.state.current.agents.find((entry) => entry.id === id).credential
  return { host, agent, issuer, id, sendRequest, getSummary }
}

test('changing the client secret keeps the other fields and the headers, and no secret reaches the window', async () => {
  const { host, agent, issuer, id, sendRequest, getSummary } = await startOAuthAgent()
  const { revision } = getSummary()
  await host.call('agents.changeScheme', { id, schemeChanges: { clientSecret: 'new456' } })
  await sendRequest(id)
  expect(issuer.requests[0].headers.authorization).toBe(`Basic ${btoa('baton:new456')}`)
  expect(agent.requests[0].headers).toMatchObject({ authorization: 'Bearer token-123', 'x-tenant': 'acme-123' })
  expect(getSummary().publicFields).toEqual({ tokenUrl: issuer.origin, clientId: 'baton', scope: 'read' })
  expect(getSummary().revision).not.toBe(revision)
  expect(JSON.stringify(host.state.current)).not.toMatch(/old123|new456|acme-123/)
})

test('a trial applies the changes without storing them', async () => {
  const { host, agent, issuer, id, sendRequest } = await startOAuthAgent()
  const trial = await host.call('agents.trial', { url: agent.origin, like: id, schemeChanges: { clientId: 'other' } })
  await sendRequest(trial.id)
  await sendRequest(id)
  expect(issuer.requests.map(({ headers }) => atob(headers.authorization.slice(6)))).toEqual([
    'other:old123',
    'baton:old123',
  ])
})

test('a token URL on another origin needs the client secret again, and one with a query is not shown', async () => {
  const { host, agent, issuer, id, getSummary } = await startOAuthAgent()
  const changeScheme = async (schemeChanges) => host.call('agents.changeScheme', { id, schemeChanges })
  await expect(changeScheme({ tokenUrl: agent.origin })).rejects.toThrow('Enter the client secret again')
  await changeScheme({ tokenUrl: `${issuer.origin}/token?key=abc` })
  expect(getSummary().publicFields).toEqual({ clientId: 'baton', scope: 'read' })
})
