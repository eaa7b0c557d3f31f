import { FileUp, Search } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import type { TraceListing } from '../../../core/host-api/contract'
import {
  Button,
  Dialog,
  EmptyState,
  formatBytes,
  ListRow,
  ProblemNotice,
  runWithProgress,
  showErrorToast,
  showToast,
  TextInput,
  useAsyncAction,
} from '../../components'
import { pickFiles } from '../../components/pick-files'
import { callHost, useHostStore } from '../../host-client/host'
import { importTraceFile } from '../../host-client/trace-import'
import { localizeText } from '../../i18n/i18n'
import { closeComparison, openComparison, useComparisonStore } from '../../state/comparison/comparison-store'
import { IndexingStatus } from '../../widgets/history-indexing/indexing-status'
import { useCompareText } from './messages'
import { formatStartTime } from './sides'

const MAX_LISTED_TRACES = 50
const SEARCH_DEBOUNCE_MS = 200

/** `attempt` is incremented to repeat a search. */
function useSearchResult(query: string, attempt: number): TraceListing | undefined {
  const [listing, setListing] = useState<TraceListing>()
  const changeCount = useHostStore((host) => host.tracesChanged)
  useEffect(() => {
    let isCurrent = true
    async function fetchListing(): Promise<void> {
      const result = await callHost('traces.list', { query, limit: MAX_LISTED_TRACES })
      if (isCurrent) setListing(result)
    }
    const timer = setTimeout(() => fetchListing().catch(showErrorToast), query ? SEARCH_DEBOUNCE_MS : 0)
    return () => {
      isCurrent = false
      clearTimeout(timer)
    }
  }, [query, attempt, changeCount])
  return listing
}

/** The file is imported into the history, so that the comparison can be restored after a reload. */
async function compareWithFile(leftId: string, file: File): Promise<void> {
  const { comparison } = useComparisonStore.getState()
  const getText = (): string => useCompareText.translate('opening', { name: file.name })
  const result = await runWithProgress(getText, (options) => importTraceFile(file, options))
  if (!result) return
  const { id: rightId, notice } = result
  if (notice) showToast(() => localizeText(notice), { tone: 'warning' })
  // The user may have closed the dialog while the file was read.
  if (useComparisonStore.getState().comparison === comparison) openComparison(leftId, rightId)
}

export function TracePicker({ leftId }: { leftId: string }): ReactNode {
  const t = useCompareText()
  const [query, setQuery] = useState('')
  const [attempt, setAttempt] = useState(0)
  const listing = useSearchResult(query.trim(), attempt)
  const { busy, problem, start } = useAsyncAction()
  const entries = listing?.traces.filter(({ id }) => id !== leftId)
  const chooseFile = (): void => pickFiles(([file]) => file && start(() => compareWithFile(leftId, file)), {})
  const footer = (
    <>
      <ProblemNotice problem={problem} />
      <Button icon={FileUp} busy={busy} onClick={chooseFile}>
        {t('chooseFile')}
      </Button>
    </>
  )
  return (
    <Dialog title={t('compareWith')} description={t('pickerHint')} footer={footer} onClose={closeComparison}>
      <span className="search-box">
        <Search />
        <TextInput type="search" aria-label={t('search')} placeholder={t('search')} value={query} onValue={setQuery} />
      </span>
      <IndexingStatus unindexedCount={listing?.unindexedCount} onSearchAgain={() => setAttempt(attempt + 1)} />
      {entries?.length === 0 && !listing?.unindexedCount ? (
        <EmptyState title={t(query ? 'noMatch' : 'noOtherTrace')}>{t('noOtherTraceHint')}</EmptyState>
      ) : (
        <ul className="list" aria-label={t('storedTraces')}>
          {entries?.map(({ id, title, t: startTime, bytes }) => (
            <ListRow
              key={id}
              title={title || t('untitled')}
              detail={`${formatStartTime(startTime)} · ${formatBytes(bytes)}`}
              onClick={() => openComparison(leftId, id)}
            />
          ))}
        </ul>
      )}
      {listing && listing.count > MAX_LISTED_TRACES && (
        <p className="muted">{t('moreTraces', { count: MAX_LISTED_TRACES })}</p>
      )}
    </Dialog>
  )
}
