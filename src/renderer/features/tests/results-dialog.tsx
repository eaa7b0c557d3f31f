import { GitCompareArrows, Pencil, Play } from 'lucide-react'
import type { ReactNode } from 'react'
import type { TestRunState } from '../../../core/host-api/tests'
import {
  createResultTable,
  formatFlowLabel,
  type TestFailure,
  type TestResult,
} from '../../../core/testing/test-result'
import { getPartyName } from '../../../core/trace/party-names'
import { Button, Dialog, formatDuration, ProblemNotice, showErrorToast } from '../../components'
import { useHostStore } from '../../host-client/host'
import { useLocalize } from '../../i18n/i18n'
import { openComparison } from '../../state/comparison/comparison-store'
import { revealStoredTrace } from '../../state/history/stored-traces'
import { MockBadge } from '../../widgets/mock/mock-badge'
import { useTestText } from './messages'
import { isRunInProgress, RunStatus, VerdictBadge } from './run-status'
import { closeTestDialog, openTestEditor, startTestRun } from './test-dialogs'

const openTrace = (traceId: string): unknown => revealStoredTrace(traceId).then(closeTestDialog, showErrorToast)

const editTest = (fileName: string, line?: number): unknown => openTestEditor(fileName, line).catch(showErrorToast)

function useAgentName(): (agent: string) => string {
  const localize = useLocalize()
  const agents = useHostStore((host) => host.agents)
  const flows = useHostStore((host) => host.flows)
  return (agent) => {
    const flow = flows.find(({ id }) => formatFlowLabel(id) === agent)?.flow
    return localize(flow ? { en: flow.name, zh: flow.zh?.name ?? flow.name } : getPartyName(agents, agent))
  }
}

function ResultBadge({ result: { passed, passCount, runCount } }: { result: TestResult }): ReactNode {
  return <VerdictBadge passed={passed} passCount={passCount} totalCount={runCount} />
}

function ResultTable({ results }: { results: TestResult[] }): ReactNode {
  const t = useTestText()
  const getAgentName = useAgentName()
  const { tests, rows } = createResultTable(results)
  const getCellLabel = ({ passed, name, agent }: TestResult): string =>
    t('openResultTrace', { verdict: t(passed ? 'passed' : 'failed'), name, agent: getAgentName(agent) })
  return (
    <div className="table-frame test-table">
      <table aria-label={t('results')}>
        <thead>
          <tr>
            <th scope="col">{t('agent')}</th>
            {tests.map(({ name, file }, index) => (
              <th key={index} scope="col" title={file}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ agent, cells }) => (
            <tr key={agent}>
              <th scope="row">
                {getAgentName(agent)} {cells.some((result) => result?.mocked) && <MockBadge kind="answered" />}
              </th>
              {cells.map((result, index) => (
                <td key={index}>
                  {result && (
                    <button type="button" aria-label={getCellLabel(result)} onClick={() => openTrace(result.traceId)}>
                      <ResultBadge result={result} />
                    </button>
                  )}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}

function FailureDetails({ failure, result }: { failure: TestFailure; result: TestResult }): ReactNode {
  const t = useTestText()
  const localize = useLocalize()
  const { file, line, turn, message, count, traceId } = failure
  const frequency = result.runCount > 1 && t('failureCount', { failedCount: count, runCount: result.runCount })
  const valueNames = (['expected', 'actual'] as const).filter((name) => failure[name] !== undefined)
  return (
    <div className="test-failure">
      <div className="row">
        <span className="grow">
          <span className="muted">{[t('turn', { turn }), frequency].filter(Boolean).join(' · ')} · </span>
          {localize(message)}
        </span>
        {traceId !== result.traceId && (
          <Button size="small" variant="ghost" onClick={() => openTrace(traceId)}>
            {t('openTrace')}
          </Button>
        )}
        <Button size="small" variant="ghost" icon={Pencil} onClick={() => editTest(file, line)}>
          {t('editLine', { line })}
        </Button>
      </div>
      {valueNames.map((name) => (
        <dl key={name}>
          <dt className="muted">{t(name)}</dt>
          <dd className="mono">{failure[name]}</dd>
        </dl>
      ))}
    </div>
  )
}

/** Without a baseline, the comparison asks for the other trace. It opens above the results, and closes back to them. */
function CompareButton({ result: { traceId, baselineTraceId } }: { result: TestResult }): ReactNode {
  const t = useTestText()
  const compareTraces = (): void =>
    baselineTraceId ? openComparison(baselineTraceId, traceId) : openComparison(traceId)
  return (
    <Button size="small" icon={GitCompareArrows} title={baselineTraceId && t('compareHint')} onClick={compareTraces}>
      {t('compare')}
    </Button>
  )
}

function ResultItem({ result }: { result: TestResult }): ReactNode {
  const t = useTestText()
  const agentName = useAgentName()(result.agent)
  const p50 = formatDuration(result.durationMs.p50)
  const duration = result.runCount > 1 ? t('percentiles', { p50, p95: formatDuration(result.durationMs.p95) }) : p50
  return (
    <li className="test-result">
      <div className="row">
        <div className="grow">
          <strong>{result.name}</strong>
          <div className="muted">{[agentName, result.file, duration].join(' · ')}</div>
        </div>
        {result.mocked && <MockBadge kind="answered" />}
        <ResultBadge result={result} />
        {!result.passed && <CompareButton result={result} />}
        <Button size="small" onClick={() => openTrace(result.traceId)}>
          {t('openTrace')}
        </Button>
      </div>
      {result.failures.map((failure, index) => (
        <FailureDetails key={index} failure={failure} result={result} />
      ))}
    </li>
  )
}

export function ResultsDialog({ run }: { run: TestRunState }): ReactNode {
  const t = useTestText()
  const { request, results, problem } = run
  const invalidFileName = request.fileNames.find((fileName) => problem?.en.startsWith(`${fileName}:`))
  const editButton = invalidFileName && <Button onClick={() => editTest(invalidFileName)}>{t('edit')}</Button>
  const hasTable = (request.agents?.length ?? 0) > 1 && results.length > 0
  const footer = (
    <>
      <RunStatus run={run} />
      {!isRunInProgress(run) && (
        <Button variant="primary" icon={Play} onClick={() => startTestRun(request).catch(showErrorToast)}>
          {t('runAgain')}
        </Button>
      )}
    </>
  )
  return (
    <Dialog size="large" title={t('results')} footer={footer} onClose={closeTestDialog}>
      <ProblemNotice problem={problem} action={editButton} />
      {hasTable && <ResultTable results={results} />}
      <ul className="test-results">
        {results.map((result, index) => (
          <ResultItem key={index} result={result} />
        ))}
      </ul>
    </Dialog>
  )
}
