import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createTempDirectory } from '../../support/cli'
import { startHost } from '../../support/host'
import { startStubAgent, wireEvents } from '../../support/stub-agent'
import { formatTestFile, runTestText } from './helpers'

test('the JUnit report masks a value that only its field name marks as a secret', async () => {
  const artifacts = [{ artifactId: 'out', parts: [{ kind: 'data', data: { password: 'swordfish' } }] }]
  const agent = await startStubAgent({
    'message/stream': (reply) => reply.events([wireEvents.task('completed', undefined, { artifacts })]),
  })
  const junitPath = join(createTempDirectory(), 'report.xml')
  const text = formatTestFile(`agent: ${agent.origin}`, 'send: a, expect: { data: { password: trombone } }')
  await runTestText(await startHost(), text, { junitPath })
  const xml = readFileSync(junitPath, 'utf8')
  expect(xml).toMatch(/actual: .*MASKED_/)
  expect(xml).not.toMatch(/swordfish|trombone/)
})
