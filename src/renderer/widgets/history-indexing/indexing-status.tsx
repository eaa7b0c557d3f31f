import type { ReactNode } from 'react'
import { Button, Notice, showErrorToast } from '../../components'
import { callHost, useHostStore } from '../../host-client/host'
import './indexing-status.css'
import { useIndexingText } from './messages'

interface IndexingStatusProps {
  /** The number of traces that the displayed search did not cover. */
  unindexedCount?: number
  onSearchAgain?(): void
}

/** The progress of the indexing with its Cancel button, or what a canceled indexing left out of a search. */
export function IndexingStatus({ unindexedCount, onSearchAgain }: IndexingStatusProps): ReactNode {
  const t = useIndexingText()
  const progress = useHostStore((host) => host.historyIndexing)
  if (progress) {
    const label = t('indexing', { count: progress.traceCount })
    const cancelIndexing = (): unknown => callHost('traces.cancelIndexing', {}).catch(showErrorToast)
    return (
      <div className="history-indexing row">
        <div className="grow">
          <div role="status">{label}</div>
          <progress aria-label={label} value={progress.percent} max={100} />
        </div>
        <Button size="small" onClick={cancelIndexing}>
          {t('cancel')}
        </Button>
      </div>
    )
  }
  if (!unindexedCount) return null
  const action = (
    <Button size="small" onClick={onSearchAgain}>
      {t('searchAll')}
    </Button>
  )
  return (
    <div className="history-unindexed">
      <Notice tone="warning" action={action}>
        {t('unindexed', { count: unindexedCount })}
      </Notice>
    </div>
  )
}
