import { checkAgent, type CheckOptions, type CheckReport, type CheckResult } from '../../core/client/checks/check'
import { createAgentTrace, type AgentTraceParams } from './shared/agent-trace'
import { toFindingJson, type FindingJson } from './shared/finding-json'
import type { HostProvider } from './shared/with-host'

export interface RunChecksParams extends AgentTraceParams, CheckOptions {}

export interface CheckReportJson {
  passed: boolean
  checks: { id: string; name: string; result: CheckResult['result']; message?: string }[]
  findings: FindingJson[]
}

/** Tests the claims in an agent's card against its behaviour. It sends at most two messages. */
export async function runChecks(getHost: HostProvider, params: RunChecksParams): Promise<CheckReport> {
  const { text, timeoutSeconds, signal, onCheck } = params
  const { address, transport } = await createAgentTrace(getHost, params, { kind: 'check' })
  return checkAgent(transport, address, { text, timeoutSeconds, signal, onCheck })
}

export function toCheckReportJson({ passed, checks, findings }: CheckReport): CheckReportJson {
  return {
    passed,
    checks: checks.map(({ id, title, result, detail }) => ({ id, name: title.en, result, message: detail?.en })),
    findings: findings.map(toFindingJson),
  }
}
