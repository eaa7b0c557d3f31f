import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { runTests } from '../../../src/cli/actions/run-tests'
import { createTempDirectory } from '../../support/cli'
import { createNonStreamingFields, startStubAgent, wireEvents } from '../../support/stub-agent'

export function writeTestText(text, directory = createTempDirectory()) {
  const path = join(directory, 'a.test.yaml')
  writeFileSync(path, text)
  return path
}

/** The first turn is at line 6. */
export const formatTestFile = (target, ...turns) =>
  `version: 1\n${target}\ntests:\n  - name: one\n    turns:\n${turns.map((turn) => `      - { ${turn} }\n`).join('')}`

export const formatInlineFlow = (agent) =>
  `inlineFlow: { version: 1, name: f, nodes: [{ id: in, type: input }, { id: a, type: agent, agent: "${agent}" }], edges: [{ from: in, to: a }] }`

export const runTestText = (host, text, params = {}) =>
  runTests(async () => host, { paths: [writeTestText(text)], ...params })

/** Starts an agent that completes each task with `getAnswer(message)`. */
export const startAnsweringAgent = (getAnswer) =>
  startStubAgent(
    {
      'message/send': (reply, { params }) =>
        reply.result(wireEvents.task('completed', getAnswer(params.message), { id: crypto.randomUUID() })),
    },
    createNonStreamingFields,
  )
