// The parties of a trace and their calls, on the window's canvas.
import { ReactFlowProvider } from '@xyflow/react'
import { Waypoints } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Trace } from '../../../core/trace/trace'
import { EmptyState } from '../../components'
import { useTraceViewStore } from '../../state/trace-view/trace-view-context'
import { useCanvasFocusTracking, useCanvasShortcuts } from '../../widgets/canvas/canvas-shortcuts'
import { CommandButtons, useViewportCommands } from '../../widgets/canvas/canvas-tools'
import { MapGraph } from './canvas/map-graph'
import { MapLegend } from './canvas/map-legend'
import { useMapText } from './common/messages'
import '../../widgets/canvas/canvas.css'
import './system-map.css'

function MapArea({ trace, actions }: { trace: Trace; actions?: ReactNode }): ReactNode {
  const t = useMapText()
  const isEmpty = useTraceViewStore(() => trace.exchanges.length === 0)
  const viewportCommands = useViewportCommands(t('systemMap'), t('fit'))
  useCanvasFocusTracking()
  useCanvasShortcuts(viewportCommands)
  return (
    <div className="canvas-area system-map" tabIndex={-1}>
      <div className="canvas-overlay">
        <div className="canvas-tools">
          <strong className="canvas-title truncate">{t('systemMap')}</strong>
          {actions}
        </div>
        <div className="canvas-tools">
          <CommandButtons commands={viewportCommands} />
        </div>
      </div>
      {isEmpty ? (
        <EmptyState icon={Waypoints} title={t('emptyTitle')}>
          {t('emptyHint')}
        </EmptyState>
      ) : (
        <MapGraph trace={trace} />
      )}
      <MapLegend />
    </div>
  )
}

/** `actions` are rendered beside the title. */
export function SystemMap({ actions }: { actions?: ReactNode }): ReactNode {
  const trace = useTraceViewStore((viewState) => viewState.trace)
  return (
    trace && (
      <ReactFlowProvider key={trace.header.id}>
        <MapArea trace={trace} actions={actions} />
      </ReactFlowProvider>
    )
  )
}
