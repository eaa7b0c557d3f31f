import * as fc from 'fast-check'
import { describe, expect, test, vi } from 'vitest'
import { createTraceHeader } from '../format/record'
import { CredentialPolicy } from './credential-policy'
import { maskCredentials, maskTraceData } from './export-mask'
import { createMask } from './mask'
import { MaskingQueue } from './masking-queue'
import { findPlaceholders, insertEnteredValues } from './request-placeholders'

const PROPERTY_OPTIONS = { numRuns: 200 }
const AGENT_URL = 'https://agent.test/'
const KEY = 'sk-9f8e7d6c5b4a3210'

function createExchange({ request = {}, status = 200, responseHeaders = [], chunks = [], id = 'a' }) {
  const requestDefaults = { protocol: 'a2a', from: 'client', to: 'agent', method: 'POST', url: AGENT_URL, headers: [] }
  return [
    { type: 'request', t: 0, id, ...requestDefaults, ...request },
    { type: 'response', t: 0, id, status, headers: responseHeaders },
    ...chunks.map((text) => ({ type: 'chunk', t: 0, id, text })),
    { type: 'end', t: 0, id },
  ]
}
const withKey = (key, fields = {}) => ({ headers: [['X-Api-Key', key]], ...fields })
const createAnswer = (...parts) => JSON.stringify({ jsonrpc: '2.0', id: 1, result: { artifacts: [{ parts }] } })
const createEvent = (text, artifactId = 'reply') =>
  `data: ${JSON.stringify({ result: { artifact: { artifactId, parts: [{ text }] }, append: true } })}\n\n`
const getChunks = (records) => records.filter(({ type }) => type === 'chunk').map(({ text }) => text)
const getStreamedText = (records, artifactId = 'reply') =>
  getChunks(records)
    .map((chunk) => JSON.parse(chunk.slice('data:'.length)).result.artifact)
    .filter((artifact) => artifact.artifactId === artifactId)
    .map(({ parts }) => parts[0].text)
    .join('')
const exportRecords = (records, options = {}) =>
  maskTraceData({ header: createTraceHeader('run', ''), records }, options)

function splitText(text, cuts) {
  const offsets = [0, ...cuts.map((cut) => cut % (text.length + 1)).sort((a, b) => a - b), text.length]
  return offsets.slice(1).map((end, index) => text.slice(offsets[index], end))
}
const cutsArbitrary = fc.array(fc.nat(), { maxLength: 30 })
const secretLikeText = fc.constantFrom(
  'https://files.example/r.pdf?token=9f8e7d6c5b4a',
  '"api_key": "abc123"',
  'Bearer abc123def456',
  'postgres://ann:hunter2@db',
  'MASKED_0123abcd',
  '你好 "\\\n',
)
const contentArbitrary = fc.dictionary(
  fc.oneof(fc.constantFrom('token', 'password', 'access_token', 'credentials', 'url', 'error', 'text'), fc.string()),
  fc.oneof(secretLikeText, fc.jsonValue({ maxDepth: 2 })),
)

