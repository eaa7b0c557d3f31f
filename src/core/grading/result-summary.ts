// The counts and the outcome that the table, the CSV file and the feedback show for a student.
import type { LocalizedText } from '../common/localized-text'
import type { Student, StudentResult, StudentTest, Verdict } from './student-result'

export type StudentOutcome = 'passed' | 'failed' | 'unreachable' | 'not-graded'

export const outcomeNames: Record<StudentOutcome, LocalizedText> = {
  passed: { en: 'Passed', zh: '通过' },
  failed: { en: 'Failed', zh: '未通过' },
  unreachable: { en: 'Could not connect', zh: '无法连接' },
  'not-graded': { en: 'Not graded', zh: '未批改' },
}

export const verdictNames: Record<Verdict, LocalizedText> = {
  pass: outcomeNames.passed,
  fail: outcomeNames.failed,
  skip: { en: 'Skipped', zh: '已跳过' },
}

export interface ResultSummary {
  outcome: StudentOutcome
  checkTraceId: string
  passedCheckCount: number
  failedCheckCount: number
  passedTestCount: number
  tests: Omit<StudentTest, 'failures'>[]
  /** The first failure. */
  problem?: LocalizedText
}

const countVerdicts = (items: { result: Verdict }[], verdict: Verdict): number =>
  items.filter(({ result }) => result === verdict).length

function findFirstProblem({ checks, tests, findings, isConnected }: StudentResult): LocalizedText | undefined {
  const failedCheck = checks.find(({ result }) => result === 'fail')
  // The detail of these checks has only the names of the rules.
  const listsFindings = isConnected && ['card', 'traffic'].includes(failedCheck?.id ?? '')
  if (listsFindings && findings[0]) return findings[0].text
  if (failedCheck) return failedCheck.detail ?? failedCheck.title
  return tests.flatMap(({ failures }) => failures)[0]?.message
}

export function getOutcome(result: StudentResult | undefined): StudentOutcome {
  if (!result) return 'not-graded'
  if (!result.isConnected) return 'unreachable'
  return countVerdicts([...result.checks, ...result.tests], 'fail') > 0 ? 'failed' : 'passed'
}

export function summarizeResult(result: StudentResult): ResultSummary {
  const { checks, tests, checkTraceId } = result
  return {
    outcome: getOutcome(result),
    checkTraceId,
    passedCheckCount: countVerdicts(checks, 'pass'),
    failedCheckCount: countVerdicts(checks, 'fail'),
    passedTestCount: countVerdicts(tests, 'pass'),
    tests: tests.map(({ name, result: verdict, traceId }) => ({ name, result: verdict, traceId })),
    problem: findFirstProblem(result),
  }
}

/** The students' tests differ if the test file was edited before one of them was graded again. */
export const listTestNames = (results: (Pick<ResultSummary, 'tests'> | undefined)[]): string[] => [
  ...new Set(results.flatMap((result) => result?.tests.map(({ name }) => name) ?? [])),
]

export const getStudentLabel = ({ name, url }: Student): string => name || url.replace(/^https?:\/\/|\/$/g, '')
