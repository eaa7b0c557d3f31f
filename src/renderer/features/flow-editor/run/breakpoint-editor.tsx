// Displays the request of a step that is held at a breakpoint. The user can edit and send it, or cancel the run.
import { PencilLine, SendHorizontal, Square, Undo2 } from 'lucide-react'
import { useMemo, type ReactNode } from 'react'
import type { Part } from '../../../../core/protocol/model'
import type { RunStep } from '../../../../core/flow/run-progress'
import { parseJson } from '../../../../core/common/json'
import { getProblemText } from '../../../../core/common/problem'
import type { LocalizedText } from '../../../../core/common/localized-text'
import { Section } from '../../../components/section'
import { Button, Field, Notice, TextArea } from '../../../components'
import { PartsView } from '../../../components/parts/parts-view'
import { useLocalize } from '../../../i18n/i18n'
import { checkConnection } from '../../../host-client/check-connection'
import { useDraft } from '../../../state/drafts/draft-store'
import { useCanvasStore } from '../model/flow-view-store'
import { RequestPreview } from './request-preview'
import { useRunController } from './step-controls'
import { useRunText } from './messages'
import { useRunDraftKey } from './use-run-draft-key'

/** The latest edit at a node's breakpoint. It is kept after the step, so that a later step of the node can reuse it. */
interface BreakpointEdit {
  /** The step that the edit applies to. */
  stepId?: string
  /** By part index. */
  texts: Record<number, string>
}

const NO_TEXTS: BreakpointEdit['texts'] = {}

const toEditableText = (part: Part): string =>
  part.kind === 'text' ? part.text : part.kind === 'data' ? JSON.stringify(part.data, null, 2) : ''

function applyPartEdit(part: Part, editedText: string | undefined): { part: Part; problem?: LocalizedText } {
  if (editedText === undefined || part.kind === 'file') return { part }
  if (part.kind === 'text') return { part: { ...part, text: editedText } }
  try {
    return { part: { ...part, data: parseJson(editedText) } }
  } catch (error) {
    return { part, problem: getProblemText(error) }
  }
}

export function BreakpointEditor({ step, agent }: { step: RunStep; agent?: string }): ReactNode {
  const t = useRunText()
  const localize = useLocalize()
  const runController = useRunController()
  const hasFlowErrors = useCanvasStore(({ run }) => run?.hasErrors)
  const [lastEdit, setLastEdit] = useDraft<BreakpointEdit | undefined>(
    useRunDraftKey('breakpoint', step.node),
    undefined,
  )
  const isEdited = lastEdit?.stepId === step.id
  const editedTexts = isEdited ? lastEdit.texts : NO_TEXTS
  const setEditedTexts = (texts: BreakpointEdit['texts']): void => setLastEdit({ stepId: step.id, texts })
  const drafts = useMemo(
    () => step.input.map((part, index) => applyPartEdit(part, editedTexts[index])),
    [step.input, editedTexts],
  )
  const parts = useMemo(() => drafts.map(({ part }) => part), [drafts])
  if (!runController) return <PartsView parts={step.input} />

  const hasInvalidPart = drafts.some(({ problem }) => problem)
  const actions = (
    <>
      <Button
        variant="primary"
        icon={SendHorizontal}
        disabled={hasInvalidPart || hasFlowErrors || !!step.problem}
        onClick={() => checkConnection() && runController.releaseBreakpoint(step.id, parts)}
      >
        {t('release')}
      </Button>
      <Button icon={Square} onClick={runController.cancel}>
        {t('stopRun')}
      </Button>
    </>
  )
  return (
    <>
      <Notice tone="warning" title={t('held')} action={actions}>
        {step.problem ? localize(step.problem) : t(hasFlowErrors ? 'pausedByErrors' : 'heldHint')}
      </Notice>
      {drafts.map(({ part, problem }, index) =>
        part.kind === 'file' ? (
          <PartsView key={index} parts={[part]} />
        ) : (
          <Field key={index} label={t(`${part.kind}Part`)} error={problem && localize(problem)}>
            <TextArea
              rows={3}
              mono={part.kind === 'data'}
              value={editedTexts[index] ?? toEditableText(part)}
              onValue={(text) => setEditedTexts({ ...editedTexts, [index]: text })}
            />
          </Field>
        ),
      )}
      {lastEdit && (
        <div className="row">
          <Button
            size="small"
            icon={isEdited ? Undo2 : PencilLine}
            onClick={() => setLastEdit({ ...lastEdit, stepId: isEdited ? undefined : step.id })}
          >
            {t(isEdited ? 'useOriginal' : 'useLastEdit')}
          </Button>
        </div>
      )}
      {agent && (
        <Section title={t('request')}>
          <RequestPreview agent={agent} parts={parts} metadata={step.metadata} autoDiscover />
        </Section>
      )}
    </>
  )
}
