// The window's test files, and the run that the host executes for it.
import type { LocalizedText } from '../common/localized-text'
import type { TestProgress, TestResult } from '../testing/test-result'

export interface TestFileEntry {
  /** The file's name in the directory `tests`, which is also the `file` of its results. */
  fileName: string
  /** Changes when the file does. */
  revision: string
}

export interface TestRunRequest {
  fileNames: string[]
  /** The ids of the agents that replace the agent of each test. */
  agents?: string[]
  repeat?: number
}

export interface TestRunState extends TestProgress {
  request: TestRunRequest
  /** The files as they were when the run started. */
  files: TestFileEntry[]
  status: 'running' | 'canceling' | 'canceled' | 'finished'
  results: TestResult[]
  /** Why the run could not start, such as an error in a file. */
  problem?: LocalizedText
}

export interface TestCalls {
  'tests.read'(file: { fileName: string }): { text: string; path: string }
  /** Stores a valid test file under an unused name that is derived from `name`. A failure is compared with the trace `sourceTraceId`. */
  'tests.create'(file: { name: string; text: string; sourceTraceId?: string }): { fileName: string }
  /** If the stored text is no longer `baseText`, that file is kept and `text` gets another name. */
  'tests.save'(file: { fileName: string; text: string; baseText: string }): { fileName: string }
  'tests.remove'(file: { fileName: string }): void
  /** Starts a run, and reports it in `testRun`. Rejects if one is in progress. */
  'tests.run'(request: TestRunRequest): void
  'tests.cancel'(request: Record<string, never>): void
}
