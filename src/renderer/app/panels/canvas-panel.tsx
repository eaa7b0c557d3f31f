// The central panel: the flow or the system map of the displayed trace. It cannot be closed, so held requests are announced here.
import type { ReactNode } from 'react'
import { Canvas, FlowCommands } from '../../features/flow-editor/flow-editor'
import { ShowFlowButton, useMapVisibility } from '../../features/system-map/map-toggle'
import { SystemMap } from '../../features/system-map/system-map'
import { HeldRequestBanners } from '../../features/tap/held-request-banner'

export function CanvasPanel(): ReactNode {
  const isMapVisible = useMapVisibility()
  return (
    <>
      <HeldRequestBanners />
      {isMapVisible ? <SystemMap actions={<ShowFlowButton />} /> : <Canvas />}
      {isMapVisible && <FlowCommands />}
    </>
  )
}
