// A class on loopback: the teacher's host, and students who use only the join page and the shared addresses.
import { readFileSync } from 'node:fs'
import { request as httpRequest } from 'node:http'
import { text } from 'node:stream/consumers'
import { startHost } from './host'
import { createUserMessage } from './hosted-agent'
import { createScriptedAgent } from './scripted-agent'

export const decodeHtml = (html) => html.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code))

/** Uses node:http, because `fetch` can set neither the source address nor the Host header. */
export function requestPage(url, { form, cookie, localAddress, headers } = {}) {
  const allHeaders = {
    ...(form && { 'content-type': 'application/x-www-form-urlencoded' }),
    ...(cookie && { cookie }),
    ...headers,
  }
  return new Promise((resolve, reject) => {
    const options = { method: form ? 'POST' : 'GET', headers: allHeaders, localAddress, agent: false }
    httpRequest(url, options, async (response) => {
      const setCookie = response.headers['set-cookie']?.[0].split(';')[0]
      resolve({ status: response.statusCode, headers: response.headers, cookie: setCookie, html: await text(response) })
    })
      .on('error', reject)
      .end(form && String(new URLSearchParams(form)))
  })
}

export const readToken = (html) => /Bearer ((?:\w{4}-){3}\w{4})/.exec(html)?.[1]

/** Shares `agentIds`. The agent `scripted` is that of `createScriptedAgent`. */
export async function startClass({
  agentIds = ['scripted'],
  names = 'Ada\nBo',
  requestsPerMinute = 6000,
  definition = createScriptedAgent(),
} = {}) {
  const host = await startHost()
  host.agentRegistry.add(definition)
  await host.agentRegistry.startAll()
  await host.call('sharing.start', { address: '127.0.0.1', agentIds, names, requestsPerMinute })
  const { joinUrl } = host.state.current.sharing
  const { origin } = new URL(joinUrl)

  /** A call publishes the state immediately. */
  async function listStudents() {
    await host.call('sharing.admit', { requestIds: [] })
    return host.state.current.sharing.students
  }

  async function joinAs(name) {
    const { cookie } = await requestPage(joinUrl, { form: { name } })
    const { joinRequests } = (await listStudents()).find((student) => student.name === name)
    await host.call('sharing.admit', { requestIds: [joinRequests[0].id] })
    const token = readToken((await requestPage(joinUrl, { cookie })).html)
    return { name, cookie, token, ...createCaller(origin, token) }
  }

  function readTraceText() {
    host.traces.flush()
    return readFileSync(host.traces.getPath(host.state.current.incoming.traceId), 'utf8')
  }

  return { host, definition, joinUrl, origin, listStudents, joinAs, readTraceText }
}

export function createCaller(origin, token) {
  const request = (path, { headers, ...init } = {}) =>
    fetch(origin + path, {
      ...init,
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json', ...headers },
    })
  const call = (method, params, { agentId = 'scripted', headers } = {}) =>
    request(`/agents/${agentId}`, {
      method: 'POST',
      headers,
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
    })
  const rpc = async (...args) => (await call(...args)).json()
  const send = async (messageText, fields, options) =>
    (await rpc('message/send', { message: createUserMessage(messageText, fields) }, options)).result
  return { request, call, rpc, send }
}
