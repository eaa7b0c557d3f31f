import { GitCompareArrows } from 'lucide-react'
import { openComparison } from '../../state/comparison/comparison-store'
import { useTraceViewStore } from '../../state/trace-view/trace-view-context'
import type { Command } from '../../state/workspace/commands'
import { useCompareText } from './messages'

/** Compares the trace on screen. It is enabled once that trace has a record. */
export function useCompareCommand(group: string): Command {
  const title = useCompareText()('compareWith')
  const traceId = useTraceViewStore(({ trace, length }) => (length > 0 ? trace?.header.id : undefined))
  const run = (): unknown => traceId && openComparison(traceId)
  return { id: 'compare-trace', title, group, icon: GitCompareArrows, disabled: !traceId, run }
}
