// Importing a module subscribes to nothing. The subscriptions that last for the life of the page start here.
import { showErrorToast } from '../components'
import { startCanvasSync } from '../features/flow-editor/model/flow-view-store'
import { startSelectionSync } from '../features/flow-editor/model/selection'
import { watchCommandTraces } from '../features/tap/command-trace-banner'
import { retainSelectedTraces } from '../host-client/retain-traces'
import { prefetchTraceWorker } from '../host-client/trace-worker/client'
import { retainConversationTraces, watchActiveConversation } from '../state/conversations/conversation-store'
import { watchInterruptedTasks } from '../state/conversations/interrupted-tasks'
import { startFlowSync } from '../state/flows/flow-sync'
import { startRunEditSync } from '../state/flows/run-edits'
import { retainRunTraces } from '../state/flows/run-store'
import { watchRemovedTraces } from '../state/history/stored-traces'
import { startPacing } from '../state/replay/player'
import { useWorkspaceStore } from '../state/workspace/workspace-store'
import { persistPreferences } from './preference-sync'
import { restoreSession } from './session'

/** Call once, after the host has connected and before the first render. */
export function startApp(): void {
  persistPreferences()

  retainSelectedTraces(useWorkspaceStore, ({ activeView }) => [activeView.getState().trace])
  retainRunTraces()
  retainConversationTraces()

  // Listeners run in subscription order, and pacing must set the cursor before any other listener reads it.
  startPacing()
  startCanvasSync()
  startSelectionSync()
  watchActiveConversation()
  watchInterruptedTasks()
  startFlowSync()
  startRunEditSync()
  watchRemovedTraces()
  watchCommandTraces()

  restoreSession().catch(showErrorToast)
  // A job that cannot load the worker reports that itself.
  prefetchTraceWorker().catch(() => {})
}
