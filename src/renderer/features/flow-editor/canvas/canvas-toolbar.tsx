// The canvas's overlay: the flow's name and problems, and the editing and zoom buttons.
import { useReactFlow } from '@xyflow/react'
import { ChevronDown, Network, Plus, Redo2, Undo2 } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { Button, Menu, severityTones, toneIcons, openContextMenu } from '../../../components'
import { useHostStore } from '../../../host-client/host'
import type { Command } from '../../../state/workspace/commands'
import { RunStatus } from '../run/run-state'
import { useLocalize } from '../../../i18n/i18n'
import { deleteElements, duplicateNodes, selectAllNodes } from '../model/edit-actions'
import { redoEdit, undoEdit, useEditorStore } from '../../../state/flows/editor-store'
import { findFreePosition, getNodeWidth } from '../../../state/flows/node-layout'
import {
  getAddAfterMenuItems,
  getAddNodeMenuItems,
  getConnectMenuItems,
  getFlowMenuItems,
  getEdgeSources,
} from '../menus/menu-items'
import { setCanvasSelection, useSelectedElementIds } from '../model/selection'
import { findNode, useCanvasStore } from '../model/flow-view-store'
import { useCanvasText } from '../common/messages'
import { useAutoLayout } from './use-auto-layout'
import { useCanvasShortcuts } from '../../../widgets/canvas/canvas-shortcuts'
import { CommandButtons, useViewportCommands } from '../../../widgets/canvas/canvas-tools'

function FlowProblemsMenu(): ReactNode {
  const t = useCanvasText()
  const localize = useLocalize()
  const problems = useCanvasStore((canvasState) => canvasState.problems)
  if (problems.length === 0) return null
  const tone = problems.some(({ severity }) => severity === 'error') ? 'danger' : 'warning'
  const items = problems.map(({ text, severity, node, edge }) => ({
    label: localize(text),
    icon: toneIcons[severityTones[severity]],
    onSelect: () => setCanvasSelection([edge ?? node ?? []].flat()),
  }))
  const trigger = (
    <Button className="canvas-problems" size="small" variant="ghost" icon={toneIcons[tone]} data-tone={tone}>
      {t('problems', { count: problems.length })}
    </Button>
  )
  return <Menu align="start" trigger={trigger} items={items} />
}

function FlowTitle(): ReactNode {
  const flowId = useEditorStore((editor) => editor.flowId)
  const entry = useHostStore((host) => host.flows.find(({ id }) => id === flowId))
  const name = useCanvasStore((canvasState) => canvasState.flow.name)
  const readOnly = useCanvasStore((canvasState) => canvasState.readOnly)
  const trigger = (
    <Button className="canvas-title" size="small" variant="ghost">
      <span className="truncate">{name}</span>
      <ChevronDown />
    </Button>
  )
  return (
    <div className="canvas-tools">
      {readOnly || !entry ? (
        <strong className="canvas-title truncate">{name}</strong>
      ) : (
        <Menu align="start" trigger={trigger} items={getFlowMenuItems(entry)} />
      )}
      <RunStatus />
      <FlowProblemsMenu />
    </div>
  )
}

export function CanvasToolbar(): ReactNode {
  const t = useCanvasText()
  const { screenToFlowPosition } = useReactFlow()
  const applyAutoLayout = useAutoLayout()
  const readOnly = useCanvasStore((canvasState) => canvasState.readOnly)
  const canUndo = useEditorStore(({ undoStack }) => undoStack.length > 0)
  const canRedo = useEditorStore(({ redoStack }) => redoStack.length > 0)
  const selectedIds = useSelectedElementIds()
  const [toolbar, setToolbar] = useState<HTMLElement | null>(null)
  const [firstSelectedId = ''] = selectedIds
  const node = useCanvasStore((canvasState) =>
    selectedIds.size === 1 ? findNode(canvasState.flow, firstSelectedId) : undefined,
  )
  const source = node && getEdgeSources(node).length > 0 ? node : undefined

  function getCenterPosition(): { x: number; y: number } {
    const rect = toolbar?.closest('.canvas-area')?.getBoundingClientRect() ?? new DOMRect()
    const { x, y } = screenToFlowPosition({ x: rect.x + rect.width / 2, y: rect.y + rect.height / 2 })
    return findFreePosition(useCanvasStore.getState().flow.nodes, { x: x - getNodeWidth('agent') / 2, y })
  }
  const getMenuAnchor = (): Element => document.activeElement?.closest('.react-flow__node') ?? (toolbar as Element)
  const openAddMenu = (): void =>
    openContextMenu(
      getMenuAnchor(),
      t('add'),
      source ? getAddAfterMenuItems(source) : getAddNodeMenuItems(getCenterPosition),
    )
  const openConnectMenu = (): void =>
    source && openContextMenu(getMenuAnchor(), t('connectTo'), getConnectMenuItems(source))

  type CommandName = Parameters<typeof t>[0]
  const createCommand = (
    name: CommandName,
    shortcut: string | undefined,
    run: () => void,
    enabled: boolean,
    icon?: Command['icon'],
  ): Command => ({ id: `canvas.${name}`, title: t(name), group: t('canvas'), shortcut, run, icon, disabled: !enabled })
  const editCommands = [
    createCommand('add', 'a', openAddMenu, !readOnly, Plus),
    createCommand('undo', 'mod+z', undoEdit, !readOnly && canUndo, Undo2),
    createCommand('redo', 'mod+shift+z', redoEdit, !readOnly && canRedo, Redo2),
    createCommand('arrange', 'l', applyAutoLayout, !readOnly, Network),
  ]
  const viewCommands = useViewportCommands(t('canvas'), t('fit'))
  useCanvasShortcuts([
    ...editCommands,
    ...viewCommands,
    createCommand('connectTo', 'c', openConnectMenu, !readOnly && !!source),
    createCommand('duplicate', 'mod+d', () => duplicateNodes(), !readOnly && selectedIds.size > 0),
    createCommand('delete', 'delete', () => deleteElements(), !readOnly && selectedIds.size > 0),
    createCommand('selectAll', 'mod+a', selectAllNodes, true),
  ])

  return (
    <div className="canvas-overlay">
      <FlowTitle />
      <div className="canvas-tools" ref={setToolbar}>
        {!readOnly && <CommandButtons commands={editCommands} />}
        {!readOnly && <hr />}
        <CommandButtons commands={viewCommands} />
      </div>
    </div>
  )
}
