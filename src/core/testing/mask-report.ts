// Masks the expected and actual values of a report that others will read.
import { formatPrintableJson } from '../common/control-characters'
import { tryParseJson } from '../common/json'
import type { ExportPolicy } from '../trace/masking/export-mask'
import type { Mismatch, TestReport } from './test-result'

/** A failure's values are formatted as JSON, in which neither a secret's field name nor its format is recognised. */
export function maskFailureValues<Failure extends Mismatch>(failure: Failure, policy: ExportPolicy): Failure {
  function maskFormattedValue(text: string | undefined): string | undefined {
    const value = tryParseJson(text)
    if (value === undefined) return text
    const maskedValue = policy.maskValueAt(failure.dataPath ?? '', value)
    return maskedValue === value ? text : formatPrintableJson(maskedValue)
  }
  return { ...failure, expected: maskFormattedValue(failure.expected), actual: maskFormattedValue(failure.actual) }
}

export function maskReportValues(report: TestReport, policy: ExportPolicy): TestReport {
  const tests = report.tests.map((test) => ({
    ...test,
    failures: test.failures.map((failure) => maskFailureValues(failure, policy)),
  }))
  return { ...report, tests }
}
