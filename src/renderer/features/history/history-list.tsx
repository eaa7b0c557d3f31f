import {
  ClipboardCheck,
  FileDown,
  FileUp,
  GitCompareArrows,
  Inbox,
  MessagesSquare,
  Pencil,
  Play,
  Redo2,
  SquareTerminal,
  Ear,
  RotateCcwClock,
  Search,
  SearchX,
  Trash,
  Workflow,
  type LucideIcon,
} from 'lucide-react'
import { useEffect, useState, useTransition, type ReactNode } from 'react'
import type { TraceEntry, TraceListing } from '../../../core/host-api/contract'
import type { TraceKind } from '../../../core/trace/format/record'
import { closeDialog, openDialog } from '../../state/workspace/dialogs'
import {
  Button,
  confirmAction,
  EmptyState,
  formatBytes,
  IconButton,
  ListHeading,
  ListRow,
  StateBadge,
  TextInput,
  showErrorToast,
} from '../../components'
import { callHost, useHostStore } from '../../host-client/host'
import { openComparison } from '../../state/comparison/comparison-store'
import { useIsRunWaiting } from '../../state/flows/unfinished-runs'
import { startReplay } from '../../state/replay/player'
import { useSidebarSection } from '../../state/workspace/sidebar-section'
import { setCursor, getActiveView, subscribeToActiveView, useActiveViewStore } from '../../state/workspace/active-view'
import { getCurrentLocale } from '../../i18n/i18n'
import { IndexingStatus } from '../../widgets/history-indexing/indexing-status'
import { PromptDialog } from '../../widgets/prompt-dialog/prompt-dialog'
import './history.css'
import { openTraceFilePicker } from './trace-import'
import { revealStoredTrace } from '../../state/history/stored-traces'
import { useHistoryText } from './messages'

const traceKindIcons: Record<TraceKind, LucideIcon> = {
  run: Workflow,
  conversation: MessagesSquare,
  incoming: Inbox,
  tap: Ear,
  watch: SquareTerminal,
  check: ClipboardCheck,
  resend: Redo2,
  import: FileDown,
}

const PAGE_SIZE = 50
const SEARCH_DEBOUNCE_MS = 200
const REFRESH_DEBOUNCE_MS = 500

function formatTimestamp(time: number): string {
  const date = new Date(time)
  const isToday = date.toDateString() === new Date().toDateString()
  return date.toLocaleString(getCurrentLocale(), isToday ? { timeStyle: 'short' } : { dateStyle: 'medium' })
}

function openRenameDialog({ id, title }: TraceEntry): void {
  const t = useHistoryText.translate
  const renameTrace = (name: string): Promise<void> => callHost('traces.rename', { id, title: name }).then(closeDialog)
  openDialog(
    <PromptDialog
      title={t('renameTitle')}
      label={t('name')}
      initialValue={title}
      action={t('rename')}
      onSubmit={renameTrace}
    />,
  )
}

async function deleteTrace({ id, title }: TraceEntry): Promise<void> {
  const t = useHistoryText.translate
  const confirmation = { title: t('deleteTitle'), description: t('deleteHint', { title }), action: t('delete') }
  if (!(await confirmAction(confirmation))) return
  await callHost('traces.remove', { id })
}

async function replayTrace({ id }: TraceEntry): Promise<void> {
  await revealStoredTrace(id)
  setCursor(undefined)
  startReplay(getActiveView())
}

