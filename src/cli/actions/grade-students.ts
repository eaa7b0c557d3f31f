import { dirname, join, resolve } from 'node:path'
import type { Language } from '../../core/common/localized-text'
import { tableLimits } from '../../core/common/table/table'
import { decodeTextFile } from '../../core/common/text-file'
import { createStudentGrader } from '../../core/grading/grade-student'
import { createFeedbackFiles, formatResultsCsv } from '../../core/grading/reports/export-reports'
import { listRosterStudents, parseRoster, type RosterEntry } from '../../core/grading/roster/parse-roster'
import type { GradedStudent, Student } from '../../core/grading/student-result'
import { ExportPolicy } from '../../core/trace/masking/export-mask'
import { loadStudentTests } from '../../host/grading/load-student-tests'
import { readFileWithLimit } from '../../host/system/files'
import { writeOutputFile } from '../../host/system/output-file'
import { createOutputDirectory } from './save-files/save-task-files'
import { createInputError } from './shared/input-error'
import type { HostProvider } from './shared/with-host'

export interface GradeStudentsParams {
  listPath: string
  testPath?: string
  csvPath?: string
  feedbackDirectory?: string
  /** The language of the CSV file and of the feedback. */
  language: Language
  keepContent?: boolean
  /** Reads the list and the test file, and contacts nobody. */
  isDryRun?: boolean
  /** Aborting it resolves with the results so far. */
  signal: AbortSignal
  /** Called before any agent is contacted. */
  onRoster?(entries: RosterEntry[]): void
  onResult?(student: GradedStudent, finishedCount: number, totalCount: number): void
}

export interface GradeStudentsResult {
  entries: RosterEntry[]
  students: GradedStudent[]
  /** The number of secret-looking values that were masked in the files. */
  maskedCount: number
}

function prepareOutputPaths({ listPath, testPath, csvPath, feedbackDirectory }: GradeStudentsParams): void {
  if (csvPath && [listPath, testPath].some((path) => path && resolve(path) === resolve(csvPath)))
    throw createInputError(`--csv names ${csvPath}, which is an input. Give another name, such as results.csv.`)
  if (csvPath) createOutputDirectory(dirname(csvPath))
  if (feedbackDirectory !== undefined) createOutputDirectory(feedbackDirectory)
}

/** Returns the number of secret-looking values that were masked. */
async function writeReports(students: GradedStudent[], params: GradeStudentsParams): Promise<number> {
  const { csvPath, feedbackDirectory, language, keepContent } = params
  const options = { language, policy: new ExportPolicy({ keepContent }) }
  if (csvPath) await writeOutputFile(csvPath, [await formatResultsCsv(students, options)])
  if (feedbackDirectory)
    for (const { fileName, text } of createFeedbackFiles(students, options))
      await writeOutputFile(join(feedbackDirectory, fileName), [text])
  return options.policy.maskedCount
}

/** Rejects with an `invalid` Problem, before any agent is contacted, if an input or an output path is unusable. */
export async function gradeStudents(getHost: HostProvider, params: GradeStudentsParams): Promise<GradeStudentsResult> {
  const { listPath, testPath, signal } = params
  const entries = parseRoster(decodeTextFile(readFileWithLimit(listPath, tableLimits.fileBytes), listPath))
  params.onRoster?.(entries)
  const rosterStudents = listRosterStudents(entries)
  if (rosterStudents.length === 0)
    throw createInputError(`${listPath} has no agent address. Write one student on each line, with a name and a URL.`)
  const tests = testPath ? await loadStudentTests(testPath) : []
  if (params.isDryRun) return { entries, students: rosterStudents, maskedCount: 0 }
  prepareOutputPaths(params)

  const gradeStudent = createStudentGrader((await getHost()).createTrace)
  let finishedCount = 0
  async function gradeAndReport(student: Student): Promise<GradedStudent> {
    try {
      const gradedStudent = { ...student, result: await gradeStudent(student, { tests, signal }) }
      finishedCount++
      params.onResult?.(gradedStudent, finishedCount, rosterStudents.length)
      return gradedStudent
    } catch (error) {
      if (signal.aborted) return student
      throw error
    }
  }
  const students = await Promise.all(rosterStudents.map(gradeAndReport))
  return { entries, students, maskedCount: await writeReports(students, params) }
}
