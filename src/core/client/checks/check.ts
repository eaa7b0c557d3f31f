// Tests the capabilities that a card declares against the agent's behaviour. It sends at most two messages.
import type { AgentAddress } from '../connection/agent-address'
import type { RemoteAgent } from '../connection/remote-agent'
import { getProblemText } from '../../common/problem'
import type { Language, LocalizedText } from '../../common/localized-text'
import { getTaskSnapshot } from '../../trace/task-snapshot'
import type { RecordingTransport } from '../../trace/recording/transport'
import { checkDefinitions, type CheckContext } from './definitions'
import type { CheckVerdict } from './verdicts'
import { A2AClient } from '../a2a-client'
import type { SendMode } from '../tasks/fallback'
import { dedupeFindings, type Finding } from '../../protocol/rules/finding'
import { textPart } from '../../protocol/model'
import { getLastSendExchange } from '../tasks/progress'
import { recordFinding } from '../connection/request'
import { createFinding } from '../../protocol/rules/registry'

export interface CheckResult extends CheckVerdict {
  id: string
  title: LocalizedText
}

export interface CheckReport {
  passed: boolean
  checks: CheckResult[]
  findings: Finding[]
}

export interface CheckOptions {
  /** The text of the test message. The default is the card's first example. */
  text?: string
  /** How long one task may run before it is canceled. */
  timeoutSeconds?: number
  signal?: AbortSignal
  onCheck?(check: CheckResult): void
  /** Throws to fail the discovery, so that the agent that was found gets no message. */
  assertAgent?(agent: RemoteAgent): void
}

function createCheckContext(client: A2AClient, { text, timeoutSeconds = 60, signal }: CheckOptions): CheckContext {
  const parts = [textPart(text ?? client.agent.card.skills.flatMap((skill) => skill.examples)[0] ?? 'Hello')]
  const timeoutMs = timeoutSeconds * 1000
  async function sendTestMessage(mode: SendMode): ReturnType<CheckContext['send']> {
    const timeoutSignal = AbortSignal.timeout(timeoutMs)
    const sendSignal = signal ? AbortSignal.any([signal, timeoutSignal]) : timeoutSignal
    const taskHistory = await client
      .withOptions({ signal: sendSignal, returnsOnAuthRequired: true })
      .sendMessage({ parts }, { mode })
    const timeoutMessage = {
      en: `The task did not end within ${timeoutSeconds} s.`,
      zh: `任务没有在 ${timeoutSeconds} 秒内结束。`,
    }
    const task = getTaskSnapshot(taskHistory)
    return {
      task: timeoutSignal.aborted ? { ...task, problem: timeoutMessage } : task,
      exchange: getLastSendExchange(taskHistory),
    }
  }
  const resultByMode: Partial<Record<SendMode, ReturnType<CheckContext['send']>>> = {}
  return {
    client,
    timeoutMs,
    send(mode) {
      resultByMode[mode] ??= sendTestMessage(mode)
      return resultByMode[mode]
    },
  }
}

function evaluateFindings(findings: Finding[]): CheckVerdict {
  const rules = [...new Set(findings.filter(({ severity }) => severity !== 'info').map(({ rule }) => rule))].join(', ')
  return rules
    ? { result: 'fail', detail: { en: `See the findings: ${rules}.`, zh: `见以下诊断：${rules}。` } }
    : { result: 'pass' }
}

/** Rejects only if `options.signal` aborts. A failed discovery returns a report with one failed check. */
export async function checkAgent(
  transport: RecordingTransport,
  address: AgentAddress,
  options: CheckOptions = {},
): Promise<CheckReport> {
  const { findings } = transport.trace
  const initialFindingCount = findings.length
  const checks: CheckResult[] = []
  const addResult = (id: string, title: LocalizedText, verdict: CheckVerdict): void => {
    options.signal?.throwIfAborted()
    checks.push({ id, title, ...verdict })
    options.onCheck?.({ id, title, ...verdict })
  }

  const cardTitle = address.providedCard
    ? { en: 'The given card is correct', zh: '所给的名片正确' }
    : { en: 'Serves a correct card', zh: '提供正确的名片' }
  async function discoverAgent(): Promise<A2AClient> {
    const discoveredClient = await A2AClient.discover(transport, address, options)
    options.assertAgent?.(discoveredClient.agent)
    return discoveredClient
  }
  const client = await discoverAgent().catch((error: unknown) =>
    addResult('card', cardTitle, { result: 'fail', detail: getProblemText(error) }),
  )
  if (client) {
    addResult('card', cardTitle, evaluateFindings(client.agent.findings))
    const findingCountAfterCard = findings.length
    const context = createCheckContext(client, options)
    for (const { id, title, test } of checkDefinitions) addResult(id, title, await test(context))
    const failedChecks = checks.slice(1).filter(({ result }) => result === 'fail')
    addResult(
      'traffic',
      { en: 'Conforms to the protocol', zh: '通信符合协议' },
      evaluateFindings(findings.slice(findingCountAfterCard)),
    )
    for (const { title, detail = '' } of failedChecks)
      await recordFinding(transport, createFinding('claim-untrue', { check: title, cause: detail }))
  }
  return {
    passed: checks.every(({ result }) => result !== 'fail'),
    checks,
    findings: dedupeFindings(findings.slice(initialFindingCount)),
  }
}

const formatCheckLine = ({ result, title, detail }: CheckResult, language: Language): string =>
  `${result.toUpperCase()}  ${title[language]}${detail ? ` (${detail[language]})` : ''}`

/** Formats the report as plain text. */
export function formatCheckReport({ checks, findings }: CheckReport, language: Language): string {
  const findingLines = findings.map(({ severity, rule, text }) => `${severity} ${rule}: ${text[language]}`)
  return [checks.map((check) => formatCheckLine(check, language)).join('\n'), findingLines.join('\n')]
    .join('\n\n')
    .trimEnd()
}