function HistoryRow({ entry }: { entry: TraceEntry }): ReactNode {
  const t = useHistoryText()
  const isActive = useActiveViewStore(({ trace }) => trace?.header.id === entry.id)
  const isWaiting = useIsRunWaiting(entry.id)
  const [isOpening, startOpening] = useTransition()
  const summary = [t(entry.kind), formatTimestamp(entry.t), formatBytes(entry.bytes)].join(' · ')
  return (
    <ListRow
      title={entry.title || t(entry.kind)}
      icon={traceKindIcons[entry.kind]}
      current={isActive}
      detail={
        <>
          {isWaiting && <StateBadge state="waiting" />}
          <span className="truncate">{isOpening ? t('opening') : summary}</span>
        </>
      }
      onClick={() => startOpening(() => revealStoredTrace(entry.id).catch(showErrorToast))}
      menu={[
        { label: t('replay'), icon: Play, onSelect: () => replayTrace(entry).catch(showErrorToast) },
        { label: t('compareWith'), icon: GitCompareArrows, onSelect: () => openComparison(entry.id) },
        { label: t('rename'), icon: Pencil, onSelect: () => openRenameDialog(entry) },
        'separator',
        { label: t('delete'), icon: Trash, danger: true, onSelect: () => deleteTrace(entry).catch(showErrorToast) },
      ]}
    />
  )
}

/** `attempt` is incremented to repeat a search. */
type AppliedListing = TraceListing & { query: string; attempt: number }

/** Fetches only while the list is visible, and again `REFRESH_DEBOUNCE_MS` after the active trace's last record. */
function useTraceListing(query: string, limit: number, attempt: number): AppliedListing | undefined {
  const [listing, setListing] = useState<AppliedListing>()
  const isVisible = useSidebarSection() === 'history'
  const changeCount = useHostStore((host) => host.tracesChanged)
  useEffect(() => {
    if (!isVisible) return
    let isCurrent = true
    const fetchListing = (): unknown =>
      callHost('traces.list', { query, limit }).then((result) => {
        if (isCurrent) setListing({ ...result, query, attempt })
      }, showErrorToast)
    let timer = setTimeout(fetchListing, query ? SEARCH_DEBOUNCE_MS : 0)
    const unsubscribe = subscribeToActiveView((viewState, previous) => {
      if (query || viewState.trace !== previous.trace || viewState.length === previous.length) return
      clearTimeout(timer)
      timer = setTimeout(fetchListing, REFRESH_DEBOUNCE_MS)
    })
    return () => {
      isCurrent = false
      clearTimeout(timer)
      unsubscribe()
    }
  }, [isVisible, query, limit, attempt, changeCount])
  return listing
}

export function HistoryList(): ReactNode {
  const t = useHistoryText()
  const [query, setQuery] = useState('')
  const [visibleCount, setVisibleCount] = useState(PAGE_SIZE)
  const [attempt, setAttempt] = useState(0)
  const listing = useTraceListing(query.trim(), visibleCount, attempt)
  if (!listing) return null
  const { traces, count, bytes, query: appliedQuery } = listing
  const isCurrent = appliedQuery === query.trim() && listing.attempt === attempt
  const unindexedCount = isCurrent ? listing.unindexedCount : undefined
  const heading = t(appliedQuery ? 'found' : 'storageUsage', { count, size: formatBytes(bytes) })
  return (
    <>
      <span className="search-box history-search">
        <Search />
        <TextInput type="search" aria-label={t('search')} placeholder={t('search')} value={query} onValue={setQuery} />
      </span>
      <IndexingStatus unindexedCount={unindexedCount} onSearchAgain={() => setAttempt(attempt + 1)} />
      <ListHeading title={isCurrent ? heading : t('searching')}>
        <IconButton size="small" icon={FileUp} label={t('importFile')} onClick={openTraceFilePicker} />
      </ListHeading>
      {count === 0 && !listing.unindexedCount ? (
        <EmptyState icon={appliedQuery ? SearchX : RotateCcwClock} title={t(appliedQuery ? 'noMatch' : 'empty')}>
          {t(appliedQuery ? 'noMatchHint' : 'emptyHint')}
        </EmptyState>
      ) : (
        <ul className="list" aria-label={t('history')}>
          {traces.map((entry) => (
            <HistoryRow key={entry.id} entry={entry} />
          ))}
        </ul>
      )}
      {count > visibleCount && (
        <Button variant="ghost" onClick={() => setVisibleCount(visibleCount * 2)}>
          {t('showMore')}
        </Button>
      )}
    </>
  )
}
