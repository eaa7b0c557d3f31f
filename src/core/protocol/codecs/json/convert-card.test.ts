import { expect, test } from 'vitest'
import { convertCard } from './convert-card'

const url = 'https://agent.example/a2a'
const tokenFlow = { tokenUrl: 'https://id.example/token', scopes: {} }
const legacyCard = {
  name: '天气',
  description: 'Forecasts',
  protocolVersion: '0.3.0',
  url,
  preferredTransport: 'JSONRPC',
  capabilities: { streaming: true },
  securitySchemes: { key: { type: 'apiKey', in: 'header', name: 'X-Key' } },
  security: [{ key: [] }],
  skills: [{ id: 'forecast', security: [{ key: ['read'] }] }],
  'x-team': 'weather',
}

const getLossPaths = ({ losses }) => losses.map(({ path }) => path)

test('a card converts to 1.0 and back without a loss, including the requirements of its skills', () => {
  const current = convertCard(legacyCard, '1.0')
  expect(current.losses).toEqual([])
  expect(current.card.supportedInterfaces).toEqual([{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }])
  expect(current.card.skills).toEqual([
    { id: 'forecast', securityRequirements: [{ schemes: { key: { list: ['read'] } } }] },
  ])
  expect(convertCard(current.card, '0.3')).toEqual({ card: legacyCard, losses: [] })
})

test('converting to 1.0 reports signatures, the history capability and extra OAuth flows, and keeps the input', () => {
  const card = {
    ...legacyCard,
    signatures: [{ protected: 'a', signature: 'b' }],
    capabilities: { stateTransitionHistory: true },
    securitySchemes: { sso: { type: 'oauth2', flows: { password: tokenFlow, clientCredentials: tokenFlow } } },
  }
  const originalCard = structuredClone(card)
  const conversion = convertCard(card, '1.0')
  expect(getLossPaths(conversion)).toEqual([
    'signatures',
    'capabilities.stateTransitionHistory',
    'securitySchemes.sso.flows.password',
  ])
  expect(conversion.card.securitySchemes.sso.oauth2SecurityScheme.flows).toEqual({ clientCredentials: tokenFlow })
  expect(card).toEqual(originalCard)
  expect(convertCard(card, '0.3')).toEqual({ card, losses: [] })
})

test('converting to 0.3 reports tenants, mixed versions, a shadowed url and the device code flow', () => {
  const card = {
    url: 'https://old.example/',
    supported_interfaces: [
      { url, protocol_binding: 'JSONRPC', protocol_version: '1.0', tenant: 'acme' },
      { url, protocol_binding: 'JSONRPC', protocol_version: '0.3' },
    ],
    securitySchemes: { sso: { oauth2SecurityScheme: { flows: { deviceCode: tokenFlow } } } },
  }
  const conversion = convertCard(card, '0.3')
  expect(getLossPaths(conversion)).toEqual([
    'supportedInterfaces[0].tenant',
    'supportedInterfaces',
    'url',
    'securitySchemes.sso.oauth2SecurityScheme.flows.deviceCode',
  ])
  expect(conversion.card).toMatchObject({ url, securitySchemes: { sso: { type: 'oauth2' } } })
  expect(conversion.card).not.toHaveProperty('supported_interfaces')
  expect(convertCard(card, '1.0').card.supportedInterfaces[0].tenant).toBe('acme')
})