describe('credentials', () => {
  test.each([
    { headers: [['Authorization', 'Bearer hunter2']] },
    { headers: [['Authorization', `Basic ${btoa('ann:hunter2')}`]] },
    { headers: [['x-api-key', 'hunter2']] },
    { headers: [['PRIVATE-TOKEN', 'hunter2']] },
    ...['access_token', 'private_token', 'sig', 'secret_access_key', 'X-Amz-Signature'].map((name) => ({
      url: `${AGENT_URL}?a=1&${name}=hunter2`,
    })),
    { url: 'https://ann:hunter2@agent.test' },
    { url: 'https://hunter2@agent.test' },
    { body: '{"params": {"apiKey" : "hunter2"}}' },
    { body: '{"params":{"configuration":{"pushNotificationConfig":{"authentication":{"credentials":"hunter2"}}}}}' },
    { body: '{"params":{"pushNotificationConfig":{"url":"https://hook.test/?key=hunter2"}}}' },
    { body: 'grant_type=client_credentials&client_secret=hunter2' },
    { body: 'grant_type=authorization_code&code_verifier=hunter2' },
  ])('the credential in %j is masked, and so is its echo', (request) => {
    const chunks = [createAnswer({ text: 'You sent hunter2.' })]
    const records = maskCredentials(createExchange({ request, chunks }))
    expect(JSON.stringify(records)).not.toContain('hunter2')
    expect(getChunks(records)).toEqual([createAnswer({ text: 'You sent [MASKED].' })])
  })

  test('cookie values are masked, and their names and attributes are kept, also in an export', () => {
    const records = createExchange({
      request: { headers: [['Cookie', 'sid=hunter2; lang=en']] },
      responseHeaders: [['Set-Cookie', 'sid=a1b2c3d4e5f6; Path=/; HttpOnly']],
      chunks: [createAnswer({ text: 'sid=hunter2, a1b2c3d4e5f6, lang=en' })],
    })
    const [request, response, chunk] = exportRecords(records).records
    expect(request.headers[0][1]).toMatch(/^sid=MASKED_\w{8}; lang=MASKED_\w{8}$/)
    expect(response.headers[0][1]).toMatch(/^sid=MASKED_\w{8}; Path=\/; HttpOnly$/)
    expect(chunk.text).toBe(createAnswer({ text: '[MASKED], [MASKED], lang=en' }))
  })

  test('a task id that equals a cookie’s value is kept, because the client sends it back', () => {
    const taskId = '7d6c5b4a-9f8e-4d6c-8b4a-9f8e7d6c5b4a'
    const chunks = [JSON.stringify({ result: { id: taskId, contextId: taskId } })]
    const records = maskCredentials(createExchange({ responseHeaders: [['Set-Cookie', `task=${taskId}`]], chunks }))
    expect(getChunks(records)).toEqual(chunks)
  })

  test.each([
    [{ body: 'grant_type=client_credentials' }, '{"access_token":"hunter2","expires_in":3600}'],
    [{ body: 'grant_type=client_credentials' }, 'access_token=hunter2&scope=a2a'],
    [{ body: '{"method":"GetTaskPushNotificationConfig"}' }, '{"result":{"token":"hunter2"}}'],
  ])('the credential that is returned for %j is masked', (request, chunk) => {
    expect(getChunks(maskCredentials(createExchange({ request, chunks: [chunk] })))[0]).toMatch(/token["=:]+MASKED_/)
  })

  test.each([
    ['test', 200, createAnswer({ text: 'This is a test of the latest key test.' }), /a test of the latest key test/],
    ['test', 200, createAnswer({ text: 'Your key is test.' }), /Your key is \[MASKED\]\./],
    ['test', 200, createAnswer({ data: { 'x-api-key': 'test', kind: 'test' } }), /"\[MASKED\]","kind":"test"/],
    ['abc', 401, 'abc is not in abcdef', /^MASKED_\w{8} is not in abcdef$/],
    ['2', 200, '{"jsonrpc":"2.0","id":2,"error":{"code":2,"message":"2?"}}', /"2.0","id":2,.*:2,.*"MASKED_\w{8}\?"/],
    ['k3y9', 200, createAnswer({ text: 'k3y9 in ak3y9z' }), /\[MASKED\] in ak3y9z/],
    ['12345678', 200, '{"a":12345678,"b":1234567890123456789}', /^\{"a":"MASKED_\w{8}","b":1234567890123456789\}$/],
    ['密码1234', 200, '{"text":"\\u5bc6\\u78011234"}', /^\{"text":"MASKED_\w{8}"\}$/],
    ['ollama', 404, 'Run ollama pull.', /^Run ollama pull\.$/],
  ])('with the short key %s, the %d response %s matches %s', (key, status, chunk, expected) => {
    const records = maskCredentials(createExchange({ request: withKey(key), status, chunks: [chunk] }))
    expect(getChunks(records)[0]).toMatch(expected)
  })

  test('the original bytes of a body change only if its text is masked', () => {
    const [request, response, ...otherRecords] = createExchange({ request: withKey(KEY), chunks: [KEY, '茶'] })
    const recordsWithBytes = otherRecords.slice(0, 2).map((chunk) => ({ ...chunk, base64: 'sug=', charset: 'gbk' }))
    const chunks = maskCredentials([request, response, ...recordsWithBytes]).slice(2)
    expect(chunks.map(({ base64 }) => atob(base64))).toEqual([expect.stringMatching(/^MASKED_\w{8}$/), atob('sug=')])
  })

  test('an echo is masked in later exchanges with the same party, and in no other', () => {
    const chunks = [createAnswer({ text: `${KEY} caller-key-1` })]
    const records = maskCredentials([
      ...createExchange({ id: 'a', request: withKey(KEY) }),
      ...createExchange({ id: 'b', request: withKey('caller-key-1', { from: 'outside' }) }),
      ...createExchange({ id: 'c', chunks }),
      ...createExchange({ id: 'd', request: { to: 'other' }, chunks }),
      ...createExchange({ id: 'e', request: { from: 'outside' }, chunks }),
    ])
    expect(getChunks(records)).toEqual([createAnswer({ text: '[MASKED] caller-key-1' }), ...chunks, ...chunks])
  })

  test('an exchange is searched for a bounded number of credentials, however many were seen before', () => {
    const policy = new CredentialPolicy(createMask())
    const getToken = (index) => `token-${index}-9f8e7d6c`
    for (let index = 0; index < 3000; index++)
      for (const record of createExchange({ request: withKey(getToken(index)) })) policy.maskRecord(record)
    policy.maskRecord(createExchange({})[0])
    const allTokens = Array.from({ length: 3000 }, (_, index) => getToken(index)).join(' ')
    expect(policy.getChunkFinder('a').findSpans(allTokens, { kind: 'text', name: '' })).toHaveLength(8)
  })

  test('a chunk that ends with the start of a credential is delivered unchanged after the idle timeout', () => {
    vi.useFakeTimers()
    const queue = new MaskingQueue(new CredentialPolicy(createMask()))
    const delivered = []
    const records = createExchange({ request: withKey(KEY), chunks: [createEvent('Keys start with sk-')] }).slice(0, -1)
    for (const record of records) queue.add(record, (maskedRecord) => delivered.push(maskedRecord))
    expect(getChunks(delivered)).toEqual([])
    vi.runAllTimers()
    vi.useRealTimers()
    expect(getStreamedText(delivered)).toBe('Keys start with sk-')
  })

  test.each([
    ['a long field', `{"access_token":"${'x'.repeat(1e6)}","text":"${'x'.repeat(2e6)}"}`],
    ['many escapes', `{"token":"${'\\"'.repeat(1e6)}"}`],
    ['deep nesting', `{"token":${'['.repeat(1e6)}`],
    ['an unterminated string', `{"token":"${'a'.repeat(1e6)}`],
    ['repeated parameters', `a=${'?key='.repeat(2e5)}`],
    ['a repetitive credential', `{"token":"${'a'.repeat(4000)}b${'a'.repeat(4000)}","text":"${'a'.repeat(2e6)}"}`],
    ['a lone surrogate', '{"token":"\\ud800abc123"}'],
  ])('a body with %s is masked without an error', (_, body) => {
    expect(exportRecords(createExchange({ request: { body }, chunks: [body] })).records).toHaveLength(4)
  })
})

describe('a file for others', () => {
  test.each([
    'https://a.test/r.pdf?token=9f8e7d6c5b4a&page=2',
    'https://a.test/?private_token=9f8e7d6c5b4a',
    'https://a.test/?sv=1&sig=9f8e7d6c5b4a',
    'aws_secret_access_key = 9f8e7d6c5b4a',
    'export API_KEY=9f8e7d6c5b4a',
    '{"api_key": "9f8e7d6c5b4a"}',
    JSON.stringify(JSON.stringify({ password: '9f8e7d6c5b4a' })),
    'curl -H "Authorization: Bearer 9f8e7d6c5b4a"',
    'postgres://ann:9f8e7d6c5b4a@db/main',
    '密码：9f8e7d6c5b4a，请保密',
  ])('the secret in %s is masked and counted, wherever a stream splits it', async (text) => {
    await fc.assert(
      fc.property(cutsArbitrary, (cuts) => {
        const chunks = splitText(text, cuts).flatMap((fragment) => [createEvent(fragment), createEvent('x ', 'other')])
        const { records, maskedCount } = exportRecords(createExchange({ chunks }))
        expect(getStreamedText(records).replace(/MASKED_\w{8}/, '#')).toBe(text.replace('9f8e7d6c5b4a', '#'))
        expect(maskedCount).toBe(1)
      }),
      { ...PROPERTY_OPTIONS, numRuns: 40 },
    )
  })

  test.each([
    { text: 'The key is here: see the token count, and use Basic authentication or a Bearer token.' },
    { text: 'const apiKey = process.env.API_KEY; password: string; https://a.test/?token={{input}}&code=US' },
    { text: 'No card is at https://a.test/?api_key=MASKED_70b99f60.' },
    { text: 'Install sk-learn-compatible-tools, and ask ann@agent.test.' },
    { data: { token: 'BTC', max_tokens: 5, nextPageToken: '9f8e7d6c5b4a', key: 'customer-12345' } },
  ])('the ordinary content %j is kept', (part) => {
    const records = createExchange({ chunks: [createAnswer(part)] })
    expect(exportRecords(records)).toMatchObject({ records, maskedCount: 0 })
  })

  test('a secret is also masked where it appears alone, before the field that identifies it', () => {
    const step = { type: 'step', t: 0, step: 's', node: 'n', state: 'running' }
    const { records, maskedCount } = exportRecords([
      { ...step, input: [{ kind: 'text', text: 'Use 9f8e7d6c5b4a.' }] },
      ...createExchange({ chunks: [createAnswer({ data: { token: '9f8e7d6c5b4a' } })] }),
    ])
    expect([JSON.stringify(records).includes('9f8e'), maskedCount]).toEqual([false, 1])
  })

  test('`keepContent` keeps content, but not a credential or a header outside the allowlist', () => {
    const headers = [
      ['Content-Type', 'application/json'],
      ['X-Odd', 'private'],
      ['X-Api-Key', KEY],
    ]
    const chunks = [createAnswer({ text: 'https://a.test/?token=9f8e7d6c5b4a' })]
    const { records } = exportRecords(createExchange({ request: { headers }, chunks }), { keepContent: true })
    const placeholder = expect.stringMatching(/^MASKED_\w{8}$/)
    expect(records[0].headers.map(([, value]) => value)).toEqual(['application/json', placeholder, placeholder])
    expect(getChunks(records)).toEqual(chunks)
  })
})

test.each([
  ['http://ann:hunter2@agent.test/?key=hunter2', 'http://ann:#@agent.test/?key=#'],
  ['ann:hunter2@localhost:9999', 'ann:#@localhost:9999'],
  ['Summarize https://a.test/?token=9f8e7d6c5b4a', 'Summarize https://a.test/?token=9f8e7d6c5b4a'],
])('the title %s is stored as %s', (title, expected) => {
  expect(
    createMask()
      .maskTitle(title)
      .replace(/MASKED_\w{8}/g, '#'),
  ).toBe(expected)
})

test('the values that the user enters for a resend are encoded for their location', () => {
  const request = {
    method: 'POST',
    url: `${AGENT_URL}?key=MASKED_0000000a`,
    headers: [['Authorization', 'Bearer MASKED_0000000a']],
    body: '{"token":"MASKED_0000000a"}',
  }
  expect(findPlaceholders(request).map(({ name }) => name)).toEqual(['key', 'Authorization', 'token'])
  expect(insertEnteredValues(request, { MASKED_0000000a: 'a"&$&' })).toMatchObject({
    url: `${AGENT_URL}?key=a%22%26%24%26`,
    headers: [['Authorization', 'Bearer a"&$&']],
    body: '{"token":"a\\"&$&"}',
  })
})

describe('properties', () => {
  test('content is never changed in a stored record', async () => {
    await fc.assert(
      fc.property(contentArbitrary, secretLikeText, (data, text) => {
        const message = JSON.stringify({ parts: [{ data }, { text }], metadata: data })
        const body = `{"params": {"message":${message}, "n": 1234567890123456789.10}}`
        const chunks = [`data: {"result":${message}}\n\n`, createEvent(text)]
        const records = maskCredentials(createExchange({ request: withKey(KEY, { body }), chunks }))
        expect([records[0].body, getChunks(records)]).toEqual([body, chunks])
      }),
      PROPERTY_OPTIONS,
    )
  })

  test('an echoed credential is in no stored or exported byte, in any encoding and wherever a stream splits it', async () => {
    // The suffix is not hexadecimal, so a random placeholder or id cannot contain a part of it.
    const keyArbitrary = fc
      .string({ minLength: 1, maxLength: 40 })
      .chain((text) => fc.constantFrom(`k${text}9z8y7x6w`, `sk-${text}9z8y7x6w`))
    await fc.assert(
      fc.property(keyArbitrary, cutsArbitrary, (key, cuts) => {
        const echoes = [key, JSON.stringify(key), encodeURIComponent(key)].join(' ')
        const exchange = createExchange({
          request: withKey(key, { body: createAnswer({ text: echoes }) }),
          responseHeaders: [['X-Echo', key]],
          chunks: splitText(`<${echoes}>`, cuts).map((fragment) => createEvent(fragment)),
        })
        for (const records of [maskCredentials(exchange), exportRecords(exchange, { keepContent: true }).records])
          expect(JSON.stringify(records) + getStreamedText(records)).not.toMatch(/9z8y|7x6w/)
      }),
      PROPERTY_OPTIONS,
    )
  })

  test('JSON stays valid and a long number keeps its digits, whatever the credential is', async () => {
    const keyArbitrary = fc.oneof(
      fc.string(),
      fc.constantFrom('true', 'null', 'data', '":"', '12345678', '\\', 'result'),
    )
    await fc.assert(
      fc.property(keyArbitrary, contentArbitrary, fc.constantFrom(200, 401), (key, data, status) => {
        const body = `{"result":${JSON.stringify({ parts: [{ data }, { text: key }], data })},"n":1234567890123456789}`
        const exchange = createExchange({ request: withKey(key, { body }), status, chunks: [`data: ${body}\n\n`] })
        for (const records of [maskCredentials(exchange), exportRecords(exchange).records])
          for (const json of [records[0].body, getChunks(records)[0].replace(/^data: /, '')]) {
            expect(JSON.parse(json).result.parts).toHaveLength(2)
            expect(json).toContain('"n":1234567890123456789}')
          }
      }),
      PROPERTY_OPTIONS,
    )
  })
})
