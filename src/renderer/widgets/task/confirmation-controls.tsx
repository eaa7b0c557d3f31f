import type { ReactNode } from 'react'
import type { Part } from '../../../core/protocol/model'
import { createDecisionPart, type ToolConfirmation } from '../../../core/protocol/tool-confirmation'
import { isJsonEqual } from '../../../core/common/three-way-merge'
import { ConfirmationButtons } from '../../components/parts/confirmation-buttons'
import { useDraft } from '../../state/drafts/draft-store'
import { useTraceViewStore } from '../../state/trace-view/trace-view-context'

/** `decisions` apply only to these `confirmations`, and not to a later question of the task. */
interface DecisionDraft {
  confirmations: ToolConfirmation[]
  decisions: boolean[]
}

interface ConfirmationControlsProps {
  taskId?: string
  confirmations: ToolConfirmation[]
  disabled?: boolean
  onSend(parts: Part[]): void
}

/**
 * Asks for one decision after another, and sends them in one message after the last. They are a draft until then, so
 * that a node and the inspector always decide the same call.
 */
export function ConfirmationControls({
  taskId = '',
  confirmations,
  disabled,
  onSend,
}: ConfirmationControlsProps): ReactNode {
  const traceId = useTraceViewStore(({ trace }) => trace?.header.id ?? '')
  const [draft, setDraft] = useDraft<DecisionDraft | undefined>(['trace', traceId, 'decisions', taskId], undefined)
  const decisions = draft && isJsonEqual(draft.confirmations, confirmations) ? draft.decisions : []

  function updateDecisions(nextDecisions: boolean[]): void {
    if (nextDecisions.length < confirmations.length) return setDraft({ confirmations, decisions: nextDecisions })
    setDraft(undefined)
    onSend(confirmations.map((confirmation, index) => createDecisionPart(confirmation, nextDecisions[index] === true)))
  }

  return (
    <ConfirmationButtons
      confirmations={confirmations}
      decisions={decisions}
      disabled={disabled}
      onDecisions={updateDecisions}
    />
  )
}
