import { join } from 'node:path'
import { expect, test } from 'vitest'
import { baseCustomAgent, sendToAgent, TOOL_SERVER_COMMAND, writeTempFiles } from '../../support/custom-agent'
import { startFakeModel } from '../../support/fake-model'
import { startPeer } from '../../support/host'
import { createScriptedAgent } from '../../support/scripted-agent'
import { startClass } from '../../support/sharing'

const DETAIL = 'DB_HOST is internal-db'
const REDACTED_TEXT = 'An internal error occurred. The teacher can see its cause in the trace.'

function saveFailingCommand({ call }) {
  const directory = writeTempFiles({ 'fail.js': `console.error('${DETAIL}'); process.exitCode = 3` })
  const program = { kind: 'command', name: 'Failing', description: '', command: 'node fail.js', directory }
  return call('agents.saveProgram', { program })
}

function saveFailingFile({ call }) {
  const source = `export default {
    card: { name: 'Failing', description: 'Throws.' },
    async *answer() { throw new Error('${DETAIL}') },
  }`
  const path = join(writeTempFiles({ 'agent.ts': source }), 'agent.ts')
  return call('agents.saveProgram', { program: { kind: 'file', path } })
}

const saveCustomAgent = ({ call }, fields) => call('agents.saveCustom', { custom: { ...baseCustomAgent, ...fields } })

async function setModel({ call }, reply) {
  const { config } = await startFakeModel(reply)
  await call('settings.save', { settings: { provider: 'custom', modelBaseUrl: config.baseUrl, model: config.model } })
}

/** The model calls the first tool whose name starts with `toolName`, and then answers with the tool's result. */
const setQuotingModel = (host, toolName, input) =>
  setModel(host, ({ messages, tools }) => {
    if (messages.at(-1).role === 'tool') return messages.at(-1).content
    return { calls: [[tools.find((tool) => tool.function.name.startsWith(toolName)).function.name, input]] }
  })

async function startUnreachableAgent() {
  const { origin } = await startPeer((request, response) => response.writeHead(500).end())
  return origin
}

/** The flow's result is the output of its failed step. */
async function publishFallbackFlow({ call }, agent) {
  const nodes = [
    { id: 'in', type: 'input' },
    { id: 'step', type: 'agent', agent },
    { id: 'if', type: 'condition', when: { on: 'state', is: 'failed' } },
    { id: 'out', type: 'output' },
  ]
  const edges = [
    { from: 'in', to: 'step' },
    { from: 'step', to: 'if' },
    { from: 'if', to: 'out' },
  ]
  const { id: flowId } = await call('flows.save', { flow: { version: 1, name: 'Fallback', nodes, edges } })
  return call('agents.publish', { flowId })
}

/** Each case returns the `id` of a failing agent, and the `detail` of its error if that is not `DETAIL`. */
const failureCases = {
  'the stderr of a command': saveFailingCommand,
  'the exception of an agent file': saveFailingFile,
  'the error of an MCP server': async (host) => ({
    ...(await saveCustomAgent(host, { servers: [{ transport: 'stdio', target: `${TOOL_SERVER_COMMAND} unusable` }] })),
    detail: 'is unusable',
  }),
  'the error of a model provider': async (host) => {
    await setModel(host, () => ({ status: 400, json: { error: { message: DETAIL } } }))
    return saveCustomAgent(host, {})
  },
  'a tool error that the model quotes': async (host) => {
    await setQuotingModel(host, 'add', { a: 'one' })
    const { id } = await saveCustomAgent(host, { servers: [{ transport: 'stdio', target: TOOL_SERVER_COMMAND }] })
    return { id, detail: 'Invalid arguments' }
  },
  'the address of a failed delegate that the model quotes': async (host) => {
    await setQuotingModel(host, 'ask_', { message: 'Hi' })
    const origin = await startUnreachableAgent()
    return { ...(await saveCustomAgent(host, { delegates: [origin] })), detail: new URL(origin).host }
  },
  'the stderr of a delegate': async (host) =>
    saveCustomAgent(host, { delegates: [(await saveFailingCommand(host)).id] }),
  'the stderr of a step that a flow continues after': async (host) =>
    publishFallbackFlow(host, (await saveFailingCommand(host)).id),
  'the address of a step that a flow continues after': async (host) => {
    const origin = await startUnreachableAgent()
    return { ...(await publishFallbackFlow(host, origin)), detail: new URL(origin).host }
  },
}

const listRedactedErrors = (traceText) =>
  traceText
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).finding)
    .filter((finding) => finding?.rule === 'error-redacted')
    .map(({ text }) => text.en)

test.for(Object.keys(failureCases))('%s reaches the teacher and not the student', async (caseName) => {
  const { host, joinAs, readTraceText } = await startClass()
  const { id: agentId, detail = DETAIL } = await failureCases[caseName](host)
  await host.call('sharing.setAgents', { agentIds: [agentId] })
  const ada = await joinAs('Ada')
  const task = await ada.send('Hi', {}, { agentId })
  const responseText = JSON.stringify([task, await ada.rpc('tasks/get', { id: task.id }, { agentId })])
  expect(responseText).toContain(REDACTED_TEXT)
  expect(responseText).not.toContain(detail)
  expect(listRedactedErrors(readTraceText()).join('\n')).toContain(detail)
  const teacherTask = await sendToAgent(host, agentId, 'Hi')
  expect(`${teacherTask.text} ${teacherTask.problem?.en}`).toContain(detail)
})

test('an error outside a turn reaches the teacher and not the student', async () => {
  const definition = createScriptedAgent({
    reply() {
      throw new Error(DETAIL)
    },
  })
  const { joinAs, readTraceText } = await startClass({ definition })
  const ada = await joinAs('Ada')
  const message = { kind: 'message', messageId: 'm', role: 'user', parts: [{ kind: 'text', text: 'Hi' }] }
  expect((await ada.rpc('message/send', { message })).error).toMatchObject({ code: -32603, message: REDACTED_TEXT })
  expect(listRedactedErrors(readTraceText())).toEqual([expect.stringContaining(DETAIL)])
})

test('a student is told that the fail fault caused a failure', async () => {
  const { host, joinAs } = await startClass()
  await host.call('agents.setFaults', { id: 'scripted', faults: ['fail'] })
  const { status } = await (await joinAs('Ada')).send('Hi')
  expect(status.message.parts[0].text).toContain('“fail” fault')
})
