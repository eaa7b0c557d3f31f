import { History } from 'lucide-react'
import type { ReactNode } from 'react'
import { getRunStatus, hasEnded, type RunSnapshot } from '../../../../core/flow/run-snapshot'
import type { Trace } from '../../../../core/trace/trace'
import { useEditorStore } from '../../../state/flows/editor-store'
import { openFlow } from '../../../state/flows/flow-sync'
import { useCanvasStore } from '../model/flow-view-store'
import { Badge, Button, StateBadge } from '../../../components'
import { getRunController, useRunStore } from '../../../state/flows/run-store'
import { useCanContinueRun, useLatestRunState } from './use-latest-run-state'
import { useRunText } from './messages'
import { useTraceViewStore } from '../../../state/trace-view/trace-view-context'

const getRunBadgeState = (
  status: RunSnapshot['state'] | undefined,
): Exclude<RunSnapshot['state'], 'input-required'> | 'waiting' | undefined =>
  status === 'input-required' ? 'waiting' : status

/** The state of a run that is not displayed, if this window executes it or if it is waiting for user input. */
export function RunBadge({ trace }: { trace: Trace }): ReactNode {
  const state = getRunBadgeState(useLatestRunState(trace, getRunStatus))
  const isExecuting = useRunStore((runs) => !!getRunController(runs, trace))
  return state && (isExecuting || state === 'waiting') && <StateBadge state={state} />
}

/** Displays the active run's state or, if the active trace has no run, a button that shows the flow's latest run. */
export function RunStatus(): ReactNode {
  const t = useRunText()
  const state = useCanvasStore((canvasState) => getRunBadgeState(canvasState.run?.state))
  const isPausedByErrors = useCanvasStore(({ run }) => !!run?.hasErrors && !hasEnded(run))
  const canContinue = useCanContinueRun(useTraceViewStore(({ trace }) => trace))
  const queuedCount = useCanvasStore(({ run }) => run?.queue.length ?? 0)
  const flowId = useEditorStore((editor) => editor.flowId)
  const latestTrace = useRunStore((runs) => runs.latest[flowId]?.trace)
  const isShowingOtherTrace = useTraceViewStore(
    ({ trace }) => latestTrace !== undefined && trace !== latestTrace && !trace?.runRecords.length,
  )
  return (
    <>
      <span className="run-state" role="status" aria-label={t('runState')}>
        {state && <StateBadge state={state} isStatic={canContinue} />}
        {canContinue && <Badge tone="warning">{t('notExecuting')}</Badge>}
        {isPausedByErrors && <Badge tone="warning">{t('pausedByErrors')}</Badge>}
        {queuedCount > 0 && <Badge>{t('queuedCount', { count: queuedCount })}</Badge>}
      </span>
      {isShowingOtherTrace && (
        <Button size="small" variant="ghost" icon={History} onClick={() => openFlow(flowId)}>
          {t('showRun')}
        </Button>
      )}
    </>
  )
}
