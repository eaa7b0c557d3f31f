// The scripted agent in a separate process, for tests that kill it. Its argument is the data directory.
import { startAgent } from '../../src/agents/api'
import { findProof } from '../../src/agents/shared/system/caller-proof'
import { createMask } from '../../src/core/trace/masking/mask'
import { createScriptedAgent } from './scripted-agent'

const dependencies = {
  dataDir: process.argv[2],
  mask: createMask(),
  showNotice: console.error,
  recordRequest: () => ({ redactError: (cause) => cause }),
}
const { origin } = await startAgent(createScriptedAgent(), dependencies)
console.log(JSON.stringify({ origin, proof: findProof(dependencies.dataDir, new URL(origin)).proof }))
