import { once } from 'node:events'
import { createServer } from 'node:http'
import { onTestFinished } from 'vitest'
import { startAgent } from '../../../src/agents/server/start'
import { textPart } from '../../../src/core/protocol/model'
import { parseFlow } from '../../../src/core/flow/flow-file'
import { executeFlow } from '../../../src/core/flow/runner'
import { createHost } from '../../../src/host/host'
import { createTempDirectory } from '../../support/cli'

export const createArtifactOutput = (text, extraParts = []) => ({
  kind: 'artifact',
  id: 'a',
  name: 'answer',
  parts: [textPart(text), ...extraParts],
})

export async function* answerWithError() {
  yield { kind: 'progress' }
  throw new Error('the database is down')
}

export async function* answerAfterAbort({ signal }) {
  yield { kind: 'progress' }
  if (!signal.aborted) await once(signal, 'abort')
}

export async function* askForOrder({ text, history }) {
  yield history.length ? createArtifactOutput(`order ${text}`) : { kind: 'ask', parts: [textPart('Which order?')] }
}

/** Builds a flow from an edge list such as `'in>a a>out'`. A name is an agent, unless it is `in`, `out` or given in `nodes`. */
export function createFlow(edgeList, { nodes = {}, edges = {} } = {}) {
  const pairs = edgeList.split(' ').map((edge) => edge.split('>'))
  const createDefaultNode = (id) =>
    ({ in: { type: 'input' }, out: { type: 'output' } })[id] ?? { type: 'agent', agent: id }
  return parseFlow(
    JSON.stringify({
      version: 1,
      name: 'Test',
      nodes: [...new Set(pairs.flat())].map((id) => ({ id, ...(nodes[id] ?? createDefaultNode(id)) })),
      edges: pairs.map(([from, to]) => ({ from, to, ...edges[`${from}>${to}`] })),
    }),
  )
}

/** Starts a host that serves each generator in `answers` as an agent. Any other id is an agent that returns `name(text)`. */
export async function startFlowFixture(answers = {}) {
  const host = await createHost({ dataDir: createTempDirectory(), freePorts: true })
  const startedAgents = new Map()
  const definitions = new Map()
  const receivedTurns = []
  onTestFinished(async () => {
    for (const agent of startedAgents.values()) await (await agent).stop()
    await host.close()
  })
  async function locateAgent(id) {
    const answer =
      answers[id] ??
      async function* ({ text }) {
        yield createArtifactOutput(`${id}(${text})`)
      }
    const card = {
      name: id,
      description: id,
      streaming: true,
      skills: [{ id, name: id, description: id, tags: ['test'] }],
      inputModes: ['text/plain', 'application/json'],
    }
    const definition = {
      id,
      title: { en: id, zh: id },
      port: 0,
      card,
      answer(turn) {
        receivedTurns.push({ id, ...turn })
        return answer(turn)
      },
    }
    definitions.set(id, definition)
    if (!startedAgents.has(id)) startedAgents.set(id, startAgent(definition, host.serverDependencies))
    return { id, url: (await startedAgents.get(id)).origin }
  }
  const transport = host.createTrace('run', 'Test')
  const runFlow = (flow, from = undefined, runTransport = transport) =>
    executeFlow(runTransport, locateAgent, { flow, input: [textPart('x')], from })
  /** Returns a function that starts the agent again, by default on the same port. */
  async function stopAgent(id) {
    const { port: previousPort, stop } = await startedAgents.get(id)
    await stop()
    return (port = previousPort) =>
      startedAgents.set(id, startAgent(definitions.get(id), host.serverDependencies, { port })).get(id)
  }
  async function replaceWithSilentServer(id) {
    await stopAgent(id)
    const server = createServer(() => {}).listen((await startedAgents.get(id)).port, '127.0.0.1')
    onTestFinished(() => server.close().closeAllConnections())
    await once(server, 'listening')
  }
  /** Returns a transport that sends nothing after `disconnect`, like that of a page which has been reloaded. */
  function createDisconnectableTransport() {
    let isDisconnected = false
    const whileConnected = (action) => (value) => (isDisconnected ? '' : action(value))
    return {
      trace: transport.trace,
      open: whileConnected(transport.open),
      abort: whileConnected(transport.abort),
      write: whileConnected(transport.write),
      disconnect() {
        isDisconnected = true
      },
    }
  }
  return {
    stopAgent,
    replaceWithSilentServer,
    createDisconnectableTransport,
    host,
    transport,
    locateAgent,
    runFlow,
    receivedTurns,
    getTurns: (id) => receivedTurns.filter((turn) => turn.id === id),
  }
}
