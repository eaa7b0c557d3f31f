import { useEffect, useState, type ReactNode } from 'react'
import { Group, Panel, Separator, usePanelRef, type Layout, type LayoutChangedMeta } from 'react-resizable-panels'
import { ErrorBoundary } from './error-boundary'
import { updatePanelLayout, usePanelLayout, type SidePanel } from '../../state/workspace/panel-layout'
import { useRemPixels } from '../../state/workspace/presenter-mode'
import { useAppText } from './messages'

const splitConfigs = {
  sidebar: { orientation: 'horizontal', minSize: '12rem', minMainSize: '50%', Landmark: 'nav' },
  inspector: { orientation: 'horizontal', minSize: '16rem', minMainSize: '35%', Landmark: 'aside' },
  trace: { orientation: 'vertical', minSize: '8rem', minMainSize: '14rem', Landmark: 'section' },
} as const

/** The height of the run bar. A canvas that would be too low to read collapses to it. */
const COLLAPSED_CANVAS_SIZE = '2.5rem'

interface SplitPaneProps {
  panel: SidePanel
  content: ReactNode
  /** The main content, which fills the remaining space. */
  children: ReactNode
}

/** A resizable panel beside `children`. A closed panel stays mounted, so it keeps its state and its commands. */
export function SplitPane({ panel, content, children }: SplitPaneProps): ReactNode {
  const t = useAppText()
  const { orientation, minSize, minMainSize, Landmark } = splitConfigs[panel]
  const panelLayout = usePanelLayout(panel)
  const requestedSize = panelLayout.open ? panelLayout.size : '0%'
  const [initialSize] = useState(requestedSize)
  const panelRef = usePanelRef()
  // In presenter mode the rem depends on the window size, so a size in rem must be applied again when it changes.
  const remPixels = useRemPixels()
  useEffect(() => panelRef.current?.resize(requestedSize), [panelRef, requestedSize, remPixels])

  function saveLayout(layout: Layout, { isUserInteraction }: LayoutChangedMeta): void {
    if (isUserInteraction)
      updatePanelLayout(panel, layout[panel] ? { size: `${layout[panel]}%`, open: true } : { open: false })
  }

  const elements = [
    <Panel
      key="main"
      className="pane"
      minSize={minMainSize}
      collapsible={panel === 'trace'}
      collapsedSize={COLLAPSED_CANVAS_SIZE}
    >
      {children}
    </Panel>,
    <Separator
      key="handle"
      className={`split-handle split-${panel}`}
      aria-label={t('resize', { panel: t(panel) })}
      disableDoubleClick
    />,
    <Panel
      key="side"
      id={panel}
      className="pane"
      panelRef={panelRef}
      collapsible
      defaultSize={initialSize}
      minSize={minSize}
      groupResizeBehavior={panel === 'sidebar' ? 'preserve-pixel-size' : undefined}
    >
      <Landmark className="pane" aria-label={t(panel)} hidden={!panelLayout.open} data-panel-name={panel} tabIndex={-1}>
        <ErrorBoundary>{content}</ErrorBoundary>
      </Landmark>
    </Panel>,
  ]
  return (
    <Group orientation={orientation} onLayoutChanged={saveLayout}>
      {panel === 'sidebar' ? elements.toReversed() : elements}
    </Group>
  )
}
