// How the cost of `baton run` grows with the flow. The duration of a flow with one agent is subtracted as start-up.
import { timeCommand } from './commands'
import { writeFlow } from './inputs'
import { createTempDirectory } from './processes'
import { requireWithinFactor, type BenchmarkResult } from './table'
import { measureMedians } from './timing'

/** The input, one agent and the output. */
const MIN_NODE_COUNT = 3

function timeFlow(shape: string, nodeCount: number): Promise<number> {
  const dataDir = createTempDirectory()
  writeFlow(dataDir, 'flow', Array(nodeCount - 2).fill('hello'), shape === 'fan' ? nodeCount : 1)
  return timeCommand(['run', 'flow', '--input', 'ping'], 'hello from a2a: ping', dataDir)
}

export async function* benchmarkFlows(): AsyncGenerator<BenchmarkResult> {
  for (const shape of ['chain', 'fan']) {
    const [startUpMs, smallMs, largeMs] = await measureMedians(
      5,
      () => timeFlow(shape, MIN_NODE_COUNT),
      () => timeFlow(shape, 100),
      () => timeFlow(shape, 1000),
    )
    yield {
      label: `\`baton run\` of a ${shape} of 1,000 nodes, without start-up`,
      unit: 'ms',
      baton: largeMs - startUpMs,
      baseline: ['100 nodes', smallMs - startUpMs],
      target: requireWithinFactor(10),
    }
  }
}
