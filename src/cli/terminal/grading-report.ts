// Formats the list and the results of `baton grade`.
import { getOutcome, getStudentLabel, outcomeNames, summarizeResult } from '../../core/grading/result-summary'
import type { RosterEntry } from '../../core/grading/roster/parse-roster'
import type { GradedStudent } from '../../core/grading/student-result'
import type { GradeStudentsResult } from '../actions/grade-students'
import { toCheckReportJson } from '../actions/run-checks'
import { formatTable } from './table'

function toRosterRow(entry: RosterEntry): (string | undefined)[] {
  const cells = entry.kind === 'student' ? [entry.student.name, entry.student.url] : [entry.text, undefined]
  return [String(entry.line), ...cells, entry.note?.en]
}

export const formatRoster = (entries: RosterEntry[]): string =>
  formatTable([['LINE', 'STUDENT', 'ADDRESS', 'NOTE'], ...entries.map(toRosterRow)])

export const formatStudentOutcome = (student: GradedStudent): string =>
  `${getStudentLabel(student)}: ${outcomeNames[getOutcome(student.result)].en}`

function toResultRow(student: GradedStudent): (string | undefined)[] {
  const studentCells = [getStudentLabel(student), outcomeNames[getOutcome(student.result)].en]
  if (!student.result) return studentCells
  const { passedCheckCount, failedCheckCount, passedTestCount, tests, problem } = summarizeResult(student.result)
  const checksCell = `${passedCheckCount}/${passedCheckCount + failedCheckCount}`
  return [...studentCells, checksCell, tests.length > 0 ? `${passedTestCount}/${tests.length}` : undefined, problem?.en]
}

export const formatGradingResults = (students: GradedStudent[]): string =>
  formatTable([['STUDENT', 'RESULT', 'CHECKS', 'TESTS', 'FIRST PROBLEM'], ...students.map(toResultRow)])

export const haveAllPassed = (students: GradedStudent[]): boolean =>
  students.every(({ result }) => getOutcome(result) === 'passed')

function toStudentJson({ name, url, result }: GradedStudent): object {
  const studentFields = { name, url, outcome: getOutcome(result) }
  if (!result) return studentFields
  const tests = result.tests.map((test) => ({
    ...test,
    failures: test.failures.map((failure) => ({ ...failure, message: failure.message.en })),
  }))
  const { checks, findings } = toCheckReportJson({ ...result, passed: true })
  return { ...studentFields, checkTraceId: result.checkTraceId, checks, tests, findings }
}

export function toGradingJson({ entries, students }: GradeStudentsResult): object {
  const skippedLines = entries
    .filter((entry) => entry.kind !== 'student')
    .map(({ line, kind, text, note }) => ({ line, kind, text, message: note.en }))
  return { passed: haveAllPassed(students), students: students.map(toStudentJson), skippedLines }
}
