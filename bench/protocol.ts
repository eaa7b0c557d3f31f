// A minimal A2A 1.0 JSON-RPC client on node:http, so that the client overhead is the same for every server.
import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { request } from 'node:http'
import { measureDuration } from './timing'
import { createPrompt, generateTokens } from './tokens'

export const formatSseEvent = (json: unknown): string => `data: ${JSON.stringify(json)}\n\n`

export const createSendParams = (text: string): object => ({
  message: { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ text }] },
})

export const createCard = (url: string, skillCount = 1): object => ({
  name: 'Counter',
  description: 'Streams as many tokens as it is asked for.',
  version: '1.0.0',
  supportedInterfaces: [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
  capabilities: { streaming: true },
  defaultInputModes: ['text/plain'],
  defaultOutputModes: ['text/plain'],
  skills: Array.from({ length: skillCount }, (_, index) => ({
    id: `s${index}`,
    name: 'Count',
    description: 'Counts.',
    tags: ['a'],
  })),
})

export function* generateStreamFrames(id: unknown, tokens: string[]): Generator<string> {
  const [taskId, contextId] = [randomUUID(), randomUUID()]
  const formatResult = (result: object): string => formatSseEvent({ jsonrpc: '2.0', id, result })
  yield formatResult({ task: { id: taskId, contextId, status: { state: 'TASK_STATE_WORKING' } } })
  for (const [index, text] of tokens.entries()) {
    const artifact = { artifactId: 'draft', parts: [{ text }] }
    const lastChunk = index === tokens.length - 1 || undefined
    yield formatResult({ artifactUpdate: { taskId, contextId, artifact, append: index > 0, lastChunk } })
  }
  yield formatResult({ statusUpdate: { taskId, contextId, status: { state: 'TASK_STATE_COMPLETED' } } })
}

export function* generateMessageFrames(id: unknown, tokens: string[]): Generator<string> {
  for (const text of tokens) {
    const message = { messageId: randomUUID(), role: 'ROLE_AGENT', parts: [{ text }] }
    yield formatSseEvent({ jsonrpc: '2.0', id, result: { message } })
  }
}

export function postJson(url: string, json: object, extraHeaders = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    const headers = { 'Content-Type': 'application/json', 'A2A-Version': '1.0', ...extraHeaders }
    const chunks: Buffer[] = []
    request(url, { method: 'POST', headers }, (response) =>
      response
        .on('data', (chunk: Buffer) => chunks.push(chunk))
        .on('end', () => resolve(Buffer.concat(chunks).toString()))
        .on('error', reject),
    )
      .on('error', reject)
      .end(JSON.stringify(json))
  })
}

export const callRpc = (url: string, method: string, params: object, headers = {}): Promise<string> =>
  postJson(url, { jsonrpc: '2.0', id: 1, method, params }, headers)

export const parseSseEvents = (body: string): string[] =>
  body.split('\n\n').flatMap((event) => (event.startsWith('data: {') ? event.slice(6) : []))

export const parseArtifactChunks = (body: string): string[] =>
  parseSseEvents(body).flatMap((event) => JSON.parse(event).result.artifactUpdate?.artifact.parts[0].text ?? [])

/** Returns the milliseconds until the last byte of a stream of `count` chunks. */
export function timeStream(url: string, count: number): Promise<number> {
  const prompt = createPrompt(count)
  return measureDuration(
    () => callRpc(url, 'SendStreamingMessage', createSendParams(prompt)),
    (body) => assert.deepEqual(parseArtifactChunks(body), generateTokens(prompt)),
  )
}

export const createGreeting = (text: string): string => `hello from a2a: ${text}`

/** The response of the `hello` agent to a blocking send of `message`. */
export function createGreetingResponse(id: unknown, message: { parts: { text: string }[] }): object {
  const [taskId, contextId] = [randomUUID(), randomUUID()]
  const task = {
    id: taskId,
    contextId,
    status: { state: 'TASK_STATE_COMPLETED', timestamp: new Date().toISOString() },
    artifacts: [{ artifactId: 'greeting', parts: [{ text: createGreeting(message.parts[0]!.text) }] }],
    history: [{ ...message, taskId, contextId }],
  }
  return { jsonrpc: '2.0', id, result: { task } }
}
