import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { A2AClient } from '../../src/core/client/a2a-client'
import { textPart } from '../../src/core/protocol/model'
import { getTaskSnapshot } from '../../src/core/trace/task-snapshot'
import { createTempDirectory } from './cli'

export const TOOL_SERVER_COMMAND = `"${process.execPath}" "${resolve('tests/support/mcp-tool-server.mjs')}"`
export const ORDERS_CSV = 'Order,Item,Status\nA1001,Desk lamp,shipped\nA1002,蓝牙耳机,packed\n'
export const baseCustomAgent = { name: 'Shop', skill: 'Helps', instructions: '', streaming: true, delegates: [] }

/** Writes `files`, by relative path, to a temporary directory, and returns that directory. */
export function writeTempFiles(files) {
  const directory = createTempDirectory()
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true })
    writeFileSync(join(directory, path), content)
  }
  return directory
}

/** Returns the task's snapshot, with the `trace` of the message and its MCP exchanges. */
export async function sendToAgent(host, id, text, { id: taskId, contextId } = {}) {
  const transport = host.createTrace('conversation', 'test')
  const client = await A2AClient.discover(transport, await host.locate(id))
  const task = getTaskSnapshot(await client.sendMessage({ parts: [textPart(text)], taskId, contextId }))
  const { trace } = transport
  await trace.waitUntil(() => trace.exchanges.every(({ end }) => end))
  return { ...task, trace, toolExchanges: trace.exchanges.filter(({ request }) => request.protocol === 'mcp') }
}
