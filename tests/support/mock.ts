import { onTestFinished } from 'vitest'
import { A2AClient } from '../../src/core/client/a2a-client'
import { textPart } from '../../src/core/protocol/model'
import { getTaskSnapshot } from '../../src/core/trace/task-snapshot'
import { startMockServer } from '../../src/host/mock/mock-server'
import { extractRecording, reduceRecording } from '../../src/host/mock/recording/recording'
import { createResponder } from '../../src/host/mock/responder'
import { createFetchTransport } from './hosted-agent'

/** Sends `text`, and returns the task snapshot. `previous` is the snapshot of a task that `text` answers. */
export async function sendText(client, text, { previous = undefined, metadata = undefined, ...options } = {}) {
  const draft = { parts: [textPart(text)], metadata, taskId: previous?.id, contextId: previous?.contextId }
  return getTaskSnapshot(await client.sendMessage(draft, options))
}

/** Serves `recording` until the test ends. `connect(overrides)` returns a new client of the mock. */
export async function serveRecording(recording, { speed = 'full', faults = [] } = {}) {
  const responder = createResponder(reduceRecording(recording), 'Agent')
  const options = { port: 0, getResponder: () => responder, getSpeed: () => speed, getFaults: () => faults }
  const { origin, close } = await startMockServer(options)
  onTestFinished(close)
  const connect = (overrides = undefined) =>
    A2AClient.discover(createFetchTransport(), { id: 'mock', url: origin, overrides })
  return { origin, connect }
}

/** Serves the exchanges that `client` has had with its agent. */
export const serveMockOf = (client, options = undefined) =>
  serveRecording(extractRecording(client.trace, client.agent.address.id), options)
