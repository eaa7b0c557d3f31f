import type { DraftKey } from '../../../state/drafts/draft-store'
import { useTraceViewStore } from '../../../state/trace-view/trace-view-context'

/** Returns the key of a draft that belongs to the displayed run. The node and the inspector edit the same draft. */
export function useRunDraftKey(field: 'answer' | 'comment' | 'breakpoint', id: string): DraftKey {
  const traceId = useTraceViewStore(({ trace }) => trace?.header.id ?? '')
  return ['trace', traceId, field, id]
}
