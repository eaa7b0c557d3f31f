import { Undo2 } from 'lucide-react'
import type { MouseEvent, ReactNode } from 'react'
import type { ToolConfirmation } from '../../../core/protocol/tool-confirmation'
import { Button, IconButton } from '..'
import { usePartsText } from './messages'
import './parts.css'

interface ConfirmationButtonsProps {
  confirmations: ToolConfirmation[]
  /** Whether each of the first `confirmations` is approved. The buttons decide the next one. */
  decisions: boolean[]
  disabled?: boolean
  onDecisions(decisions: boolean[]): void
}

export function ConfirmationButtons({
  confirmations,
  decisions,
  disabled,
  onDecisions,
}: ConfirmationButtonsProps): ReactNode {
  const t = usePartsText()
  const confirmation = confirmations[decisions.length]
  if (!confirmation) return null

  function addDecision(isApproved: boolean, { detail: clickCount }: MouseEvent): void {
    // The second click of a double click must not decide the next call.
    if (clickCount <= 1) onDecisions([...decisions, isApproved])
  }

  const position = { number: decisions.length + 1, total: confirmations.length, name: confirmation.call.name }
  return (
    <div className="confirmation-buttons nodrag nokey">
      {confirmations.length > 1 && <p role="status">{t('confirmationPosition', position)}</p>}
      <div className="row">
        <Button size="small" variant="primary" disabled={disabled} onClick={(event) => addDecision(true, event)}>
          {t('approve')}
        </Button>
        <Button size="small" disabled={disabled} onClick={(event) => addDecision(false, event)}>
          {t('reject')}
        </Button>
        {decisions.length > 0 && (
          <IconButton
            size="small"
            icon={Undo2}
            label={t('undoDecision')}
            disabled={disabled}
            onClick={() => onDecisions(decisions.slice(0, -1))}
          />
        )}
      </div>
    </div>
  )
}
