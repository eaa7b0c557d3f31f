import { openAsBlob } from 'node:fs'
import { join, resolve } from 'node:path'
import { expect, test } from 'vitest'
import { readTraceOrHar } from '../../src/core/trace/files/import'
import { getPartyName } from '../../src/core/trace/party-names'
import { createTempDirectory, runBaton } from '../support/cli'
import { startFakeModel } from '../support/fake-model'
import { getClosedPortUrl } from '../support/json-server'
import { createPythonPeer, sdks } from './sdks'
import { describePeer, getBuildDirectory } from './toolchains'

const quoteCommand = (words) => words.map((word) => `'${word}'`).join(' ')
const getSystemPath = (name) => resolve('tests/interop/systems', name)

/** Returns a line for each message and model call, indented by its depth. A `?` marks an inferred parent. */
function formatCallTree(trace, exchanges, indent = '') {
  const getName = (id) => getPartyName(trace.partyNames, id).en
  return exchanges
    .filter(({ call, request }) => call?.message || request.protocol === 'model')
    .flatMap(({ call, caller, callee, children, isParentInferred }) => [
      `${indent}${getName(caller)} > ${call ? getName(callee) : 'model'}${isParentInferred ? '?' : ''}`,
      ...formatCallTree(trace, children, `${indent}  `),
    ])
}

/** Runs the shell `script` in the peer's directory, under `baton watch`. */
async function watchScript(peer, script, env = {}) {
  const tracePath = join(createTempDirectory(), 'system.baton')
  const command = ['sh', '-c', `cd '${getBuildDirectory(peer)}'\n${script}`]
  const { exit, stdout, stderr } = await runBaton(['watch', '--trace', tracePath, '--', ...command], env)
  expect(exit, stderr).toBe(0)
  const trace = await readTraceOrHar(await openAsBlob(tracePath))
  const roots = trace.exchanges.filter(({ parent }) => !parent)
  return { stdout, trace, tree: formatCallTree(trace, roots) }
}

/** Calls all of the request's tools at once, and answers with text when it has their results. */
function createToolCallingReply({ messages, tools }) {
  const toolCalls = (tools ?? []).map(({ function: { name } }) => ({
    id: `call_${name}`,
    type: 'function',
    function: { name, arguments: '{"request":"Invoice 1"}' },
  }))
  const callsTools = toolCalls.length > 0 && messages.at(-1).role !== 'tool'
  const message = { role: 'assistant', ...(callsTools ? { tool_calls: toolCalls } : { content: 'Approved.' }) }
  const choices = [{ index: 0, message, finish_reason: callsTools ? 'tool_calls' : 'stop' }]
  return { status: 200, json: { id: 'c', object: 'chat.completion', model: 'fake-model', choices } }
}

/** Starts `server` for each agent of `delegatesByAgent`, and then runs `client` with Desk's URL in `AGENT_URL`. */
async function watchAgents(peer, server, client, delegatesByAgent) {
  const { url: modelUrl } = await startFakeModel(createToolCallingReply)
  const urls = {}
  for (const name of Object.keys(delegatesByAgent)) urls[name] = await getClosedPortUrl()
  const startLines = Object.entries(urls).map(([name, url]) => {
    const delegates = delegatesByAgent[name].map((delegate) => `${delegate}=${urls[delegate]}`).join(' ')
    const variables = `AGENT_NAME=${name} PORT=${new URL(url).port} PUBLIC_URL=${url} DELEGATES='${delegates}'`
    return `${variables} ${quoteCommand(server)} & pids="$pids $!"`
  })
  const waitLines = Object.values(urls).map(
    (url) => `curl --noproxy '*' -so /dev/null --retry 120 --retry-delay 1 --retry-connrefused ${url} || exit`,
  )
  const script = [`trap 'kill -9 $pids' EXIT`, ...startLines, ...waitLines, client].join('\n')
  const modelEnv = { MODEL_URL: modelUrl, OPENAI_BASE_URL: `${modelUrl}/v1`, OPENAI_API_KEY: 'none' }
  return watchScript(peer, script, { ...modelEnv, AGENT_URL: urls.Desk, OTEL_SDK_DISABLED: 'true' })
}

