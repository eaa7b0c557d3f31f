import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { wireEvents } from '../../../../tests/support/stub-agent'
import { bindings, taskStates, versions } from '../model'
import { rules } from '../rules/registry'
import { decodeCall } from './decode-call'
import { decodePushConfigs } from './json/push-config'
import { getCodec } from './registry'

const dialects = versions
  .flatMap((version) => bindings.map((binding) => ({ version, binding })))
  .filter(({ version }) => version !== '0.1')

const id = fc.string({ unit: 'grapheme', minLength: 1, maxLength: 6 }).filter((text) => !/^\.+$/.test(text))
const parts = fc.array(
  fc.oneof(
    fc.record({ kind: fc.constant('text'), text: fc.string({ unit: 'binary' }) }),
    fc.record({
      kind: fc.constant('data'),
      data: fc.dictionary(fc.constantFrom('data', 'text', 'x'), fc.oneof(id, fc.nat())),
    }),
    fc.record({ kind: fc.constant('file'), bytes: fc.base64String(), mediaType: id }),
    fc.record({ kind: fc.constant('file'), url: id }),
  ),
  { maxLength: 3 },
)
const message = fc.record({ messageId: id, role: fc.constantFrom('user', 'agent'), parts, contextId: id })
const artifact = fc.record({ artifactId: id, name: id, parts })
const status = fc.record({ state: fc.constantFrom(...taskStates), message }, { requiredKeys: ['state'] })
const task = fc.record({
  id,
  contextId: id,
  status,
  artifacts: fc.array(artifact, { maxLength: 2 }),
  history: fc.array(message, { maxLength: 2 }),
})
const update = { taskId: id, contextId: id }
const event = fc.oneof(
  fc.record({ kind: fc.constant('task'), task }),
  fc.record({ kind: fc.constant('message'), message }),
  fc.record({ kind: fc.constant('status-update'), ...update, status }),
  fc.record({
    kind: fc.constant('artifact-update'),
    ...update,
    artifact,
    append: fc.boolean(),
    lastChunk: fc.boolean(),
  }),
)

function decodeJson(json, call, status = 200) {
  const findings = []
  const event = getCodec(call).decodeEvent({ data: JSON.stringify(json) }, { call, status }, (finding) =>
    findings.push(finding),
  )
  return { event, findings }
}

function decodeWireRequest(request) {
  const findings = []
  const call = decodeCall({ method: 'POST', url: 'http://localhost/', headers: [], ...request }, (finding) =>
    findings.push(finding.rule),
  )
  return { call, findings }
}

test.each(dialects)('an event round-trips in $version over $binding with no finding', async (dialect) => {
  const call = { ...dialect, operation: 'stream', rpcId: 1 }
  await fc.assert(
    fc.property(event, (original) => {
      const { event, findings } = decodeJson(getCodec(dialect).encodeEvent(original, call), call)
      expect({ ...event, final: undefined }).toEqual(original)
      expect(findings).toEqual([])
    }),
  )
})

const pushConfig = fc.record(
  { id, url: fc.webUrl(), token: id, authentication: fc.record({ scheme: id, credentials: id }) },
  { requiredKeys: ['url'] },
)
const createOptionalFields = (fields) => fc.record(fields, { requiredKeys: [] })
const createRequest = (operations, fields, optionalFields = {}) =>
  fc.record(
    { operation: fc.constantFrom(...operations), ...fields, ...optionalFields },
    { requiredKeys: ['operation', ...Object.keys(fields)] },
  )
const createConfiguration = (returnImmediately) =>
  fc.record(
    { returnImmediately, historyLength: fc.nat(), acceptedOutputModes: fc.array(id, { minLength: 1, maxLength: 2 }) },
    { requiredKeys: ['returnImmediately'] },
  )
const sendFields = { push: pushConfig, metadata: fc.record({ key: id }) }
const emptyQuery = fc.constant({})
const listQuery = createOptionalFields({
  contextId: id,
  state: fc.constantFrom(...taskStates),
  pageSize: fc.nat(),
  pageToken: id,
  historyLength: fc.nat(),
  statusTimestampAfter: id,
  includeArtifacts: fc.boolean(),
})
const operationRequest = fc.oneof(
  createRequest(['send'], { message, configuration: createConfiguration(fc.boolean()) }, sendFields),
  createRequest(['stream'], { message, configuration: createConfiguration(fc.constant(false)) }, sendFields),
  createRequest(['get'], { taskId: id, query: createOptionalFields({ historyLength: fc.nat() }) }),
  createRequest(['list'], { query: listQuery }),
  createRequest(['cancel', 'subscribe', 'push-list'], { taskId: id, query: emptyQuery }),
  createRequest(['push-set'], { taskId: id, push: pushConfig }),
  createRequest(['push-get', 'push-delete'], { taskId: id, configId: id, query: emptyQuery }),
)

