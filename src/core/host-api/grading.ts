// The class that the window grades. The host executes the run, so it continues when a window reloads.
import type { ResultSummary } from '../grading/result-summary'
import type { GradedStudent, Student } from '../grading/student-result'

export interface GradingRow extends Student {
  /** Derived from the name and the address. */
  id: string
  activity?: 'queued' | 'running'
  /** The latest result. It stays until a new run of the student finishes. */
  summary?: ResultSummary
  /** The `revision` of the test file that `summary` is from. */
  testRevision?: string
}

export interface GradingState {
  /** Undefined if only `check` runs. */
  testFileName?: string
  rows: GradingRow[]
}

export interface GradingCalls {
  /**
   * Replaces the list, and deletes the results of the students who are not in `students`. With `keepsResults` and the
   * same test file, only the students who have no result are graded. Rejects while a run is in progress.
   */
  'grading.start'(request: { students: Student[]; testFileName?: string; keepsResults: boolean }): void
  /** Grades the students `ids` again, with the current text of the test file. */
  'grading.run'(request: { ids: string[] }): void
  'grading.cancel'(request: Record<string, never>): void
  /** Publishes the changes that another process has stored. */
  'grading.reload'(request: Record<string, never>): void
  /** Returns the whole results, in the order of the list. */
  'grading.read'(request: { ids: string[] }): GradedStudent[]
  /** Deletes the list and the results. The traces stay in the history. */
  'grading.remove'(request: Record<string, never>): void
}
