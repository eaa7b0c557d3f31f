// An A2A agent and a model endpoint on plain node:http. It writes each token separately, except under /at-once.
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { setTimeout } from 'node:timers/promises'
import { listenOnPort } from '../../src/agents/shared/system/loopback'
import { sendJson } from '../../src/agents/server/http/response'
import {
  createCard,
  createGreetingResponse,
  formatSseEvent,
  generateMessageFrames,
  generateStreamFrames,
} from '../protocol'
import { generateTokens, isMessagesPrompt } from '../tokens'

function* generateModelFrames(tokens: string[]): Generator<string> {
  const chunk = { id: 'chatcmpl-1', object: 'chat.completion.chunk', created: 1, model: 'bare' }
  for (const content of tokens) yield formatSseEvent({ ...chunk, choices: [{ index: 0, delta: { content } }] })
  yield formatSseEvent({ ...chunk, choices: [{ index: 0, delta: {}, finish_reason: 'stop' }] })
  yield 'data: [DONE]\n\n'
}

/** The start time of the latest response, which GET /response-start returns. */
let responseStartMs = 0

const server = createServer(async (request, response) => {
  if (request.url === '/response-start') return response.end(String(responseStartMs))
  if (request.method === 'GET') return sendJson(response, 200, createCard(url))
  const { id, method, params, messages } = JSON.parse(await text(request))
  if (method === 'CancelTask')
    return sendJson(response, 200, {
      jsonrpc: '2.0',
      id,
      result: { id: params.id, status: { state: 'TASK_STATE_CANCELED' } },
    })
  if (method === 'SendMessage') return sendJson(response, 200, createGreetingResponse(id, params.message))
  const prompt: string = messages ? messages.at(-1).content : params.message.parts[0].text
  responseStartMs = Date.now()
  const delayMs = Number(prompt.split(' ')[2])
  response.writeHead(200, { 'Content-Type': 'text/event-stream' })
  const generateAgentFrames = isMessagesPrompt(prompt) ? generateMessageFrames : generateStreamFrames
  const events = messages
    ? generateModelFrames(generateTokens(prompt))
    : generateAgentFrames(id, generateTokens(prompt))
  if (request.url?.startsWith('/at-once')) return response.end([...events].join(''))
  for (const event of events) {
    if (response.destroyed) return
    response.write(event)
    if (delayMs) await setTimeout(delayMs)
  }
  response.end()
})
const url: string = `http://127.0.0.1:${await listenOnPort(server, 0)}`
console.log(JSON.stringify({ url }))
