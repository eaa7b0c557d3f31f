// Data directories for the features that read stored traces and tests.
import { randomUUID } from 'node:crypto'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createTempDirectory } from '../processes'
import { createSeed } from '../tokens'
import { writeSystemTrace } from './system-trace'

const CALLS_PER_ORDER = 3

/** Writes the traces `Before` and `After`, which differ in a tenth of their calls, and returns their paths. */
export function writeTracePair(dataDir: string, callCount: number): string[] {
  const options = { orderCount: callCount / CALLS_PER_ORDER, seed: createSeed() }
  return [
    writeSystemTrace(dataDir, { ...options, title: 'Before' }),
    writeSystemTrace(dataDir, { ...options, title: 'After', isChanged: true }),
  ]
}

/** Returns a data directory with `traceCount` traces of three calls. The answer in the nth trace ends with `end${n}`. */
export function createHistory(traceCount: number): string {
  const dataDir = createTempDirectory()
  for (let index = 1; index <= traceCount; index++)
    writeSystemTrace(dataDir, { title: `Order ${index}`, orderCount: 1, seed: index })
  return dataDir
}

/** Writes a file of tests that pass into the tests of `dataDir`, and returns its path. */
export function writeTestFile(dataDir: string, testCount: number): string {
  const tests = Array.from({ length: testCount }, (_, index) => {
    const text = `订单 ${randomUUID()}`
    return { name: `greets ${index}`, turns: [{ send: text, expect: { state: 'completed', contains: text } }] }
  })
  const path = join(dataDir, 'tests', 'greeting.test.yaml')
  mkdirSync(join(dataDir, 'tests'), { recursive: true })
  writeFileSync(path, JSON.stringify({ version: 1, agent: 'hello', tests }, null, 2))
  return path
}
