// The only module that uses `sessionStorage`, which survives a reload and is private to one window.
import type { DraftChange } from '../../core/host-api/drafts'
import { showErrorToast } from '../components'
import { useLessonStore } from '../features/lessons/lesson-store'
import { isGradingInProgress } from '../features/grading/grading-status'
import { startLessonTracking } from '../features/lessons/lesson-tracking'
import type { LessonSession } from '../features/lessons/lesson-session'
import { resumeStepTest, useStepTestStore, type StepTestRun } from '../features/lessons/step-test'
import { useHostStore } from '../host-client/host'
import { useComparisonStore, type OpenComparison } from '../state/comparison/comparison-store'
import { useConversationStore } from '../state/conversations/conversation-store'
import { flushDrafts, getUnsavedDrafts, startDraftSync } from '../state/drafts/draft-sync'
import { useEditorStore } from '../state/flows/editor-store'
import { openDefaultFlow } from '../state/flows/flow-sync'
import { restoreRuns, showStoredTrace } from '../state/flows/run-actions'
import { getSavedRuns, useRunStore, type SavedRuns } from '../state/flows/run-store'
import { revealStoredTrace } from '../state/history/stored-traces'
import { getActiveTrace, subscribeToActiveView } from '../state/workspace/active-view'
import { showSidebarSection } from '../state/workspace/sidebar-section'

const storageKeys = {
  token: 'token',
  flowId: 'canvas.flow',
  runs: 'runs',
  activeTraceId: 'staged',
  requestedTraceId: 'requested',
  lastCalledTraceId: 'spoken-in',
  lesson: 'lesson',
  lessonTest: 'lesson-test',
  comparison: 'comparison',
  unsavedDrafts: 'unsaved-drafts',
}

type SessionField = keyof typeof storageKeys

/** A browser allows about 5 million characters in `sessionStorage`, and a draft with an attachment can have more. */
const MAX_UNSAVED_DRAFT_LENGTH = 500_000

interface SavedLesson {
  state: { session?: LessonSession }
  version: 0
}

const readField = (field: SessionField): string | undefined => sessionStorage.getItem(storageKeys[field]) ?? undefined

const writeField = (field: SessionField, value = ''): void => sessionStorage.setItem(storageKeys[field], value)

function readJsonField<Value>(field: SessionField): Value | undefined {
  const json = readField(field)
  return json ? (JSON.parse(json) as Value) : undefined
}

/** Moves the token from the address bar, which may be on a projector, to the session. Returns false if it has none. */
function consumeUrlToken(): boolean {
  const token = /^#token=([\w-]+)$/.exec(location.hash)?.[1]
  if (!token) return false
  writeField('token', token)
  history.replaceState(null, '', location.pathname + location.search)
  return true
}

/** Returns the host's token from the URL or the session, and reloads the page when the URL gets another token. */
export function loadHostToken(): string | undefined {
  consumeUrlToken()
  // The URL of a new launch on the same port differs only in its fragment, so the browser does not load it.
  addEventListener('hashchange', () => {
    if (consumeUrlToken()) location.reload()
  })
  return readField('token')
}

/** Loads the drafts. Those that the host has not confirmed when the page unloads are kept in the session. */
export function restoreDrafts(): Promise<void> {
  const unsavedDrafts = readJsonField<DraftChange[]>('unsavedDrafts') ?? []
  writeField('unsavedDrafts')
  addEventListener('pagehide', () => {
    void flushDrafts()
    const drafts = getUnsavedDrafts().filter((draft) => JSON.stringify(draft).length <= MAX_UNSAVED_DRAFT_LENGTH)
    writeField('unsavedDrafts', JSON.stringify(drafts))
  })
  return startDraftSync(unsavedDrafts)
}

/** The host's `requestedTrace` stays set after the desktop app has opened a file, but is displayed only once. */
function showRequestedTrace(): void {
  const { requestedTrace: id } = useHostStore.getState()
  if (!id || id === readField('requestedTraceId')) return
  writeField('requestedTraceId', id)
  revealStoredTrace(id).catch(showErrorToast)
}

function saveSessionOnChange(): void {
  useEditorStore.subscribe(({ flowId }, previous) => {
    if (flowId !== previous.flowId) writeField('flowId', flowId)
  })
  useRunStore.subscribe((runs, previous) => {
    if (runs.latest !== previous.latest || runs.controllers !== previous.controllers)
      writeField('runs', JSON.stringify(getSavedRuns(runs)))
  })
  subscribeToActiveView(({ trace }, previous) => {
    if (trace !== previous.trace) writeField('activeTraceId', trace?.header.id)
  })
  useConversationStore.subscribe(({ lastCalledTraceId }, previous) => {
    if (lastCalledTraceId !== previous.lastCalledTraceId) writeField('lastCalledTraceId', lastCalledTraceId)
  })
  useComparisonStore.subscribe(({ comparison }) => writeField('comparison', JSON.stringify(comparison)))
  // The results can exceed the storage quota, so `resumeStepTest` requests them from the host.
  useStepTestStore.subscribe(({ run }) => writeField('lessonTest', JSON.stringify(run && { ...run, results: [] })))
  useLessonStore.subscribe(({ session }, previous) => {
    const savedLesson: SavedLesson = { state: { session }, version: 0 }
    if (session !== previous.session) writeField('lesson', JSON.stringify(savedLesson))
  })
}

/** Restores the state from before a reload, and saves later changes. The flow is open before the first `await`. */
export async function restoreSession(): Promise<void> {
  // Restoring one field can overwrite another, so all are read first.
  const flowId = readField('flowId')
  const runs = readJsonField<SavedRuns>('runs')
  const activeTraceId = readField('activeTraceId')
  const lastCalledTraceId = readField('lastCalledTraceId')
  const lesson = readJsonField<SavedLesson>('lesson')

  useConversationStore.setState({ lastCalledTraceId })
  useStepTestStore.setState({ run: readJsonField<StepTestRun>('lessonTest') })
  useComparisonStore.setState({ comparison: readJsonField<OpenComparison>('comparison') })
  // The host continues tests and grading during a reload, and only this section shows their progress.
  const { testRun, grading } = useHostStore.getState()
  if (testRun?.status === 'running' || isGradingInProgress(grading?.rows ?? [])) showSidebarSection('tests')
  saveSessionOnChange()
  useHostStore.subscribe(showRequestedTrace)
  startLessonTracking(lesson?.state.session)
  openDefaultFlow(flowId)
  await restoreRuns(runs)
  // This rejects for a scratch trace, such as a card request, because the host does not store it.
  if (activeTraceId && activeTraceId !== getActiveTrace()?.header.id)
    await showStoredTrace(activeTraceId).catch(() => {})
  showRequestedTrace()
  resumeStepTest().catch(showErrorToast)
}
