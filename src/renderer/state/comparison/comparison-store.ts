// Which traces the window compares. The session saves this state.
import { create } from 'zustand'

export interface OpenComparison {
  leftId: string
  /** Undefined while the user chooses the second trace. */
  rightId?: string
  /** The index of the current difference. */
  changeIndex: number
}

export const useComparisonStore = create<{ comparison?: OpenComparison }>(() => ({}))

/** Displays two stored traces side by side, at their first difference. Without `rightId`, it asks for that trace. */
export const openComparison = (leftId: string, rightId?: string): void =>
  useComparisonStore.setState({ comparison: { leftId, rightId, changeIndex: 0 } })

export const closeComparison = (): void => useComparisonStore.setState({ comparison: undefined })

export const selectChange = (changeIndex: number): void =>
  useComparisonStore.setState(({ comparison }) => ({ comparison: comparison && { ...comparison, changeIndex } }))
