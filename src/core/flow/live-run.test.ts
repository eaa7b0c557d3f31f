import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { getEdgeKey } from '../trace/format/flow-schema'
import { createTraceHeader } from '../trace/format/record'
import { Trace } from '../trace/trace'
import { RunTracker } from './live-run'
import { getRunSnapshot, getRunStatus } from './run-snapshot'

const nodeVariants = [
  { type: 'agent', agent: 'a' },
  { type: 'join' },
  { type: 'approval' },
  { type: 'condition', when: { on: 'state', is: 'failed' } },
]

const flowArbitrary = fc
  .record({
    nodes: fc.array(fc.constantFrom(...nodeVariants), { minLength: 4, maxLength: 7 }),
    edges: fc.uniqueArray(
      fc.record({ from: fc.nat(7), to: fc.nat(6), branch: fc.constantFrom(undefined, 'yes', 'no') }),
      { minLength: 6, maxLength: 20, size: 'max', selector: ({ from, to }) => `${from}>${to}` },
    ),
  })
  .map(({ nodes, edges }) => ({
    version: 1,
    name: 'Any',
    nodes: [{ type: 'input' }, ...nodes].map((node, index) => ({ ...node, id: `n${index}` })),
    edges: [{ from: 0, to: 0 }, ...edges].map(({ from, to, branch }) => ({
      from: `n${from}`,
      to: `n${to + 1}`,
      branch,
      maxLoops: to < from ? 2 : undefined,
    })),
  }))

const selectWeighted = (weights) =>
  fc.oneof(...Object.entries(weights).map(([value, weight]) => ({ arbitrary: fc.constant(value), weight })))

const actionArbitrary = fc.record({
  kind: selectWeighted({ start: 20, update: 20, overwrite: 1, edit: 1, rerun: 1, queue: 1, cancel: 1, end: 1 }),
  state: selectWeighted({ completed: 12, failed: 2, running: 4, waiting: 1, held: 1, canceled: 1 }),
  branch: fc.constantFrom(undefined, 'yes', 'no'),
  index: fc.nat(100),
})

/** Returns the record for `action`, or undefined if the run has nothing that it applies to. */
function createRecord({ run, scheduler, activeSteps }, flows, { kind, state, branch, index }) {
  const selectItem = (items) => items[index % items.length]
  const from = selectItem(run.flow.nodes).id
  if (kind === 'edit') return { type: 'run-edit', flow: selectItem(flows), hasErrors: state === 'failed' }
  if (kind === 'rerun') return { type: 'run', flow: run.flow, input: [], from }
  if (kind === 'queue') return { type: 'run-queue', from, input: [] }
  if (kind === 'cancel') return { type: 'run-cancel' }
  if (kind === 'end') return { type: 'run-end', state: 'completed' }
  if (kind === 'update') {
    const step = selectItem([...activeSteps])
    return step && { type: 'step', step: step.id, node: step.node, state, branch }
  }
  const newStep = { type: 'step', step: `s${run.steps.length}`, state, branch }
  if (kind === 'overwrite') return { ...newStep, node: from }
  const { node, edges } = selectItem(scheduler.getReadyNodes()) ?? {}
  const after = edges?.flatMap((edge) => run.current.get(edge.from)?.id ?? [])
  return node && { ...newStep, node: node.id, after, edges: edges.map(getEdgeKey) }
}

const readSchedule = ({ scheduler, activeSteps }) => ({
  readyNodes: scheduler.getReadyNodes(),
  activeStepIds: new Set(activeSteps.values().map(({ id }) => id)),
})

test('after any record, the incremental state equals a reduction from the start, and earlier snapshots are unchanged', async () => {
  const header = createTraceHeader('run', 'Any')
  const actionsArbitrary = fc.array(actionArbitrary, { minLength: 20, maxLength: 60, size: 'max' })
  await fc.assert(
    fc.property(fc.tuple(flowArbitrary, flowArbitrary), actionsArbitrary, (flows, actions) => {
      const trace = new Trace(header, [{ type: 'run', t: 0, flow: flows[0], input: [] }])
      const tracker = new RunTracker(trace)
      const liveSnapshots = [getRunSnapshot(trace)]
      for (const action of actions) {
        const record = createRecord(tracker.advance(), flows, action)
        if (!record) continue
        trace.add({ ...record, t: 0 })
        expect(readSchedule(tracker.advance())).toEqual(readSchedule(new RunTracker(trace).advance()))
        expect(getRunStatus(trace)).toBe(getRunSnapshot(trace).state)
        liveSnapshots.push(getRunSnapshot(trace))
      }
      for (const [seq, snapshot] of liveSnapshots.entries()) {
        expect(snapshot).toEqual(getRunSnapshot(new Trace(header, trace.records.slice(0, seq + 1))))
        expect(snapshot).toEqual(getRunSnapshot(trace, seq))
      }
    }),
    { numRuns: 100, seed: 21 },
  )
})
