import { useMemo } from 'react'
import { getSystemGraph } from '../../../../core/trace/system-map/system-graph'
import type { Trace } from '../../../../core/trace/trace'
import { useTraceViewStore } from '../../../state/trace-view/trace-view-context'
import { computeMapGeometry, type MapGeometry } from './map-geometry'

/** The geometry is that of the whole trace, so nothing moves during a replay. */
export function useMapGeometry(trace: Trace): MapGeometry {
  const graph = useTraceViewStore(() => getSystemGraph(trace))
  const structureVersion = useTraceViewStore(() => graph.structureVersion)
  // oxlint-disable-next-line react-hooks/exhaustive-deps -- `graph` is mutable, and the version marks its changes
  return useMemo(() => computeMapGeometry(graph.nodes, graph.edges), [graph, structureVersion])
}
