// Masks the secret-looking values of a result that others will read.
import type { LocalizedText } from '../../common/localized-text'
import { maskFailureValues } from '../../testing/mask-report'
import type { ExportPolicy } from '../../trace/masking/export-mask'
import type { StudentFailure, StudentResult } from '../student-result'

export function maskResult(result: StudentResult, policy: ExportPolicy): StudentResult {
  const maskOptionalText = (text: string | undefined): string | undefined => text && policy.maskText(text)
  const maskMessage = ({ en, zh }: LocalizedText): LocalizedText => ({
    en: policy.maskText(en),
    zh: policy.maskText(zh),
  })
  function maskFailure(failure: StudentFailure): StudentFailure {
    const { expected, actual } = maskFailureValues(failure, policy)
    return {
      ...failure,
      message: maskMessage(failure.message),
      input: maskOptionalText(failure.input),
      expected: maskOptionalText(expected),
      actual: maskOptionalText(actual),
    }
  }
  return {
    ...result,
    checks: result.checks.map((check) => ({ ...check, detail: check.detail && maskMessage(check.detail) })),
    tests: result.tests.map((test) => ({ ...test, failures: test.failures.map(maskFailure) })),
    findings: result.findings.map((finding) => ({ ...finding, text: maskMessage(finding.text) })),
  }
}
