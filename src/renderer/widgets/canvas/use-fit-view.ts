import { useReactFlow, useReactFlowStoreApi, useViewportStore } from '@xyflow/react'
import { useCallback, useEffect, useEffectEvent, useRef } from 'react'
import { useRemPixels } from '../../state/workspace/presenter-mode'

/** The stores of the canvases whose viewport the user has chosen. The toolbar and the graph both update it. */
const userMovedCanvases = new WeakSet<object>()

/** Returns a function that disables `useAutoFit` for the enclosing canvas, for when the user pans, zooms or drags. */
export function useDisableAutoFit(): () => void {
  const canvas = useReactFlowStoreApi()
  return useCallback(() => void userMovedCanvases.add(canvas), [canvas])
}

/** Returns a function that fits the whole graph in the viewport. */
export function useFitView(): (duration?: number) => void {
  const { fitView } = useReactFlow()
  const remPixels = useRemPixels()
  return useCallback(
    (duration = 200) => {
      const prefersReducedMotion = matchMedia('(prefers-reduced-motion: reduce)').matches
      // The toolbar overlays the top of the canvas.
      const padding = { top: `${remPixels * 3.25}px`, bottom: '28px', x: '20px' } as const
      void fitView({
        padding,
        maxZoom: remPixels / 16,
        duration: prefersReducedMotion ? 0 : duration,
        interpolate: 'linear',
      })
    },
    [fitView, remPixels],
  )
}

/**
 * Fits the graph in the viewport when the panel is resized and when nodes are added or resized. Once this is disabled,
 * only a new node outside the viewport causes a fit.
 * The graph is also fitted when it has shrunk because `temporaryElementCount`, such as its number of questions, fell.
 */
export function useAutoFit(sizes: ReadonlyMap<string, unknown>, temporaryElementCount = 0): void {
  const fitView = useFitView()
  const { getNodes, getNodesBounds, getViewport } = useReactFlow()
  const width = useViewportStore((viewport) => viewport.width)
  const height = useViewportStore((viewport) => viewport.height)
  const canvas = useReactFlowStoreApi()
  const seenNodeIds = useRef<Set<string>>(undefined)
  const measuredElementCount = useRef(temporaryElementCount)
  const updateMeasuredCount = useEffectEvent((): boolean => {
    const hasShrunk = temporaryElementCount < measuredElementCount.current
    measuredElementCount.current = temporaryElementCount
    return hasShrunk
  })

  useEffect(() => {
    if (!userMovedCanvases.has(canvas)) fitView(0)
  }, [canvas, fitView, width, height])

  useEffect(() => {
    if (sizes.size === 0) return
    const previousNodeIds = seenNodeIds.current
    const nodes = getNodes()
    seenNodeIds.current = new Set(nodes.map(({ id }) => id))
    const hasUserMoved = userMovedCanvases.has(canvas)
    const nodesToReveal = hasUserMoved ? nodes.filter(({ id }) => !previousNodeIds?.has(id)) : nodes
    const bounds = getNodesBounds(nodesToReveal)
    const { x, y, zoom } = getViewport()
    const [left, top] = [bounds.x * zoom + x, bounds.y * zoom + y]
    const inView =
      left >= 0 && top >= 0 && left + bounds.width * zoom <= width && top + bounds.height * zoom <= height - 20
    const hasShrunk = updateMeasuredCount() && !hasUserMoved
    if (hasShrunk || (nodesToReveal.length > 0 && !inView)) fitView(previousNodeIds && 200)
  }, [canvas, sizes, fitView, getNodes, getNodesBounds, getViewport, width, height])
}
