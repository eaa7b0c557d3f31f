import { resolve } from 'node:path'
import { onTestFinished } from 'vitest'
import { startAgent } from '../../src/agents/api'
import { findProof, PROOF_HEADER } from '../../src/agents/shared/system/caller-proof'
import { getProblemText } from '../../src/core/common/problem'
import { createMask } from '../../src/core/trace/masking/mask'
import { createExchangeId, getTimestamp } from '../../src/core/trace/format/record'
import { createExchangeRecorder } from '../../src/core/trace/recording/exchange-recorder'
import { Trace } from '../../src/core/trace/trace'
import { createTempDirectory } from './cli'

/** The data directory of each agent that `hostAgent` serves, by origin. */
const dataDirByOrigin = new Map()

/** The header by which the agent at `url` recognizes Baton as its caller. */
function getProofHeaders(url) {
  const dataDir = dataDirByOrigin.get(new URL(url).origin)
  const target = dataDir && findProof(dataDir, new URL(url))
  return target ? { [PROOF_HEADER]: target.proof } : {}
}

/** A `RecordingTransport` over plain `fetch`, for the A2A client where there is no host. */
export function createFetchTransport(from = 'client') {
  const trace = new Trace({
    format: 'baton-trace',
    version: 1,
    id: createExchangeId(),
    kind: 'conversation',
    title: '',
    t: getTimestamp(),
  })
  const addRecord = (record) => trace.add(record)
  const controllers = new Map()
  async function sendRequest(recording, { url, method, headers, body }, signal) {
    try {
      const wireHeaders = [...headers, ...Object.entries(getProofHeaders(url))]
      const response = await fetch(url, { method, headers: wireHeaders, body, signal, redirect: 'manual' })
      recording.response(response.status, [...response.headers])
      for await (const bytes of response.body ?? []) recording.data(bytes)
      recording.end()
    } catch (error) {
      const cause = signal.aborted ? 'aborted' : error.cause?.code === 'ECONNREFUSED' ? 'refused' : 'cut'
      recording.end({ cause, text: getProblemText(error) })
    }
  }
  return {
    trace,
    open(request) {
      const recording = createExchangeRecorder(addRecord, { ...request, from })
      controllers.set(recording.id, new AbortController())
      void sendRequest(recording, request, controllers.get(recording.id).signal)
      return recording.id
    },
    abort: (exchange) => controllers.get(exchange)?.abort(),
    write: (record) => addRecord({ ...record, t: getTimestamp() }),
  }
}

/**
 * The server's dependencies, with no model and no search. `overrides` may name a member of
 * `ServerDependencies` or of `AgentContext`. `notices`, `observed` and `outgoing` collect the
 * notices shown, the requests received, and the requests sent through `outlet.fetch`.
 */
function createTestDependencies({
  getModelConfig = () => undefined,
  getSearchConfig = () => undefined,
  getLibraryDirectories = () => [],
  getAfterSalesFiles = () => ({ ordersFile: '', policyFile: '' }),
  locateAgent = async (agent) => ({ id: agent, url: agent }),
  resourcesDir = resolve('resources'),
  dataDir = createTempDirectory(),
  ...overrides
}) {
  const recorded = { notices: [], observed: [], outgoing: [] }
  return {
    ...recorded,
    agentContext: {
      getModelConfig,
      getSearchConfig,
      getLibraryDirectories,
      getAfterSalesFiles,
      locateAgent,
      resourcesDir,
    },
    dataDir,
    mask: createMask(),
    allowsRemotePush: () => false,
    showNotice: (text) => recorded.notices.push(text),
    recordRequest({ agent, protocol, request, body }) {
      recorded.observed.push({ protocol, url: request.url, body: body?.toString() })
      return {
        fetch: (protocol, to) => (url, init) => {
          recorded.outgoing.push({ protocol, to, url: String(url) })
          return fetch(url, init)
        },
        wire: () => createFetchTransport(agent),
        redactError: (cause) => cause,
      }
    },
    ...overrides,
  }
}

/**
 * Serves a definition on a free port until the test ends. The result is a `RunningAgent` with
 * `services` (the server's dependencies), `rpc(method, params)` for a raw 0.3 call, and `send(text, {taskId, contextId})` for the 0.3 task.
 * These calls, and those of `createFetchTransport`, have Baton as their caller.
 */
export async function hostAgent(definition, overrides = {}, options = {}) {
  const services = createTestDependencies(overrides)
  const agent = await startAgent(definition, services, { port: 0, ...options })
  onTestFinished(() => agent.stop())
  dataDirByOrigin.set(agent.origin, services.dataDir)
  const endpoint = agent.origin + (definition.rpcPath ?? '/')
  const post = (body, headers = {}, signal = undefined) =>
    fetch(endpoint, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...getProofHeaders(endpoint), ...headers },
      body,
      signal,
    })
  const call = (method, params, headers, signal) =>
    post(JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }), headers, signal)
  const rpc = async (method, params, headers) => (await call(method, params, headers)).json()
  async function send(text, ids = {}) {
    const { result, error } = await rpc('message/send', { message: createUserMessage(text, ids) })
    if (error) throw Object.assign(new Error(error.message), error)
    return result
  }
  return Object.assign(agent, { services, endpoint, post, call, rpc, send })
}

/** A message in the 0.3 wire format. */
export const createUserMessage = (text, fields = {}) => ({
  kind: 'message',
  messageId: crypto.randomUUID(),
  role: 'user',
  parts: [{ kind: 'text', text }],
  ...fields,
})
