// Whether the canvas displays the system map, and the buttons that change it.
import { Waypoints, Workflow } from 'lucide-react'
import type { ReactNode } from 'react'
import type { TraceKind } from '../../../core/trace/format/record'
import { Button, IconButton } from '../../components'
import { useTraceView, useTraceViewStore } from '../../state/trace-view/trace-view-context'
import { useCommands } from '../../state/workspace/commands'
import { useMapText } from './common/messages'

/** These traces are unrelated to the flow in the editor. An imported run has a flow of its own. */
const MAP_TRACE_KINDS: TraceKind[] = ['watch', 'tap', 'incoming', 'import']

export const useMapVisibility = (): boolean =>
  useTraceViewStore(
    ({ trace, isMapVisible }) =>
      !!trace && (isMapVisible ?? (MAP_TRACE_KINDS.includes(trace.header.kind) && trace.runRecords.length === 0)),
  )

export function MapToggleButton({ commandGroup }: { commandGroup?: string }): ReactNode {
  const t = useMapText()
  const { setMapVisible } = useTraceView()
  const hasTrace = useTraceViewStore(({ trace }) => !!trace)
  const isVisible = useMapVisibility()
  const run = (): void => setMapVisible(!isVisible)
  useCommands([
    { id: 'system-map', title: t('systemMap'), group: commandGroup, icon: Waypoints, disabled: !hasTrace, run },
  ])
  return (
    hasTrace && (
      <IconButton size="small" icon={Waypoints} label={t('systemMap')} aria-pressed={isVisible} onClick={run} />
    )
  )
}

export function ShowFlowButton(): ReactNode {
  const t = useMapText()
  const { setMapVisible } = useTraceView()
  return (
    <Button size="small" variant="ghost" icon={Workflow} onClick={() => setMapVisible(false)}>
      {t('showFlow')}
    </Button>
  )
}
