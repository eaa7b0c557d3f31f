// The handlers of the window's `grading.*` calls.
import { getProblemText, Problem } from '../../core/common/problem'
import { parseWithSchema } from '../../core/common/schema'
import type { StudentGrader } from '../../core/grading/grade-student'
import { summarizeResult } from '../../core/grading/result-summary'
import { studentSchema, type Student } from '../../core/grading/student-result'
import type { GradingCalls, GradingRow } from '../../core/host-api/grading'
import type { CallHandlers } from '../../core/host-api/socket'
import type { TestCase } from '../../core/testing/format/test-case'
import type { Host } from '../host'
import { getStudentId, openGradingStore } from './grading-store'

/** Each update has every row, so the changes within this period are sent together. */
const PUBLISH_INTERVAL_MS = 200

interface StudentRun {
  controller: AbortController
  activity: NonNullable<GradingRow['activity']>
}

interface RunSetup {
  gradeStudent: StudentGrader
  tests: TestCase[]
  testRevision?: string
}

export function createGradingHandlers(host: Host): CallHandlers<keyof GradingCalls> {
  const { state } = host
  const store = openGradingStore(state.current.dataDir, state.addNotice)
  const runsById = new Map<string, StudentRun>()
  let grader: StudentGrader | undefined
  let publishTimer: NodeJS.Timeout | undefined

  function createRow(student: Student): GradingRow {
    const id = getStudentId(student)
    const result = store.getResult(student)
    const summary = result && summarizeResult(result)
    return { ...student, id, activity: runsById.get(id)?.activity, summary, testRevision: result?.testRevision }
  }

  function publishState(): void {
    clearTimeout(publishTimer)
    publishTimer = undefined
    const { roster } = store
    state.set({ grading: roster ? { testFileName: roster.testFileName, rows: roster.students.map(createRow) } : null })
  }

  function schedulePublish(): void {
    publishTimer ??= setTimeout(publishState, PUBLISH_INTERVAL_MS).unref()
  }

  function findStudents(ids: string[]): Student[] {
    const idSet = new Set(ids)
    return store.roster?.students.filter((student) => idSet.has(getStudentId(student))) ?? []
  }

  /** Rejects if the test file has an error, before anything is changed or contacted. */
  async function prepareRun(testFileName: string | undefined): Promise<RunSetup> {
    const { createStudentGrader } = await import('../../core/grading/grade-student')
    const { loadStudentTests } = await import('./load-student-tests')
    grader ??= createStudentGrader(host.createTrace)
    if (!testFileName) return { gradeStudent: grader, tests: [] }
    host.tests.reload()
    const testRevision = state.current.tests.find(({ fileName }) => fileName === testFileName)?.revision
    const tests = await loadStudentTests(host.tests.getPath(testFileName), testFileName)
    return { gradeStudent: grader, tests, testRevision }
  }

  async function runStudent(student: Student, { gradeStudent, tests, testRevision }: RunSetup): Promise<void> {
    const id = getStudentId(student)
    if (runsById.has(id)) return
    const run: StudentRun = { controller: new AbortController(), activity: 'queued' }
    runsById.set(id, run)
    const signal = AbortSignal.any([run.controller.signal, host.closeSignal])
    function markRunning(): void {
      run.activity = 'running'
      schedulePublish()
    }
    try {
      const result = await gradeStudent(student, { tests, signal, onStart: markRunning })
      await store.saveResult(student, { ...result, testRevision })
    } catch (error) {
      if (!signal.aborted) state.addNotice(getProblemText(error))
    }
    // After a cancellation, the student may have a newer run.
    if (runsById.get(id) === run) runsById.delete(id)
    schedulePublish()
  }

  function startRuns(students: Student[], setup: RunSetup): void {
    for (const student of students) void runStudent(student, setup)
    publishState()
  }

  /** Does not wait for the agents to confirm that their tasks are canceled, which a stalled agent never does. */
  function cancelRuns(): void {
    for (const { controller } of runsById.values()) controller.abort()
    runsById.clear()
    publishState()
  }

  function assertIdle(): void {
    if (runsById.size > 0)
      throw new Problem({
        en: 'Grading is already in progress. Wait for it, or cancel it.',
        zh: '批改正在进行。请等待其结束，或将其取消。',
      })
  }

  if (store.roster) publishState()

  return {
    async 'grading.start'({ students: requestedStudents, testFileName, keepsResults }) {
      const students = parseWithSchema(studentSchema.array(), requestedStudents)
      const setup = await prepareRun(testFileName)
      assertIdle()
      store.reload()
      const keptStudents = keepsResults && testFileName === store.roster?.testFileName ? students : []
      await store.saveRoster({ testFileName, students }, keptStudents)
      const ungradedStudents = students.filter((student) => !store.getResult(student))
      startRuns(ungradedStudents, setup)
    },
    async 'grading.run'({ ids }) {
      store.reload()
      const setup = await prepareRun(store.roster?.testFileName)
      startRuns(findStudents(ids), setup)
    },
    'grading.cancel': cancelRuns,
    'grading.reload'() {
      store.reload()
      publishState()
    },
    'grading.read': ({ ids }) => findStudents(ids).map((student) => ({ ...student, result: store.getResult(student) })),
    async 'grading.remove'() {
      cancelRuns()
      await store.saveRoster(undefined, [])
      publishState()
    },
  }
}
