// Follows the window's state to mark steps as done, and resumes or cleans up a lesson when the window loads.
import { shallow } from 'zustand/shallow'
import { hasGoal } from '../../../core/lessons/plan'
import { useHostStore } from '../../host-client/host'
import { i18n } from '../../i18n/i18n'
import { useConversationStore } from '../../state/conversations/conversation-store'
import { useEditorStore } from '../../state/flows/editor-store'
import { useRunStore } from '../../state/flows/run-store'
import { subscribeToActiveView } from '../../state/workspace/active-view'
import { showSidebarSection } from '../../state/workspace/sidebar-section'
import { setLessonMode, useWorkspaceStore } from '../../state/workspace/workspace-store'
import { markLessonFinished } from './finished-lessons'
import { restoreHostState, selectHostSnapshot } from './host-state-snapshot'
import { getCurrentStep, type LessonSession } from './lesson-session'
import { enqueueOperation, enqueueSessionOperation, useLessonStore } from './lesson-store'
import { restoreUserConversations } from './saved-workspace'
import { prepareStep, translateStepSetup } from './step-setup'
import { getStepStatus } from './step-status'
import { useStepTestStore } from './step-test'

const LESSON_LOCK_NAME = 'lesson'

function updateStepProgress(): void {
  const { session, busy, status: previousStatus } = useLessonStore.getState()
  const isPending = session && !busy && hasGoal(getCurrentStep(session)) && !session.proofs[session.index]
  const status = isPending ? getStepStatus(session) : undefined
  if (!session || status?.kind !== 'matched') {
    if (!shallow(status, previousStatus)) useLessonStore.setState({ status })
    return
  }
  const { lesson, index } = session
  const proofs = { ...session.proofs, [index]: status.match }
  useLessonStore.setState({ session: { ...session, proofs } })
  // The learner runs their own test in another section of the sidebar.
  if (getCurrentStep(session).test) showSidebarSection('lessons')
  if (lesson.steps.every((step, stepIndex) => proofs[stepIndex] || !hasGoal(step))) markLessonFinished(lesson.id)
}

let releaseLock: (() => void) | undefined

/** The lock tells other windows that the lesson's changes are still in use. */
function syncLessonLock(): void {
  const isLessonOpen = useLessonStore.getState().session !== undefined
  if (isLessonOpen === useWorkspaceStore.getState().isLessonMode) return
  setLessonMode(isLessonOpen)
  if (!isLessonOpen) return releaseLock?.()
  const { promise: lockReleased, resolve } = Promise.withResolvers<void>()
  releaseLock = resolve
  void navigator.locks.request(LESSON_LOCK_NAME, { mode: 'shared' }, () => lockReleased)
}

/**
 * Marks steps as completed when the active trace matches them, and resumes `savedSession` after a reload. Without a
 * session, it restores the host state that a closed window's lesson changed.
 */
export function startLessonTracking(savedSession: LessonSession | undefined): void {
  useLessonStore.setState({ session: savedSession, busy: true })
  subscribeToActiveView(updateStepProgress)
  for (const store of [
    useLessonStore,
    useHostStore,
    useEditorStore,
    useRunStore,
    useConversationStore,
    useStepTestStore,
  ])
    store.subscribe(updateStepProgress)
  i18n.on('languageChanged', () => enqueueSessionOperation(translateStepSetup))
  useLessonStore.subscribe(syncLessonLock)
  useLessonStore.subscribe(({ session }) => useWorkspaceStore.setState({ lessonStepStartTime: session?.stepBegan }))
  enqueueOperation(async () => {
    await selectHostSnapshot()
    if (savedSession) {
      showSidebarSection('lessons')
      return prepareStep(savedSession, 'resume')
    }
    const { held = [] } = await navigator.locks.query()
    if (held.some(({ name }) => name === LESSON_LOCK_NAME)) return
    await restoreUserConversations()
    await restoreHostState({ abandoned: true })
  })
}
