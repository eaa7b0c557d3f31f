// gRPC servers for tests: an echo agent on the official JS SDK, and a bare HTTP/2 server for malformed responses.
import { once } from 'node:events'
import { createServer } from 'node:http2'
import { promisify } from 'node:util'
import { AgentCard, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from '@a2a-js/sdk'
import { LegacyA2AService, legacyGrpcService } from '@a2a-js/sdk/compat/v0_3/server/grpc'
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server'
import { A2AService, grpcService, UserBuilder } from '@a2a-js/sdk/server/grpc'
import { Server, ServerCredentials } from '@grpc/grpc-js'
import { onTestFinished } from 'vitest'
import { A2AClient } from '../../src/core/client/a2a-client'
import { textPart } from '../../src/core/protocol/model'
import { getTaskSnapshot } from '../../src/core/trace/task-snapshot'
import { startHost } from './host'
import { startJsonServer } from './json-server'

const createGrpcCard = (url, protocolVersion) => ({
  name: 'Echo',
  description: 'Echoes.',
  version: '1',
  capabilities: { streaming: true, pushNotifications: true, extendedAgentCard: true },
  supportedInterfaces: [{ url, protocolBinding: 'GRPC', protocolVersion }],
  defaultInputModes: ['text/plain'],
  defaultOutputModes: ['text/plain'],
  skills: [{ id: 'echo', name: 'Echo', description: 'Echoes.', tags: ['echo'] }],
})

/** Serves a card whose only interface is gRPC at `address`, and returns the agent's URL. */
export async function serveGrpcCard(address, version = '1.0') {
  const body = JSON.stringify(createGrpcCard(address, version))
  return (await startJsonServer((_, response) => response.setHeader('Content-Type', 'application/json').end(body))).url
}

/** Returns each part as one chunk of an artifact. It asks a question for "ask", and waits to be canceled for "wait". */
function createEchoExecutor() {
  const contextIds = new Map()
  function finishTurn(bus, taskId, state, message = undefined) {
    const update = { taskId, contextId: contextIds.get(taskId), status: { state: `TASK_STATE_${state}`, message } }
    bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON(update)))
    bus.finished()
  }
  return {
    async execute({ userMessage: { parts }, taskId, contextId }, bus) {
      contextIds.set(taskId, contextId)
      bus.publish(AgentEvent.task(Task.fromJSON({ id: taskId, contextId, status: { state: 'TASK_STATE_WORKING' } })))
      const text = parts[0].content.value
      if (text === 'wait') return new Promise((resolve) => bus.on('finished', resolve))
      const question = { role: 'ROLE_AGENT', messageId: crypto.randomUUID(), parts: [{ text: 'Which one?' }] }
      if (text === 'ask') return finishTurn(bus, taskId, 'INPUT_REQUIRED', question)
      for (const [index, part] of parts.entries()) {
        const fields = { taskId, contextId, artifact: { artifactId: 'a' }, append: index > 0 }
        const update = TaskArtifactUpdateEvent.fromJSON(fields)
        update.artifact.parts = [part]
        bus.publish(AgentEvent.artifactUpdate(update))
      }
      finishTurn(bus, taskId, 'COMPLETED')
    },
    cancelTask: async (taskId, bus) => finishTurn(bus, taskId, 'CANCELED'),
  }
}

/** Serves only `version`. `calls` has each call's metadata. `tls` has `key`, `cert`, and `ca` to require client certificates. */
export async function startSdkGrpcAgent({ version = '1.0', tls = undefined, serverOptions = {} } = {}) {
  const server = new Server(serverOptions)
  const credentials = tls
    ? ServerCredentials.createSsl(tls.ca ?? null, [{ private_key: tls.key, cert_chain: tls.cert }], !!tls.ca)
    : ServerCredentials.createInsecure()
  const port = await promisify(server.bindAsync).call(server, '127.0.0.1:0', credentials)
  onTestFinished(() => server.forceShutdown())
  const address = `127.0.0.1:${port}`
  const card = AgentCard.fromJSON(createGrpcCard(address, version))
  const collaborators = [new InMemoryTaskStore(), createEchoExecutor(), undefined, undefined, { async send() {} }]
  const requestHandler = new DefaultRequestHandler(card, ...collaborators, async () => ({ ...card, name: 'Extended' }))
  const calls = []
  function userBuilder({ metadata }) {
    calls.push(metadata.getMap())
    return UserBuilder.noAuthentication()
  }
  if (version === '1.0') server.addService(A2AService, grpcService({ requestHandler, userBuilder }))
  else server.addService(LegacyA2AService, legacyGrpcService({ requestHandler, userBuilder }))
  return { address, port, calls, url: await serveGrpcCard(address, version) }
}

/** Calls `handleStream(stream, headers)` for each request. */
export async function startHttp2Peer(handleStream) {
  const server = createServer()
  server.on('session', (session) => onTestFinished(() => session.destroy()))
  server.on('stream', (stream, headers) => handleStream(stream.on('error', () => {}).resume(), headers))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  const address = `127.0.0.1:${server.address().port}`
  return { address, url: await serveGrpcCard(address) }
}

/** Connects through a real host. `send` returns the snapshot of the task that its text or parts start. */
export async function connectThroughHost(url, { overrides = undefined, settings = {}, headers = [], host } = {}) {
  const clientHost = host ?? (await startHost())
  await clientHost.call('settings.save', { settings })
  const transport = clientHost.createTrace('conversation', 'gRPC')
  const client = await A2AClient.discover(transport, { ...(await clientHost.locate(url, headers)), overrides })
  async function send(content, { mode = undefined, ...draft } = {}) {
    const parts = typeof content === 'string' ? [textPart(content)] : content
    return getTaskSnapshot(await client.sendMessage({ parts, ...draft }, { mode }))
  }
  return { host: clientHost, client, transport, trace: transport.trace, send }
}
