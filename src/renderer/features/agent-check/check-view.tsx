import { CircleCheck, CircleMinus, CircleStop, CircleX, Download, ListChecks, LoaderCircle } from 'lucide-react'
import type { ReactNode } from 'react'
import { create } from 'zustand'
import { checkAgent, formatCheckReport, type CheckResult, type CheckReport } from '../../../core/client/checks/check'
import { maskTextForExport } from '../../../core/export/mask-trace'
import type { AgentEntry } from '../../../core/host-api/agent-entry'
import type { Trace } from '../../../core/trace/trace'
import { getExportMaskOptions, showMaskedCount } from '../../widgets/export-masking/export-masking'
import { FindingList } from '../../widgets/findings/finding-list'
import { Button, EmptyState, Notice, saveFile, showErrorToast } from '../../components'
import { createTrace, releaseTrace } from '../../host-client/trace-cache'
import { toActiveAddress } from '../../state/agents/agent-lookup'
import { showTrace } from '../../state/workspace/active-view'
import { useLessonMode, useWorkspaceStore } from '../../state/workspace/workspace-store'
import { localizeText, useLanguage, useLocalize } from '../../i18n/i18n'
import { Section } from '../../components/section'
import { useTraceViewStore } from '../../state/trace-view/trace-view-context'
import { useCheckText } from './messages'
import './check-view.css'

interface CheckRun {
  trace: Trace
  checks: CheckResult[]
  stop(): void
  report?: CheckReport
}

/** The latest check by `getCheckKey`. It is in a store so that it continues after `CheckView` unmounts. */
const useCheckStore = create<Record<string, CheckRun | undefined>>(() => ({}))

/** A lesson changes how an agent behaves, so its checks are kept apart from the user's own. */
const getCheckKey = (agentId: string, isLessonMode: boolean): string => JSON.stringify([agentId, isLessonMode])

/** In a lesson, returns only a check that started in the current step. */
function useCheckRun(agentId: string): CheckRun | undefined {
  const key = getCheckKey(agentId, useLessonMode())
  const startTime = useWorkspaceStore(({ lessonStepStartTime }) => lessonStepStartTime ?? 0)
  const checkRun = useCheckStore((checkRuns) => checkRuns[key])
  return checkRun && checkRun.trace.header.t >= startTime ? checkRun : undefined
}

async function runCheck(entry: AgentEntry): Promise<void> {
  const key = getCheckKey(entry.id, useWorkspaceStore.getState().isLessonMode)
  const transport = createTrace('check', localizeText(entry.name))
  const controller = new AbortController()
  const checks: CheckResult[] = []
  const publishProgress = (report?: CheckReport): void =>
    useCheckStore.setState({
      [key]: { trace: transport.trace, checks: [...checks], stop: () => controller.abort(), report },
    })
  // The store owns the reference from `createTrace` until the agent's next check replaces this one.
  const previousRun = useCheckStore.getState()[key]
  if (previousRun) releaseTrace(previousRun.trace)
  showTrace(transport.trace)
  publishProgress()
  try {
    const report = await checkAgent(transport, toActiveAddress(entry), {
      signal: controller.signal,
      onCheck(check) {
        checks.push(check)
        publishProgress()
      },
    })
    publishProgress(report)
  } catch (error) {
    useCheckStore.setState({ [key]: undefined })
    releaseTrace(transport.trace)
    if (!controller.signal.aborted) showErrorToast(error)
  }
}

const resultStyles = {
  pass: { tone: 'success', icon: CircleCheck },
  fail: { tone: 'danger', icon: CircleX },
  skip: { tone: 'neutral', icon: CircleMinus },
}

function CheckRow({ check: { result, title, detail } }: { check: CheckResult }): ReactNode {
  const t = useCheckText()
  const localize = useLocalize()
  const { tone, icon: Icon } = resultStyles[result]
  return (
    <li className="row" data-tone={tone}>
      <Icon />
      <div className="grow">
        {localize(title)}
        {detail && <p className="muted">{localize(detail)}</p>}
      </div>
      <span className="muted">{t(result)}</span>
    </li>
  )
}

function saveReport(agentId: string, reportText: string): void {
  const { text, maskedCount } = maskTextForExport(reportText, getExportMaskOptions())
  saveFile(`${agentId}-check.txt`, text, 'text/plain')
  showMaskedCount(maskedCount)
}

export function CheckView({ entry }: { entry: AgentEntry }): ReactNode {
  const t = useCheckText()
  const language = useLanguage()
  const checkRun = useCheckRun(entry.id)
  const isActiveTrace = useTraceViewStore(({ trace }) => trace === checkRun?.trace)
  const startCheck = (): Promise<void> => runCheck(entry)
  if (!checkRun)
    return (
      <EmptyState
        icon={ListChecks}
        title={t('checkTitle')}
        action={
          <Button variant="primary" onClick={startCheck}>
            {t('runCheck')}
          </Button>
        }
      >
        {t('checkHint')}
      </EmptyState>
    )
  const { checks, report, stop } = checkRun
  const failedCount = checks.filter(({ result }) => result === 'fail').length
  const actions = report && (
    <>
      <Button size="small" onClick={startCheck}>
        {t('checkAgain')}
      </Button>
      <Button
        size="small"
        icon={Download}
        onClick={() =>
          saveReport(entry.id, `${toActiveAddress(entry).url}\n\n${formatCheckReport(report, language)}\n`)
        }
      >
        {t('saveReport')}
      </Button>
    </>
  )
  return (
    <div className="card-view inspector-padding">
      {report ? (
        <Notice
          tone={report.passed ? 'success' : 'danger'}
          title={report.passed ? t('checkPassed') : t('checkFailed', { count: failedCount })}
          action={actions}
        />
      ) : (
        <div className="row" role="status">
          <LoaderCircle className="spin" />
          <span className="grow">{t('checking')}</span>
          <Button size="small" icon={CircleStop} onClick={stop}>
            {t('stop')}
          </Button>
        </div>
      )}
      <ul className="check-results" aria-label={t('claims')}>
        {checks.map((check) => (
          <CheckRow key={check.id} check={check} />
        ))}
      </ul>
      {report?.findings[0] && (
        <Section title={t('findings')}>
          <FindingList
            findings={
              isActiveTrace ? report.findings : report.findings.map((finding) => ({ ...finding, seq: undefined }))
            }
          />
        </Section>
      )}
    </div>
  )
}
