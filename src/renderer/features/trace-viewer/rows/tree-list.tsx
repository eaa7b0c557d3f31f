// Connects a row tree to the cursor, selection and filter of the enclosing trace view.
import { SearchX } from 'lucide-react'
import { useState, type ComponentProps, type KeyboardEvent, type ReactNode } from 'react'
import { countThroughSeq } from '../../../../core/trace/seq'
import type { Trace } from '../../../../core/trace/trace'
import { Button, EmptyState } from '../../../components'
import { isFilterActive } from '../../../state/trace-selectors/filter'
import { VirtualList } from './virtual-list'
import type { RowNode, Row, RowTree } from './row-tree'
import { useRows, type RowLayout } from './rows'
import { getSelectedSeq } from '../common/selection'
import { useLogText } from '../common/messages'
import { useTraceView, useCursorSeq, useTraceViewStore } from '../../../state/trace-view/trace-view-context'

export interface RowProps {
  trace: Trace
  row: Row
  tree: RowTree
  cursorSeq: number
  /** Defined when the row is expandable. */
  toggle?(): void
}

interface TreeListProps {
  trace: Trace
  label: string
  layout: RowLayout
  rowRem: number
  /** Lists the rows chronologically instead of grouping them by exchange. */
  flat?: boolean
  renderRow(props: RowProps): ComponentProps<'div'>
}

/** Expands the nodes that hide record `seq`, which another component selected. */
function expandAncestors(tree: RowTree, rowNode: RowNode, seq: number): void {
  if (rowNode.kind === 'chunk-group' && seq !== rowNode.seq) tree.setOpen(rowNode, true)
  for (let ancestor = rowNode.parent; ancestor; ancestor = ancestor.parent) tree.setOpen(ancestor, true)
}

export function TreeList({ trace, label, layout, rowRem, flat, renderRow }: TreeListProps): ReactNode {
  const t = useLogText()
  const { clearFilter, setSelection, toggleExchangeChecked } = useTraceView()
  const filter = useTraceViewStore((viewState) => viewState.filter)
  const cursorSeq = useCursorSeq()
  const selection = useTraceViewStore((viewState) => viewState.selection)
  const { tree, isLoading } = useRows(trace, layout, filter)
  // A chunk group and its first chunk have the same seq, so the list stores which of the two rows is selected.
  const [selectedRow, setSelectedRow] = useState<{ selection?: unknown; isChunkGroup?: boolean }>({})
  const [toggleCount, setToggleCount] = useState(0)

  tree.seekAndCountRows(cursorSeq)
  const seq = getSelectedSeq(trace, selection, cursorSeq)
  const rowNode = seq === undefined ? undefined : tree.findNode(seq, trace.getExchangeAt(seq))
  if (rowNode && selectedRow.selection !== selection) {
    if (!flat) expandAncestors(tree, rowNode, seq!)
    setSelectedRow({ selection })
  }
  const count = flat ? tree.countTimelineRows() : tree.seekAndCountRows(cursorSeq)
  const getRow = (index: number): Row | undefined => (flat ? tree.toRow(tree.timeline[index]!) : tree.getRow(index))
  const getRowIndex = (targetNode: RowNode): number =>
    flat
      ? tree.timeline.lastIndexOf(
          targetNode,
          countThroughSeq(tree.timeline, targetNode.firstVisibleSeq, (other) => other.firstVisibleSeq) - 1,
        )
      : tree.getRowIndex(targetNode, selectedRow.isChunkGroup ? undefined : seq)
  const active = rowNode && getRowIndex(rowNode)

  function selectRow(row: Row | undefined): void {
    if (!row) return
    const next = { kind: 'record', seq: row.seq } as const
    setSelectedRow({ selection: next, isChunkGroup: row.kind === 'chunk-group' })
    setSelection(next)
  }

  const isExpandable = (row: Row): boolean =>
    !flat && (row.kind === 'chunk-group' || (row.kind === 'exchange' && tree.countChildren(row.rowNode) > 0))

  function setExpanded(row: Row, open = !row.rowNode.open): void {
    tree.setOpen(row.rowNode, open)
    setToggleCount(toggleCount + 1)
  }

  function onKeyDown(event: KeyboardEvent): void {
    const row = active === undefined ? undefined : getRow(active)
    if (!row || !['ArrowLeft', 'ArrowRight', 'Enter', ' '].includes(event.key)) return
    event.preventDefault()
    const { exchange, open, parent } = row.rowNode
    const ancestor = row.depth > row.rowNode.depth ? row.rowNode : parent
    if (event.key === ' ') return exchange && toggleExchangeChecked(exchange.id)
    if (event.key === 'ArrowLeft' && !(isExpandable(row) && open))
      return selectRow(ancestor?.parent && tree.toRow(ancestor))
    if (isExpandable(row)) setExpanded(row, event.key === 'Enter' ? !open : event.key === 'ArrowRight')
  }

  const filtering = isFilterActive(filter)
  const startsAtEnd = !filtering && trace.header.kind !== 'import'
  if (count === 0)
    return (
      filtering && (
        <EmptyState
          icon={SearchX}
          title={t(isLoading ? 'searching' : 'noMatch')}
          action={<Button onClick={clearFilter}>{t('clearFilter')}</Button>}
        />
      )
    )
  return (
    <div className="tree-list" aria-busy={isLoading}>
      <VirtualList
        key={JSON.stringify(filter)}
        {...{ label, count, rowRem, active, onKeyDown, startsAtEnd }}
        onActiveChange={(index) => selectRow(getRow(index))}
        startsGroup={(index) => index >= 0 && index < count && getRow(index)?.kind === 'exchange'}
        revealKey={selection}
        // A list that starts at its top stays there while its rows are being built.
        followKey={startsAtEnd ? Math.min(cursorSeq, tree.length - 1) : cursorSeq}
        getRowProps={(index) => {
          const row = getRow(index)
          const toggle = row && isExpandable(row) ? () => setExpanded(row) : undefined
          return (
            row && {
              'aria-level': flat ? 1 : row.depth + 1,
              'aria-expanded': toggle && row.rowNode.open,
              onDoubleClick: toggle,
              ...renderRow({ trace, row, tree, cursorSeq, toggle }),
            }
          )
        }}
      />
    </div>
  )
}
