import { cleanUp } from '../processes'
import type { BenchmarkResult, ScalingResult } from '../table'
import { benchmarkFeatureCommands } from './commands'
import { benchmarkGrpc } from './grpc'
import { benchmarkGrpcWindow, benchmarkWatchWindow } from './live-window'
import { benchmarkFeatureWindow } from './window'

export async function* benchmarkFeatures(): AsyncGenerator<BenchmarkResult | ScalingResult> {
  for (const benchmark of [
    benchmarkGrpc,
    benchmarkGrpcWindow,
    benchmarkFeatureCommands,
    benchmarkWatchWindow,
    benchmarkFeatureWindow,
  ]) {
    yield* benchmark()
    await cleanUp()
  }
}
