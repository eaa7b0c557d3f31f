// The buttons of a canvas's toolbar.
import { useReactFlow } from '@xyflow/react'
import { Maximize, ZoomIn, ZoomOut } from 'lucide-react'
import type { ReactNode } from 'react'
import { IconButton } from '../../components'
import type { Command } from '../../state/workspace/commands'
import { useViewportText } from './messages'
import { useDisableAutoFit, useFitView } from './use-fit-view'

export function useViewportCommands(group: string, fitTitle: string): Command[] {
  const t = useViewportText()
  const { zoomIn, zoomOut } = useReactFlow()
  const fitView = useFitView()
  const disableAutoFit = useDisableAutoFit()
  // A node's size depends on the zoom, so the graph would otherwise be fitted again.
  function changeZoom(zoom: () => unknown): void {
    disableAutoFit()
    zoom()
  }
  return [
    { id: 'canvas.zoomOut', title: t('zoomOut'), group, shortcut: '-', icon: ZoomOut, run: () => changeZoom(zoomOut) },
    { id: 'canvas.zoomIn', title: t('zoomIn'), group, shortcut: '=', icon: ZoomIn, run: () => changeZoom(zoomIn) },
    { id: 'canvas.fit', title: fitTitle, group, shortcut: 'f', icon: Maximize, run: () => fitView() },
  ]
}

/** Renders a button for each command that has an icon. */
export function CommandButtons({ commands }: { commands: Command[] }): ReactNode {
  return commands.map(
    ({ id, icon, title, shortcut, disabled, run }) =>
      icon && <IconButton key={id} size="small" {...{ icon, shortcut, disabled }} label={title} onClick={run} />,
  )
}
