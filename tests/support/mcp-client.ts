import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { expect, onTestFinished } from 'vitest'
import { CLI_PATH, createTempDirectory } from './cli'

/** Connects the official MCP client to the built `baton mcp`, which runs in the temporary `directory`. */
export async function connectMcpClient(clientOptions = {}) {
  const directory = createTempDirectory()
  const env = { BATON_DATA_DIR: createTempDirectory() }
  const client = new Client({ name: 'test', version: '1' }, clientOptions)
  const errors = []
  // oxlint-disable-next-line unicorn/prefer-add-event-listener
  client.onerror = (error) => errors.push(error)
  onTestFinished(async () => {
    await client.close()
    expect(errors).toEqual([])
  })
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI_PATH, 'mcp'], env, cwd: directory }),
  )

  async function callForText(name, input, isErrorExpected, options = undefined) {
    const { content, isError = false } = await client.callTool({ name, arguments: input }, options)
    expect(isError, content[0].text).toBe(isErrorExpected)
    return content[0].text
  }

  return {
    client,
    directory,
    callForText: (name, input) => callForText(name, input, false),
    callTool: async (name, input = {}, options = undefined) =>
      JSON.parse(await callForText(name, input, false, options)),
    callForError: (name, input) => callForText(name, input, true),
  }
}
