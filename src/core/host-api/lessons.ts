// The calls for lessons. `id` is the name of a lesson's directory.
import type { LessonBundle, LessonFiles } from '../lessons/lesson-files'
import type { TestReport } from '../testing/test-result'

/** `keep-both` gives the new lesson another id. Only an imported lesson can be replaced. */
export type ImportConflictAction = 'keep-both' | 'replace'

export interface LessonImportResult {
  id: string
  /** Set if nothing was imported, because a lesson has this id and the request had no `onConflict`. */
  conflict?: { isReplaceable: boolean }
}

export interface LessonTestRequest {
  /** Identifies the run in `lessons.waitForTest` and `lessons.cancelTest`. */
  runId: string
  id: string
  fileName: string
  /** The ids that replace the agent and the flow of each test. The file's own are never used. */
  agentId?: string
  flowId?: string
}

export interface LessonCalls {
  'lessons.list'(request: Record<string, never>): LessonFiles[]
  /** `url` is that of a Markdown image. */
  'lessons.readImage'(image: { id: string; url: string }): { dataUrl: string }
  'lessons.export'(request: { id: string; keepContent?: boolean }): { bundle: LessonBundle; maskedCount: number }
  'lessons.import'(file: { fileName: string; text: string; onConflict?: ImportConflictAction }): LessonImportResult
  /** Deletes an imported lesson. */
  'lessons.remove'(lesson: { id: string }): void
  'lessons.runTest'(request: LessonTestRequest): TestReport
  /** Ends as the run's `lessons.runTest` call does. `report` is undefined if this process no longer has the run. */
  'lessons.waitForTest'(run: { runId: string }): { report?: TestReport }
  'lessons.cancelTest'(run: { runId: string }): void
}
