// The bar above the canvas: the prompt field with Run and Cancel or, for a past run, the Back to editing button.
import { ArrowLeft, CopyPlus, Play, Square, StepForward } from 'lucide-react'
import type { ReactNode } from 'react'
import { getPartsText } from '../../../../core/protocol/model'
import { isCancelPending } from '../../../../core/flow/run-snapshot'
import type { Trace } from '../../../../core/trace/trace'
import { useEditorStore } from '../../../state/flows/editor-store'
import { duplicateFlow } from '../model/flow-actions'
import { useCanvasStore } from '../model/flow-view-store'
import { Button, IconButton, TextArea, showErrorToast } from '../../../components'
import { useCommands } from '../../../state/workspace/commands'
import './run.css'
import { getRunController, usePrompt, useRunStore } from '../../../state/flows/run-store'
import { RunAttachments } from './run-attachments'
import { useRunController } from './step-controls'
import { useRunText } from './messages'
import { continueRun, runFlow, showEditor } from '../../../state/flows/run-actions'
import { useCanContinueRun, useLatestRunState } from './use-latest-run-state'
import { useTraceViewStore } from '../../../state/trace-view/trace-view-context'

function ContinueRunButton({ trace }: { trace: Trace | undefined }): ReactNode {
  const t = useRunText()
  const canContinue = useCanContinueRun(trace)
  if (!trace || !canContinue) return null
  return (
    <Button icon={StepForward} onClick={() => continueRun(trace.header.id).catch(showErrorToast)}>
      {t('continue')}
    </Button>
  )
}

function PromptBar(): ReactNode {
  const t = useRunText()
  const flowId = useEditorStore((editor) => editor.flowId)
  const [text, setText] = usePrompt(
    flowId,
    useCanvasStore((canvasState) => canvasState.flow),
  )
  const trace = useRunStore((runs) => runs.latest[flowId]?.trace)
  const runController = useRunStore((runs) => getRunController(runs, trace))
  const running = runController !== undefined
  const isCanceling = useLatestRunState(trace, isCancelPending) && running
  const stopLabel = isCanceling ? 'canceling' : 'cancel'
  const run = (): void => void runFlow().catch(showErrorToast)
  const cancelRun = (): void => runController?.cancel()
  useCommands([
    { id: 'run.start', title: t('runFlow'), icon: Play, shortcut: 'mod+enter', disabled: running, run },
    { id: 'run.cancel', title: t('cancelRun'), icon: Square, shortcut: 'mod+.', disabled: !running, run: cancelRun },
  ])
  return (
    <div className="run-bar">
      <TextArea aria-label={t('input')} placeholder={t('inputHint')} value={text} onValue={setText} onSubmit={run} />
      <RunAttachments flowId={flowId} />
      <ContinueRunButton trace={trace} />
      <Button
        className="run-button"
        variant={running ? 'secondary' : 'primary'}
        icon={running ? Square : Play}
        busy={isCanceling}
        // The second click of a double click must not undo the first.
        onClick={({ detail }) => detail < 2 && (running ? cancelRun() : run())}
      >
        {t(running ? stopLabel : 'run')}
      </Button>
    </div>
  )
}

function PastRunBar(): ReactNode {
  const t = useRunText()
  const trace = useTraceViewStore((viewState) => viewState.trace)
  const flow = useCanvasStore((canvasState) => canvasState.flow)
  const input = useCanvasStore((canvasState) => getPartsText(canvasState.run?.input ?? []))
  const runController = useRunController()
  const isCanceling = useLatestRunState(trace, isCancelPending)
  return (
    <div className="run-bar run-past">
      <Button variant="primary" icon={ArrowLeft} onClick={showEditor}>
        {t('backToEditing')}
      </Button>
      <div className="grow">
        <strong className="truncate">{t('pastRun')}</strong>
        <span className="truncate muted">{input}</span>
      </div>
      <ContinueRunButton trace={trace} />
      {runController && (
        <Button icon={Square} busy={isCanceling} onClick={runController.cancel}>
          {t(isCanceling ? 'canceling' : 'cancel')}
        </Button>
      )}
      <IconButton icon={CopyPlus} label={t('editCopy')} onClick={() => duplicateFlow(flow).catch(showErrorToast)} />
    </div>
  )
}

export const RunBar = (): ReactNode =>
  useCanvasStore((canvasState) => canvasState.readOnly) ? <PastRunBar /> : <PromptBar />
