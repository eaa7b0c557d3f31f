import { AgentCard, generateAgentCardSignature } from '@a2a-js/sdk'
import canonicalize from 'canonicalize'
import * as fc from 'fast-check'
import { exportJWK, FlattenedSign, generateKeyPair } from 'jose'
import { describe, expect, test } from 'vitest'
import { createCard, createV1CardFields, getViolatedRules, startStubServer } from '../../../../tests/support/stub-agent'
import { createFetchTransport } from '../../../../tests/support/hosted-agent'
import { Problem } from '../../common/problem'
import { readCard } from '../../protocol/card/card'
import { createRemoteAgent } from '../connection/remote-agent'
import { verifyCard } from './signature'

const url = 'https://agent.example/a2a'
const cloneJson = (json) => JSON.parse(JSON.stringify(json))

test.each([
  {},
  { protocolVersion: undefined },
  { protocolVersion: '0.2.5' },
  createV1CardFields(url),
  createV1CardFields(url, { protocolVersion: '1.0.0' }),
])('a correct card has no finding above info (%#)', (fields) =>
  expect(getViolatedRules(readCard(createCard(url, fields), url).findings)).toEqual([]),
)

test.each([
  ['card-field-missing', 'skills[0].tags', { skills: [{ id: 'a', name: 'A', description: '' }] }],
  ['field-type', 'capabilities.streaming', { capabilities: { streaming: 'true' } }],
  ['card-version', 'protocolVersion', { protocolVersion: '1.0.0' }],
  ['card-field-missing', 'name', { name: '' }],
  ['binding-name', undefined, { preferredTransport: 'json-rpc' }],
  ['card-mode', 'defaultInputModes[0]', { defaultInputModes: ['text'] }],
  ['card-skill-repeated', 'skills[1].id', { skills: [...createCard(url).skills, ...createCard(url).skills] }],
  ['card-scheme-undeclared', 'security[0]', { security: [{ toString: [] }] }],
  ['card-scheme-unreadable', 'securitySchemes.key', { securitySchemes: { key: { type: 'bearer' } } }],
  ['endpoint-local', 'supportedInterfaces[0].url', createV1CardFields('http://localhost:8000')],
])('%s is reported at %s', (rule, path, fields) => {
  expect(readCard(createCard(url, fields), url).findings).toMatchObject([{ rule, path }])
})

test('a fault in every skill is reported a limited number of times, so other findings still appear', () => {
  const { findings } = readCard(createCard(url, { skills: Array(5000).fill({}), security: [{ key: [] }] }))
  expect([findings.length, findings.at(-1).rule]).toEqual([21, 'card-scheme-undeclared'])
})

test('security is decoded identically from the 0.3 and 1.0 formats', () => {
  const flows = { clientCredentials: { tokenUrl: `${url}/token`, scopes: { read: 'Read' } } }
  const legacy = {
    securitySchemes: {
      key: { type: 'apiKey', in: 'query', name: 'k' },
      jwt: { type: 'http', scheme: 'Bearer' },
      app: { type: 'oauth2', flows },
    },
    security: [{ key: [], app: ['read'] }, { jwt: [] }],
  }
  const current = {
    securitySchemes: {
      key: { apiKeySecurityScheme: { location: 'query', name: 'k' } },
      jwt: { httpAuthSecurityScheme: { scheme: 'Bearer' } },
      app: { oauth2SecurityScheme: { flows } },
    },
    securityRequirements: [{ schemes: { key: {}, app: { list: ['read'] } } }, { schemes: { jwt: {} } }],
  }
  for (const shape of [legacy, current])
    expect(readCard(createCard(url, shape)).card).toMatchObject({
      securitySchemes: [
        { id: 'key', type: 'api-key', in: 'query', name: 'k' },
        { id: 'jwt', type: 'http', scheme: 'bearer' },
        {
          id: 'app',
          type: 'oauth2',
          flows: [{ name: 'clientCredentials', tokenUrl: `${url}/token`, scopes: ['read'] }],
        },
      ],
      security: [
        [
          { id: 'key', scopes: [] },
          { id: 'app', scopes: ['read'] },
        ],
        [{ id: 'jwt', scopes: [] }],
      ],
    })
})

test('the first HTTP interface is used, unless an override selects another', () => {
  const interfaces = [
    ['GRPC', '1.0'],
    ['HTTP+JSON', '1.0'],
    ['JSONRPC', '1.0'],
    ['JSONRPC', '0.3'],
  ]
  const supportedInterfaces = interfaces.map(([protocolBinding, protocolVersion], index) => ({
    url: `${url}/${index}`,
    protocolBinding,
    protocolVersion,
  }))
  const getSelectedIndex = (overrides) =>
    createRemoteAgent({ id: 'a', url, overrides }, createCard(url, { supportedInterfaces })).endpoint.at(-1)
  expect([{}, { binding: 'JSONRPC' }, { version: '0.2.5' }].map(getSelectedIndex)).toEqual(['1', '2', '3'])
})

