// Serves the agent that the official compatibility kit tests, and prints its URL. As the kit's `scenarios/` describe,
// the prefix of a message's id selects the behaviour.
import { mkdtempSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { textPart } from '../../src/core/protocol/model'
import { createHost } from '../../src/host/host'

/** Twice the kit's streaming timeout. */
const RESUBSCRIBE_DELAY_MS = 4000

const file = { kind: 'file', filename: 'output.txt', mediaType: 'text/plain' }
const createArtifact = (part, last = true) => ({ kind: 'artifact', id: 'output', parts: [part], last })

/** The first prefix that matches applies. */
const outputsByPrefix = {
  'tck-artifact-text': [createArtifact(textPart('Generated text content'))],
  'tck-artifact-file-url': [createArtifact({ ...file, url: 'https://example.com/output.txt' })],
  'tck-artifact-file': [createArtifact({ ...file, bytes: btoa('tck') })],
  'tck-artifact-data': [createArtifact({ kind: 'data', data: { key: 'value', count: 42 } })],
  'tck-input-required': [{ kind: 'ask', parts: [textPart('More input is required.')] }],
  'tck-reject-task': [{ kind: 'reject', text: 'rejected' }],
  'tck-stream-001': [createArtifact(textPart('Stream hello from TCK'))],
  'tck-stream-002': [],
  'tck-stream-003': [createArtifact(textPart('Stream task lifecycle'))],
  'tck-stream-ordering-001': [createArtifact(textPart('Ordered output'))],
  'tck-stream-artifact-text': [createArtifact(textPart('Streamed text content'))],
  'tck-stream-artifact-file': [createArtifact({ ...file, bytes: btoa('tck') })],
  'tck-stream-artifact-chunked': [createArtifact(textPart('chunk-1 '), false), createArtifact(textPart('chunk-2'))],
  '': [{ kind: 'progress', text: 'Hello from TCK' }],
}

const definition = {
  id: 'tck',
  title: { en: 'TCK', zh: 'TCK' },
  port: 0,
  card: {
    name: 'TCK',
    description: 'The system under test.',
    streaming: true,
    skills: [{ id: 'tck', name: 'TCK', description: 'Follows the scenarios.', tags: ['tck'] }],
  },
  reply: ({ messageId }) =>
    messageId.startsWith('tck-message-response') ? [textPart('Direct message response')] : undefined,
  async *answer({ message: { messageId }, signal }) {
    yield { kind: 'progress' }
    if (messageId.startsWith('test-resubscribe-message-id')) await setTimeout(RESUBSCRIBE_DELAY_MS, null, { signal })
    yield* Object.entries(outputsByPrefix).find(([prefix]) => messageId.startsWith(prefix))[1]
  },
}

const host = await createHost({ dataDir: mkdtempSync(join(tmpdir(), 'baton-tck-')), freePorts: true })
console.log((await host.agentRegistry.add(definition).start({ grpc: true })).origin)
