// An MCP server on the official SDK. Run as a program, it serves stdio.
import { McpServer } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import * as z from 'zod'

const toResult = (value) => ({ content: [{ type: 'text', text: String(value) }] })

export function createToolServer(getKey = () => process.env.SHOP_KEY) {
  const server = new McpServer({ name: 'test-tools', version: '1.0.0' })
  server.registerTool(
    'weather',
    { description: 'Returns the weather in a city.', inputSchema: z.object({ city: z.string() }) },
    ({ city }) => toResult(`Sunny in ${city}`),
  )
  server.registerTool('add', { inputSchema: z.object({ a: z.number(), b: z.number() }) }, ({ a, b }) => toResult(a + b))
  server.registerTool('pid', {}, () => toResult(process.pid))
  server.registerTool('key', {}, () => toResult(`${getKey()} has ${getKey()?.length} characters`))
  server.registerTool('variables', {}, () => toResult(Object.keys(process.env).join(' ')))
  server.registerTool('hang', {}, () => new Promise(() => {}))
  server.registerTool('crash', {}, () => {
    process.stderr.write(`fatal: bad ${getKey()}\n`, () => process.exit(3))
    return new Promise(() => {})
  })
  if (process.argv[2] === 'unusable')
    server.server.setRequestHandler('tools/list', () => Promise.reject(new Error(`Process ${process.pid} is unusable`)))
  return server
}

if (import.meta.main) {
  console.log('A banner on stdout is not a message.')
  // The server stays alive after its stdin closes, so only a signal ends it.
  setInterval(() => {}, 1000)
  serveStdio(() => createToolServer(), { legacy: process.argv[2] === 'modern' ? 'reject' : 'serve' })
}
