// Which of this feature's dialogs is open.
import { create } from 'zustand'
import { showErrorToast } from '../../components'
import { callHost, useHostStore } from '../../host-client/host'

interface GradingViewState {
  view?: 'list' | 'results' | 'feedback'
  /** The student whose feedback or trace was opened last. The results scroll back to that row. */
  studentId?: string
}

export const useGradingViewStore = create<GradingViewState>(() => ({}))

export const closeGradingDialog = (): void => useGradingViewStore.setState({ view: undefined })

export const openStudentList = (): void => useGradingViewStore.setState({ view: 'list' })

export const openResults = (): void => useGradingViewStore.setState({ view: 'results' })

/** Opens the results if there are any, and otherwise the list. */
export function openGradingDialog(): void {
  const openStoredView = (): void => (useHostStore.getState().grading ? openResults() : openStudentList())
  callHost('grading.reload', {}).then(openStoredView, showErrorToast)
}
