import { expect, test } from 'vitest'
import { formatTestFile, startAnsweringAgent, writeTestText } from '../integration/testing/helpers'
import { runBaton, runShellScript } from '../support/cli'

test('a recorded message is exported as a test, which passes', async () => {
  const { exit, stdout } = await runShellScript(`
    baton send hello world --trace a.baton > /dev/null &&
    baton export a.baton --format test --out hello.test.yaml &&
    baton test . --repeat 2 --json`)
  expect(exit).toBe(0)
  const durationMs = { p50: expect.any(Number), p95: expect.any(Number) }
  expect(JSON.parse(stdout)).toMatchObject({
    passed: true,
    tests: [{ name: 'world', agent: 'hello', passed: true, failures: [], runCount: 2, passCount: 2, durationMs }],
  })
})

test('several agents give a table, and a failure gives its line and its values as text', async () => {
  const agent = await startAnsweringAgent(() => 'Bye\x1b[2J\x9b\n::error::forged')
  const path = writeTestText(formatTestFile('agent: writer', 'send: world, expect: { contains: world }'))
  const { exit, stdout } = await runBaton(['test', path, '--agent', 'hello', '--agent', agent.origin])
  expect(exit).toBe(1)
  expect(stdout).toContain(`${path}:6: turn 1: The answer lacks the text.`)
  expect(stdout).toMatch(
    /expected: contains "world"\n +actual: +"Bye\\u001b\[2J\\u009b\\n::error::forged"\n +trace: +\w{32}\n/,
  )
  expect(stdout).toMatch(new RegExp(`hello +pass +1/1\n${agent.origin} +FAIL +0/1\n`))
})

test('an unknown agent is a usage error with its line', async () => {
  const path = writeTestText(formatTestFile('agent: helo', 'send: world, expect: { contains: world }'))
  const { exit, json } = await runBaton(['test', path, '--json'])
  expect([exit, json.error.message]).toEqual([2, expect.stringContaining(`${path}:2: There is no agent “helo”`)])
})
