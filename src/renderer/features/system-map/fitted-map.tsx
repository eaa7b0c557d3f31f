// The system map of the HTML export. It scales and scrolls without React Flow, which would enlarge every exported file.
import { useEffect, useState, type ReactNode } from 'react'
import type { Trace } from '../../../core/trace/trace'
import { MapEdgeView } from './canvas/map-edge'
import { NODE_SIZE } from './canvas/map-geometry'
import { moveMapFocus } from './canvas/map-keyboard'
import { MapLegend } from './canvas/map-legend'
import { PartyButton } from './canvas/party-button'
import { useMapGeometry } from './canvas/use-map-geometry'
import { useMapText } from './common/messages'
import '../../widgets/canvas/canvas.css'
import './system-map.css'

/** The top margin has room for a detour's label. */
const MARGIN = { x: 20, top: 56, bottom: 12 }
const MIN_ZOOM = 0.65
const MAX_ZOOM = 1.5

export function FittedMap({ trace }: { trace: Trace }): ReactNode {
  const t = useMapText()
  const { nodes, edges } = useMapGeometry(trace)
  const [area, setArea] = useState<HTMLElement | null>(null)
  const [zoom, setZoom] = useState(1)
  const left = nodes.reduce((min, { position }) => Math.min(min, position.x), 0) - MARGIN.x
  const width = nodes.reduce((max, { position }) => Math.max(max, position.x), 0) + NODE_SIZE.width + MARGIN.x - left
  const height =
    nodes.reduce((max, { position }) => Math.max(max, position.y), 0) + NODE_SIZE.height + MARGIN.top + MARGIN.bottom

  useEffect(() => {
    if (!area) return undefined
    const observer = new ResizeObserver(() => {
      const fittingZoom = Math.min((area.clientWidth - 2) / width, (area.clientHeight - 2) / height)
      setZoom(Math.max(MIN_ZOOM, Math.min(fittingZoom, MAX_ZOOM)))
    })
    observer.observe(area)
    return () => observer.disconnect()
  }, [area, width, height])

  return (
    <section className="canvas-area system-map" aria-label={t('systemMap')} ref={setArea} onKeyDown={moveMapFocus}>
      <div className="map-scroller">
        <div style={{ width, height, zoom }}>
          <div className="map-origin" style={{ left: -left, top: MARGIN.top }}>
            {nodes.map(({ party, kind, position: { x, y } }) => (
              <div key={party.id} style={{ position: 'absolute', left: x, top: y, width: NODE_SIZE.width }}>
                <PartyButton party={party} kind={kind} />
              </div>
            ))}
            {edges.map((geometry) => (
              <MapEdgeView key={geometry.edge.key} geometry={geometry} />
            ))}
          </div>
        </div>
      </div>
      <MapLegend />
    </section>
  )
}