test.each(dialects)('a request round-trips in $version over $binding with no finding', async (dialect) => {
  const codec = getCodec(dialect)
  await fc.assert(
    fc.property(operationRequest, (original) => {
      const { operation, taskId, message } = original
      const wireRequest = codec.encodeRequest(original, { endpoint: 'http://localhost/team/' })
      const { method, url, body = '{}' } = wireRequest
      const parsedRequest = { method, url: new URL(url), body: JSON.parse(body) }
      expect(codec.matchCall(parsedRequest)).toMatchObject({ operation, taskId, ...dialect })
      expect(codec.decodeRequest(operation, codec.getParams(parsedRequest))).toEqual(original)

      const { call, findings } = decodeWireRequest(wireRequest)
      // A 0.2.5 request is identical to a 0.3 request.
      const version = codec.isLegacy ? '0.3' : '1.0'
      expect(call).toMatchObject({ operation, taskId, version, binding: dialect.binding })
      expect(call.message).toEqual(message)
      expect(findings).toEqual([])
    }),
    { numRuns: 300 },
  )
})

test.each([
  ['1.0', 'JSONRPC', 'GetExtendedAgentCard'],
  ['1.0', 'HTTP+JSON', 'GET /extendedAgentCard'],
  ['0.3', 'JSONRPC', 'agent/getAuthenticatedExtendedCard'],
  ['0.3', 'HTTP+JSON', 'GET /team/v1/card'],
])('the extended card request in %s over %s is %s', (version, binding, method) => {
  const codec = getCodec({ version, binding })
  const request = codec.encodeRequest({ operation: 'extended-card' }, { endpoint: 'http://localhost/team/' })
  expect(decodeWireRequest(request)).toMatchObject({
    call: { operation: 'extended-card', method, version, binding },
    findings: [],
  })
})

test.each(dialects)('a list of push configurations round-trips in $version over $binding', async (dialect) => {
  await fc.assert(
    fc.property(fc.array(pushConfig, { maxLength: 3 }), (configs) => {
      const json = getCodec(dialect).encodePushConfigResult(configs, { operation: 'push-list', taskId: 'job' })
      expect(decodePushConfigs(JSON.parse(JSON.stringify(json)))).toEqual(configs)
    }),
  )
})

const key = fc.constantFrom(
  ...'result error kind task message statusUpdate artifactUpdate status state artifact artifacts parts content history id taskId role text data file code details tasks method params part __proto__'.split(
    ' ',
  ),
)
const keyword = fc.constantFrom(
  'task',
  'message',
  'status-update',
  'artifact-update',
  'completed',
  'constructor',
  'message/part',
  'message/send',
  '',
)
const malformedJson = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 5 },
    fc.oneof(keyword, fc.constantFrom(null, 0, true)),
    fc.array(tie('value'), { maxLength: 2 }),
    tie('object'),
  ),
  object: fc.dictionary(key, tie('value'), { maxKeys: 6 }),
})).object

test('decoding arbitrary JSON never throws, and yields only known task states and rules', async () => {
  const operations = fc.constantFrom('stream', 'get', 'list', 'card', 'notify')
  await fc.assert(
    fc.property(
      fc.oneof(malformedJson, fc.jsonValue()),
      fc.constantFrom(...dialects),
      operations,
      (json, dialect, operation) => {
        const { event, findings } = decodeJson(json, { ...dialect, operation })
        const state = (event?.task ?? event)?.status?.state
        expect([undefined, ...taskStates]).toContain(state)
        expect(findings.filter(({ rule }) => !rules.has(rule))).toEqual([])
        expect(decodeWireRequest({ body: JSON.stringify(json) }).call.method).toBeTypeOf('string')
      },
    ),
    { numRuns: 3000 },
  )
})

test('a finding has the path of the invalid field', () => {
  const invalidEvent = { ...wireEvents.chunk(''), artifact: { parts: [{ kind: 'text', text: 'a' }, { text: 'b' }] } }
  const { findings } = decodeJson(
    { jsonrpc: '2.0', id: '1', result: invalidEvent },
    { version: '0.3', binding: 'JSONRPC', operation: 'stream', rpcId: 1 },
  )
  expect(findings.map(({ rule, path }) => `${rule} ${path}`)).toEqual([
    'rpc-id id',
    'field-missing result.artifact.artifactId',
    'kind-missing result.artifact.parts[1]',
  ])
})

test('the reason of a REST error is mapped to its JSON-RPC code', () => {
  const body = { error: { code: 404, message: 'Gone', details: [{ reason: 'TASK_NOT_FOUND' }] } }
  expect(decodeJson(body, { ...dialects[1], operation: 'get' }, 404).event.error).toMatchObject({
    code: -32001,
    status: 404,
    message: 'Gone',
  })
})

test.each([
  ['request-invalid', '{method: x}'],
  ['method-unknown', '{"jsonrpc":"2.0","id":1,"method":"tasks/run"}'],
  ['version-header', '{"jsonrpc":"2.0","id":1,"method":"GetTask"}'],
  ['field-missing', '{"jsonrpc":"2.0","id":1,"method":"message/send","params":{}}'],
  ['tutorial-dialect', '{"jsonrpc":"2.0","id":1,"method":"message/send","params":{"topic":"rain"}}'],
])('decodeCall reports %s for an invalid request', (rule, body) =>
  expect(decodeWireRequest({ body }).findings).toEqual([rule]),
)

test('a POST with a task as its body is decoded as a notification for that task', () => {
  expect(decodeWireRequest({ body: JSON.stringify(wireEvents.task('working')) }).call).toMatchObject({
    operation: 'notify',
    taskId: 'job',
    version: '0.3',
  })
})
