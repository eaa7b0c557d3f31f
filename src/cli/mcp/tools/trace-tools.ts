// The tools that read traces.
import * as z from 'zod'
import type { Change } from '../../../core/comparison/model/comparison'
import { diffTraces, toComparisonJson } from '../../actions/diff-traces'
import { listHistory } from '../../actions/list-history'
import { readTrace } from '../../actions/read-trace'
import { traceSchema } from '../shared/argument-schemas'
import type { ResultMask } from '../shared/result-mask'
import { defineTool } from '../shared/tool'

const annotations = { readOnlyHint: true, openWorldHint: false }

/** A change has a value apart from its field's name, by which a secret may be recognised. */
function maskChangeValues(change: Change, mask: ResultMask): Change {
  const [left, right] = [change.left, change.right].map(
    (side) => side && { ...side, value: mask.policy.maskValueAt(change.path, side.value) },
  )
  return { ...change, left, right }
}

const listTracesTool = defineTool({
  name: 'list_traces',
  description: 'Lists the traces that Baton has stored, newest first, including those of its window and commands.',
  inputSchema: z.strictObject({
    search: z.string().optional().describe('Lists only the traces whose title or traffic contains this text'),
    offset: z.int().min(0).default(0).describe('The number of traces to skip'),
    limit: z.int().min(1).max(100).default(20),
  }),
  annotations,
  async execute({ search, offset, limit }, { getHost }) {
    const traces = await listHistory(getHost, { search })
    const endOffset = offset + limit
    const nextOffset = endOffset < traces.length ? endOffset : undefined
    return { totalCount: traces.length, nextOffset, traces: traces.slice(offset, endOffset) }
  },
})

const readTraceTool = defineTool({
  name: 'read_trace',
  description:
    'Returns the tasks, the findings and the list of HTTP exchanges of a trace. With exchangeId, it returns the headers and bodies of that exchange instead.',
  inputSchema: z.strictObject({
    trace: traceSchema,
    exchangeId: z.string().min(1).optional().describe('The id of one of the trace’s exchanges'),
  }),
  annotations,
  execute: ({ trace, exchangeId }, { getHost }) => readTrace(getHost, { source: trace, exchangeId }),
})

const compareTracesTool = defineTool({
  name: 'compare_traces',
  description:
    'Lists what differs between two traces, turn by turn: cards, requests, states, text, data and findings. It ignores ids, times and chunk boundaries.',
  inputSchema: z.strictObject({ left: traceSchema, right: traceSchema }),
  annotations,
  async execute(input, { getHost, mask }) {
    // The traces are compared unmasked, so that a changed secret is still a difference.
    const comparison = await diffTraces(getHost, input)
    const turns = comparison.turns.map((turn) => ({
      ...turn,
      changes: turn.changes.map((change) => maskChangeValues(change, mask)),
    }))
    return toComparisonJson({ ...comparison, turns })
  },
})

export const traceTools = [listTracesTool, readTraceTool, compareTracesTool]
