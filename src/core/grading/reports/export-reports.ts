// Writes the files for others: the table of all students, and the feedback for each.
import { formatFileName, sanitizeFileName } from '../../common/file-name'
import type { Language } from '../../common/localized-text'
import { formatCsv } from '../../common/table/write-csv'
import type { ExportPolicy } from '../../trace/masking/export-mask'
import {
  getOutcome,
  getStudentLabel,
  listTestNames,
  outcomeNames,
  summarizeResult,
  verdictNames,
} from '../result-summary'
import type { GradedStudent, Student } from '../student-result'
import { formatFeedback, formatGradingTime } from './feedback'
import { localizeTruncation } from './localize-failure'
import { maskResult } from './mask-result'
import { reportLabels } from './report-labels'

/** `policy.maskedCount` has the number of masked values afterwards. */
export interface ReportOptions {
  language: Language
  policy: ExportPolicy
}

export interface FeedbackFile {
  fileName: string
  text: string
}

function createRow(student: GradedStudent, testNames: string[], options: ReportOptions): (string | number)[] {
  const { name, url, result } = student
  const { language, policy } = options
  const studentCells = [name, url, outcomeNames[getOutcome(result)][language]]
  if (!result) return studentCells
  const { passedCheckCount, failedCheckCount, passedTestCount, tests, problem } = summarizeResult(result)
  const verdictByName = new Map(tests.map((test) => [test.name, verdictNames[test.result][language]]))
  return [
    ...studentCells,
    passedCheckCount,
    failedCheckCount,
    passedTestCount,
    tests.length,
    ...testNames.map((testName) => verdictByName.get(testName) ?? ''),
    policy.maskText(localizeTruncation(problem?.[language] ?? '', language)),
    formatGradingTime(result.finishTime),
  ]
}

/** Has a row for every student, including those who have not been graded. */
export function formatResultsCsv(students: GradedStudent[], options: ReportOptions): Promise<string> {
  const labels = reportLabels[options.language]
  const testNames = listTestNames(students.map(({ result }) => result))
  const columns = [
    labels.student,
    labels.address,
    labels.outcome,
    labels.passedChecks,
    labels.failedChecks,
    labels.passedTests,
    labels.testCount,
    ...testNames.map(labels.formatTestColumn),
    labels.problem,
    labels.time,
  ]
  const rows = students.map((student) => createRow(student, testNames, options))
  const paddedRows = rows.map((row) => columns.map((_, index) => row[index] ?? ''))
  return formatCsv(columns, paddedRows)
}

/** The names differ even on a file system that ignores case and Unicode normalization. */
function createFileNameAllocator(language: Language): (student: Student) => string {
  const usedNames = new Set<string>()
  return (student) => {
    // `sanitizeFileName` would remove the text before a slash.
    const label = getStudentLabel(student).replace(/[/\\]/g, '_')
    const sanitizedName = sanitizeFileName(`${label}-${reportLabels[language].feedbackFileSuffix}.txt`)
    for (let ordinal = 1; ; ordinal++) {
      const fileName = formatFileName(sanitizedName, ordinal)
      const key = fileName.normalize().toUpperCase()
      if (usedNames.has(key)) continue
      usedNames.add(key)
      return fileName
    }
  }
}

/** Has a file for each student who has a result. */
export function createFeedbackFiles(students: GradedStudent[], { language, policy }: ReportOptions): FeedbackFile[] {
  const allocateFileName = createFileNameAllocator(language)
  return students.flatMap((student) => {
    // A namesake's number does not depend on who has been graded.
    const fileName = allocateFileName(student)
    if (!student.result) return []
    return { fileName, text: formatFeedback(student, maskResult(student.result, policy), language) }
  })
}
