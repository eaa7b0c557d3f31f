// An agent in Baton's host, recorded and stored like any other. No built-in agent sends a requested number of chunks.
import { textPart } from '../../src/agents/api'
import { hello } from '../../src/agents/hello/hello'
import { createHost } from '../../src/host/host'
import { generateTokens } from '../tokens'

const host = await createHost({ freePorts: true })
const agent = host.agentRegistry.add({
  ...hello,
  id: 'counter',
  rpcPath: '/',
  async *answer({ text }) {
    for (const token of generateTokens(text)) yield { kind: 'artifact', id: 'draft', parts: [textPart(token)] }
  },
})
console.log(JSON.stringify({ url: (await agent.start({ grpc: process.argv.includes('--grpc') })).origin }))
