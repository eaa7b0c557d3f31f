import { expect, test } from 'vitest'
import { resolveProvider } from './provider-metadata'

/** Without an issuer URL, no request is sent. */
const resolveEndpoints = (fields) => resolveProvider({ flow: 'browser', clientId: 'baton', ...fields })
const httpsUrl = 'https://login.test/oauth'
const httpUrl = 'http://login.test/oauth'

test.each([
  { authorizationUrl: httpsUrl, tokenUrl: httpUrl },
  { authorizationUrl: httpsUrl, tokenUrl: httpsUrl, refreshUrl: httpUrl },
])('a provider with HTTPS cannot have a plaintext endpoint: %j', async (fields) => {
  await expect(resolveEndpoints(fields)).rejects.toThrow('its endpoint at http://login.test does not')
})

test.each([
  { authorizationUrl: httpUrl, tokenUrl: httpUrl },
  { authorizationUrl: httpsUrl, tokenUrl: 'http://127.0.0.1/token' },
])('a provider without any TLS, and a loopback endpoint, are accepted: %j', async (fields) => {
  expect((await resolveEndpoints(fields)).metadata.token_endpoint).toBe(fields.tokenUrl)
})