const python = { name: 'A watched system on the Python SDK', ...createPythonPeer('python-1') }

describePeer(python, () => {
  const watchInvoices = (options) => watchScript(python, `venv/bin/python '${getSystemPath('invoice.py')}' ${options}`)
  const getExpectedTree = (mark = '') => [
    'Outside caller > Desk',
    `  Desk > Extractor${mark}`,
    `    Extractor > model${mark}`,
    `  Desk > Auditor${mark}`,
    `    Auditor > model${mark}`,
  ]

  test.each([
    ['new-span', ''],
    ['forward', ''],
    ['drop', '?'],
  ])('three agents are one nested trace with --traceparent %s', async (mode, mark) => {
    const { stdout, tree } = await watchInvoices(`--traceparent ${mode}`)
    expect({ stdout, tree }).toEqual({ stdout: 'Approved.\n', tree: getExpectedTree(mark) })
  })

  test('two agents are one nested trace, and the model is named', async () => {
    const { trace, tree } = await watchInvoices('--no-auditor')
    expect(tree).toEqual(getExpectedTree().slice(0, 3))
    expect(trace.partyNames.map(({ name }) => name.en).toSorted()).toEqual(['Desk', 'Extractor', 'fake-model'])
  })

  test('concurrent requests are each nested in their own tree, and show the planted bug', async () => {
    const { stdout, trace, tree } = await watchInvoices('--requests 3 --drop-field')
    expect(tree).toEqual([1, 2, 3].flatMap(() => getExpectedTree()))
    expect(stdout).toBe('Rejected: the invoice is incomplete.\n'.repeat(3))
    const extraction = trace.exchanges.find(({ call, parent }) => call?.message && parent)
    expect(trace.getResponseBody(extraction.children[0])).toContain('currency')
    expect(trace.getResponseBody(extraction)).not.toContain('currency')
  })
})

const adk = { name: 'A watched system on Google ADK', ...createPythonPeer('adk') }

describePeer(adk, () => {
  const server = ['venv/bin/python', getSystemPath('adk_agent.py')]
  const message = { messageId: 'm', role: 'ROLE_USER', parts: [{ text: 'Invoice 1' }] }
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'SendMessage', params: { message } })
  // Desk's card passes after the call, and must still name it.
  const client = `curl -sf --max-time 60 -H 'A2A-Version: 1.0' --json '${body}' $AGENT_URL --next -sf $AGENT_URL/.well-known/agent-card.json`

  test.each([[['Extractor']], [['Extractor', 'Auditor']]])('Desk calls %j in parallel', async (delegates) => {
    const agents = { Desk: delegates, ...Object.fromEntries(delegates.map((name) => [name, []])) }
    const { tree } = await watchAgents(adk, server, client, agents)
    expect(tree.toSorted()).toEqual(
      [
        'Outside caller > Desk',
        '  Desk > model?',
        ...delegates.flatMap((name) => [`  Desk > ${name}?`, `    ${name} > model?`]),
        '  Desk > model?',
      ].toSorted(),
    )
  })
})

const java = { ...sdks.find(({ directory }) => directory === 'java'), name: 'A watched system on the Java SDK' }

describePeer(java, () => {
  const client = `ACTION=send TASK_ID= TEXT=Invoice ${quoteCommand(java.client)}`
  const twoAgentTree = ['Outside caller > Desk', '  Desk > model?', '  Desk > Extractor?', '    Extractor > model?']

  test('two agents are one nested trace', async () => {
    const { tree } = await watchAgents(java, java.server, client, { Desk: ['Extractor'], Extractor: [] })
    expect(tree).toEqual(twoAgentTree)
  })

  test('a chain of three agents is one nested trace', async () => {
    const agents = { Desk: ['Extractor'], Extractor: ['Auditor'], Auditor: [] }
    const { tree } = await watchAgents(java, java.server, client, agents)
    expect(tree).toEqual([...twoAgentTree, '    Extractor > Auditor?', '      Auditor > model?'])
  })
})
