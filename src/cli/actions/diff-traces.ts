import { basename } from 'node:path'
import { trackProgress, type ProgressListener } from '../../core/common/progress'
import { compareTraces } from '../../core/comparison/compare-traces'
import type { ChangeValue, TraceComparison, TurnComparison } from '../../core/comparison/model/comparison'
import { maskCredentials } from '../../core/trace/masking/export-mask'
import { Trace } from '../../core/trace/trace'
import { readTraceSource, type StepListener } from './shared/trace-source'
import type { HostProvider } from './shared/with-host'

export interface DiffTracesParams {
  /** Each is a trace or HAR file, or a history id. */
  left: string
  right: string
  onStep?: StepListener
}

async function readTrace(getHost: HostProvider, source: string, onStep?: StepListener): Promise<Trace> {
  const { header, records } = await readTraceSource(getHost, source, onStep)
  const onProgress: ProgressListener = (fraction) => onStep?.(`Decoding ${basename(source)}`, fraction)
  // A file may have been written by another program, and its values are printed.
  return new Trace(header, trackProgress(maskCredentials(records), onProgress))
}

export async function diffTraces(
  getHost: HostProvider,
  { left, right, onStep }: DiffTracesParams,
): Promise<TraceComparison> {
  const leftTrace = await readTrace(getHost, left, onStep)
  const rightTrace = await readTrace(getHost, right, onStep)
  const { state } = await getHost()
  return compareTraces(leftTrace, rightTrace, state.current.agents, (fraction) => onStep?.('Comparing', fraction))
}

const toValueJson = (side: ChangeValue | undefined): unknown =>
  side && { value: side.value, description: side.label?.en, seq: side.seq }

function toTurnJson({ route, label, excerpt, left, right }: TurnComparison): unknown {
  return { caller: route?.caller.en, callee: route?.callee.en, label: label.en, request: excerpt, left, right }
}

export function toComparisonJson({ same, turns }: TraceComparison): object {
  const changes = turns.flatMap((turn, turnIndex) =>
    turn.changes.map(({ kind, path, left, right }) => ({
      turnIndex,
      party: turn.route?.callee.en,
      kind,
      path,
      left: toValueJson(left),
      right: toValueJson(right),
    })),
  )
  return { same, changes, turns: turns.map(toTurnJson) }
}
