import { expect, onTestFinished, test } from 'vitest'
import { afterSalesExamples } from '../../src/agents/after-sales/after-sales'
import { runBaton, runShellScript } from '../support/cli'
import { startFakeModel } from '../support/fake-model'
import { getViolatedRules } from '../support/stub-agent'
import { runClient, startServer } from './peer'
import { startBuiltInAgent } from './sdk-client'
import { edgeCaseText } from './sdk-server'
import { javaCommand, createPythonPeer } from './sdks'
import { describePeer, toolchains } from './toolchains'

function createCompletion(message) {
  const choices = [{ index: 0, message: { role: 'assistant', ...message }, finish_reason: 'stop' }]
  return { status: 200, json: { id: 'c', object: 'chat.completion', model: 'fake-model', choices } }
}

/** Calls `get_rate`, then `transfer_money`, and then repeats the last tool result. */
function createTransferReply({ messages }) {
  const calls = [
    { name: 'get_rate', arguments: '{"currency": "EUR"}' },
    { name: 'transfer_money', arguments: '{"amount": 92, "recipient": "Ada"}' },
  ]
  const call = calls[messages.filter(({ role }) => role === 'tool').length]
  if (!call) return createCompletion({ content: `Result: ${messages.at(-1).content}` })
  return createCompletion({ tool_calls: [{ id: `call_${call.name}`, type: 'function', function: call }] })
}

/** Echoes the user's text, as one JSON completion if the framework does not request a stream. */
function createEchoReply({ messages, stream }) {
  const content = `echo: ${messages.findLast(({ role }) => role === 'user').content}`
  return stream ? content : createCompletion({ content })
}

/** Starts the framework's server on a fake model. */
async function startFramework(peer, env = {}, createReply = createEchoReply) {
  const { url: model } = await startFakeModel(createReply)
  const modelEnv = { MODEL_URL: model, OPENAI_BASE_URL: `${model}/v1`, OPENAI_API_KEY: 'none' }
  const { url, stop } = await startServer(peer, { ...modelEnv, ...env })
  onTestFinished(stop)
  return {
    url,
    async sendText(mode) {
      const { state, text, findings } = (await runBaton(['send', url, edgeCaseText, mode, '--json'])).json
      return { state, text, faults: getViolatedRules(findings) }
    },
    async getFailedChecks() {
      const { checks } = (await runBaton(['check', url, '--timeout', '20', '--json'])).json
      return checks.filter(({ result }) => result === 'fail').map(({ id }) => id)
    },
  }
}

const expectedEcho = { state: 'completed', text: `echo: ${edgeCaseText}`, faults: [] }

const adk = { name: 'Google ADK', ...createPythonPeer('adk') }

describePeer(adk, () => {
  test.each([
    ['with the default settings', ''],
    ['that streams tokens as status messages', 'status'],
    ['that streams tokens as artifact chunks', 'artifact'],
  ])('Baton gets the exact text from an LlmAgent %s', async (_, TOKENS) => {
    const { sendText, getFailedChecks } = await startFramework(adk, { TOKENS })
    expect([await sendText('--stream'), await sendText('--no-stream'), await getFailedChecks()]).toEqual([
      expectedEcho,
      expectedEcho,
      [],
    ])
  })

  test('a tool that requires confirmation runs after a yes, and does not run after a no', async () => {
    const { url } = await startFramework(adk, { TOKENS: '', TOOLS: '1' }, createTransferReply)
    for (const mode of ['--stream', '--no-stream']) {
      const { stdout } = await runShellScript(`printf 'Pay Ada\\nyes\\n' | baton chat ${url} ${mode} --json`)
      const [question, result] = JSON.parse(stdout).turns
      expect(question.state).toBe('input-required')
      expect(question.toolParts.slice(0, 3)).toMatchObject([
        { kind: 'call', name: 'get_rate', value: { currency: 'EUR' } },
        { kind: 'result', name: 'get_rate', value: { rate: 0.92 } },
        { kind: 'call', name: 'transfer_money', value: { amount: 92 } },
      ])
      expect(result).toMatchObject({ state: 'completed', text: 'Result: {"receipt": "92 to Ada"}' })

      const rejection = await runShellScript(`printf 'Pay Ada\\nno\\n' | baton chat ${url} ${mode}`)
      expect(rejection).toMatchObject({ exit: 0, stdout: expect.stringMatching(/Result: .*rejected/) })
    }
  })
})

const classPath = ['-cp', 'target/classes:target/dependency/*']
const spring = {
  name: 'Spring AI Alibaba',
  directory: 'spring',
  toolchain: toolchains.maven,
  server: [...javaCommand, ...classPath, 'peer.Server'],
  client: [...javaCommand, ...classPath, 'peer.ClientMain'],
}

describePeer(spring, () => {
  test('Baton gets the exact text from a ReactAgent, which streams an artifact for each token', async () => {
    const { sendText } = await startFramework(spring)
    expect(await sendText('--stream')).toEqual(expectedEcho)
    // Without a stream, the artifact contains the toString() of a Java object.
    expect(await sendText('--no-stream')).toEqual({
      ...expectedEcho,
      text: expect.stringContaining(`textContent=${expectedEcho.text},`),
    })
  })

  test('check fails only on cancel, which gets no response', async () => {
    expect(await (await startFramework(spring)).getFailedChecks()).toEqual(['cancel'])
  })

  async function callFromSpring(id, text) {
    const { url, readIncomingTrace } = await startBuiltInAgent(id)
    const { answer } = (await runClient(spring, { url, text })).at(-1)
    const { findings, exchanges } = await readIncomingTrace()
    expect(getViolatedRules(findings)).toEqual([])
    return { answer, operation: exchanges.findLast(({ call }) => call).call.operation }
  }

  test('A2aRemoteAgent gets the whole advice from after-sales on the reference question', async () => {
    const [question] = afterSalesExamples
    const { text } = (await runBaton(['send', 'after-sales', question, '--json'])).json
    expect(text).toMatch(/蓝牙耳机[^]*30 天[^]*您可以申请换货/)
    expect(await callFromSpring('after-sales', question)).toEqual({ operation: 'send', answer: text })
  })

  test('A2aRemoteAgent streams from Hello', async () => {
    expect(await callFromSpring('hello', '你好')).toEqual({ operation: 'stream', answer: 'hello from a2a: 你好' })
  })
})
