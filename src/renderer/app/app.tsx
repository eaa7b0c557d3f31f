import type { ReactNode } from 'react'
import { ConfirmDialogOutlet, ToastOutlet, ContextMenuOutlet } from '../components'
import { GlobalShortcuts } from '../features/command-palette/command-palette'
import { ComparisonOutlet } from '../features/trace-compare/comparison-outlet'
import { RecordPanel } from '../features/trace-viewer/record-panel/record-panel'
import { Sidebar } from './panels/sidebar'
import { ErrorBoundary } from './shell/error-boundary'
import { DialogOutlet } from './dialog-host'
import { HostNotices } from './shell/host-notices'
import { panels } from './panels/panel-registry'
import { usePanelFocusCommands } from './shell/panel-focus'
import { SplitPane } from './shell/split-pane'
import { useAppText } from './shell/messages'
import { TopBar } from './shell/top-bar'
import { AppProviders } from './providers'
import './app.css'

function Workspace(): ReactNode {
  const t = useAppText()
  usePanelFocusCommands()
  return (
    <div className="workspace">
      <SplitPane panel="inspector" content={panels.inspector}>
        <SplitPane panel="trace" content={panels.trace}>
          <section className="pane" aria-label={t('canvas')} data-panel-name="canvas" tabIndex={-1}>
            <ErrorBoundary>{panels.canvas}</ErrorBoundary>
          </section>
        </SplitPane>
      </SplitPane>
    </div>
  )
}

export function App(): ReactNode {
  const t = useAppText()
  return (
    <AppProviders>
      <div className="app">
        <TopBar />
        <main className="pane">
          <HostNotices />
          <SplitPane panel="sidebar" content={<Sidebar />}>
            <Workspace />
          </SplitPane>
        </main>
        <GlobalShortcuts viewGroup={t('view')} />
        <ErrorBoundary>
          <ComparisonOutlet RecordPanel={RecordPanel} />
        </ErrorBoundary>
        <DialogOutlet />
        <ConfirmDialogOutlet />
        <ContextMenuOutlet />
        <ToastOutlet />
      </div>
    </AppProviders>
  )
}