test('a card with any value in any field is read without throwing', async () => {
  const field = fc.constantFrom(
    ...Object.keys(createCard(url)),
    ...'supportedInterfaces additionalInterfaces protocolBinding securitySchemes security schemes type flows extensions uri provider id'.split(
      ' ',
    ),
  )
  const leaf = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }),
    fc.constantFrom(url, '//', 'http://[', 'a:1', 'a:99999', 'oauth2', 'JSONRPC'),
  )
  const { fields } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 4 }, leaf, fc.array(tie('value'), { maxLength: 2 }), tie('fields')),
    fields: fc.dictionary(field, tie('value'), { maxKeys: 5 }),
  }))
  await fc.assert(
    fc.property(fields, (overriddenFields) => {
      const json = createCard(url, overriddenFields)
      const { card } = readCard(json, url)
      const createAgent = () => createRemoteAgent({ id: 'a', url }, json)
      expect(card.name).toBeTypeOf('string')
      if (card.interfaces.some(({ binding }) => binding)) expect(createAgent().endpoint).toMatch(/^https?:\/\//)
      else expect(createAgent).toThrow(Problem)
    }),
    { numRuns: 2000 },
  )
})

describe('signatures', async () => {
  const { privateKey, publicKey } = await generateKeyPair('ES256')
  const key = { ...(await exportJWK(publicKey)), kid: 'one' }
  const header = { alg: 'ES256', typ: 'JOSE', kid: 'one' }
  const card = cloneJson(
    createCard(url, {
      ...createV1CardFields(url),
      description: '',
      capabilities: { streaming: false, extensions: [] },
    }),
  )

  async function signCard(fields = {}, form = { ...card, capabilities: { streaming: false } }) {
    const payload = canonicalize(form)
    const { payload: _, ...jws } = await new FlattenedSign(Buffer.from(payload))
      .setProtectedHeader({ ...header, ...fields })
      .sign(privateKey)
    return { ...card, signatures: [jws] }
  }

  test('a card signed as the specification says is verified with a given key, without any request', async () => {
    const transport = createFetchTransport()
    expect(await verifyCard(transport, await signCard(), key)).toMatchObject([{ valid: true }])
    expect(transport.trace.records).toEqual([])
  })

  test('a card signed by the official SDK is verified', async () => {
    const json = cloneJson(
      AgentCard.toJSON(await generateAgentCardSignature(privateKey, header)(AgentCard.fromJSON(card))),
    )
    expect(
      await verifyCard(createFetchTransport(), { ...card, signatures: json.signatures }, { keys: [key] }),
    ).toMatchObject([{ valid: true }])
  })

  const extension = { uri: 'urn:units', params: { unit: '', required: false } }
  const flow = { authorizationUrl: url, tokenUrl: url, scopes: { read: '' } }
  const createSecuredCard = (defaults) => ({
    ...card,
    capabilities: { extensions: [{ ...extension, ...(defaults && { description: '', required: false }) }] },
    securitySchemes: {
      tls: { mtlsSecurityScheme: {} },
      oauth: {
        oauth2SecurityScheme: { flows: { authorizationCode: { ...flow, ...(defaults && { pkceRequired: false }) } } },
      },
    },
    securityRequirements: [{ schemes: { tls: defaults ? { list: [] } : {} } }],
  })

  test.each([
    ['the specification says', () => signCard({}, createSecuredCard(false))],
    ['the official SDK does', () => generateAgentCardSignature(privateKey, header)(createSecuredCard(false))],
  ])('a card with security and extensions, signed as %s, is verified with or without its defaults', async (_, sign) => {
    const { signatures } = cloneJson(await sign())
    for (const defaults of [false, true])
      expect(
        await verifyCard(createFetchTransport(), { ...createSecuredCard(defaults), signatures }, key),
      ).toMatchObject([{ valid: true }])
  })

  test('the key is fetched from the jku, and a changed card fails', async () => {
    const { origin } = await startStubServer(() => ({ '/keys': { keys: [key] } }))
    const json = await signCard({ jku: `${origin}/keys` })
    expect(await verifyCard(createFetchTransport(), json)).toMatchObject([{ valid: true }])
    for (const change of [{ name: 'Other' }, { capabilities: { streaming: true } }, { url }])
      expect(await verifyCard(createFetchTransport(), { ...json, ...change })).toMatchObject([
        { valid: false, finding: { path: 'signatures[0]' } },
      ])
  })

  test('a key embedded in the signature’s header is not trusted', async () => {
    expect(await verifyCard(createFetchTransport(), await signCard({ jwk: key }))).toMatchObject([{ valid: false }])
  })
})
