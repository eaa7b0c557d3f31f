import { MousePointerClick } from 'lucide-react'
import type { ReactNode } from 'react'
import { ErrorBoundary } from '../shell/error-boundary'
import logoUrl from '../../components/logo.svg'
import { TaskPanel } from '../../widgets/task/task-panel'
import { EmptyState, ToastOutlet, usePartyName } from '../../components'
import { RecordPanel } from '../../features/trace-viewer/record-panel/record-panel'
import { MapToggleButton, useMapVisibility } from '../../features/system-map/map-toggle'
import { MapPanel } from '../../features/system-map/panel/map-panel'
import { FittedMap } from '../../features/system-map/fitted-map'
import { isMapSelection } from '../../state/trace-view/trace-view-store'
import { TraceViews } from '../../features/trace-viewer/trace-viewer'
import { getCurrentLocale } from '../../i18n/i18n'
import { useViewerText } from './messages'
import { useTraceViewStore } from '../../state/trace-view/trace-view-context'
import './export-viewer.css'

function SelectionDetails(): ReactNode {
  const t = useViewerText()
  const getPartyName = usePartyName()
  const selection = useTraceViewStore((viewState) => viewState.selection)
  const taskHistory = useTraceViewStore(({ trace }) =>
    selection?.kind === 'task' ? trace?.tasks[selection.key] : undefined,
  )
  if (isMapSelection(selection)) return <MapPanel selection={selection} />
  if (selection?.kind === 'record') return <RecordPanel seq={selection.seq} />
  if (!taskHistory)
    return (
      <EmptyState icon={MousePointerClick} title={t('nothingSelected')}>
        {t('selectHint')}
      </EmptyState>
    )
  return (
    <>
      <h2>{getPartyName(taskHistory.to)}</h2>
      <TaskPanel taskHistory={taskHistory} />
    </>
  )
}

export function Viewer(): ReactNode {
  const t = useViewerText()
  const trace = useTraceViewStore((viewState) => viewState.trace)
  const header = trace?.header
  const isMapVisible = useMapVisibility()
  const recordedAt =
    header && new Date(header.t).toLocaleString(getCurrentLocale(), { dateStyle: 'medium', timeStyle: 'short' })
  return (
    <div className="viewer">
      <header className="row">
        <img src={logoUrl} alt="" />
        <h1 className="truncate">{header?.title || 'Baton'}</h1>
        {recordedAt && <span className="muted truncate">{t('recorded', { when: recordedAt })}</span>}
      </header>
      <main>
        <div className="viewer-trace">
          <ErrorBoundary>
            {isMapVisible && trace && <FittedMap trace={trace} />}
            <TraceViews actions={<MapToggleButton />} />
          </ErrorBoundary>
        </div>
        <section aria-label={t('details')} tabIndex={0}>
          <ErrorBoundary>
            <SelectionDetails />
          </ErrorBoundary>
        </section>
      </main>
      <ToastOutlet />
    </div>
  )
}
