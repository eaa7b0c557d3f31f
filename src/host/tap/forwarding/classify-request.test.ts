import { expect, test } from 'vitest'
import { classifyRequest } from './classify-request'

const createRpcBody = (method) => JSON.stringify({ jsonrpc: '2.0', id: 1, method, params: {} })

test.each([
  // The request, and its protocol at an unknown server and at a known agent.
  ['GET /.well-known/agent-card.json', undefined, [], 'a2a', 'a2a'],
  ['GET /a2a/desk/.well-known/agent.json', undefined, [], 'a2a', 'a2a'],
  ['GET /v1/card', undefined, [], 'http', 'a2a'],
  ['GET /files/report.pdf', undefined, [], 'http', 'http'],
  ['GET /tasks/7', undefined, [], 'http', 'a2a'],
  ['GET /tasks/7', undefined, [['A2A-Version', '1.0']], 'a2a', 'a2a'],
  ['POST /v1/message:send', '{}', [], 'a2a', 'a2a'],
  ['POST /', createRpcBody('SendMessage'), [], 'a2a', 'a2a'],
  ['POST /', createRpcBody('tasks/get'), [], 'a2a', 'a2a'],
  ['POST /', createRpcBody('eth_call'), [], 'http', 'a2a'],
  ['POST /', '{"jsonrpc": "2.0", ', [], 'http', 'a2a'],
  ['POST /upload', '{"name":"a"}', [], 'http', 'http'],
  ['POST /mcp', createRpcBody('initialize'), [], 'mcp', 'mcp'],
  ['POST /messages', createRpcBody('tools/call'), [], 'mcp', 'mcp'],
  ['POST /mcp', createRpcBody('tasks/get'), [['MCP-Protocol-Version', '2025-11-25']], 'mcp', 'mcp'],
  ['GET /mcp', undefined, [['Mcp-Session-Id', '1']], 'mcp', 'mcp'],
  ['POST /v1/chat/completions', '{}', [], 'model', 'model'],
  ['POST /v1/messages', '{"model":"m"}', [], 'model', 'model'],
  ['POST /v1/messages', '{"to":"Ann"}', [], 'http', 'http'],
  ['POST /api/chat', '{"model": "m"}', [], 'model', 'model'],
  ['POST /v1beta/models/m:streamGenerateContent', '{}', [], 'model', 'model'],
])('%s with the body %s and the headers %j is %s, or %s at a known agent', (line, body, headers, ...expected) => {
  const [method, path] = line.split(' ')
  const request = { method, url: `http://127.0.0.1${path}`, headers, body }
  expect(
    [false, true].map((isKnownAgent) => classifyRequest(request, new URL(request.url), isKnownAgent).protocol),
  ).toEqual(expected)
})
