import { Fragment, type ReactNode } from 'react'
import type { AgentEntry } from '../../../core/host-api/agent-entry'
import { describePermission } from '../../../core/host-api/permissions'
import { Button, FormDialog, Notice } from '../../components'
import { callHost } from '../../host-client/host'
import { useLocalize } from '../../i18n/i18n'
import { closeDialog, openDialog } from '../../state/workspace/dialogs'
import { useAgentTransferText } from './transfer-messages'
import './approval.css'

/** `entry` is the agent when the dialog opened, so a later change of its file is not approved. */
function ApprovalDialog({ entry: { id, name, pendingPermissions = [] } }: { entry: AgentEntry }): ReactNode {
  const t = useAgentTransferText()
  const localize = useLocalize()
  return (
    <FormDialog
      title={t('approveTitle', { name: localize(name) })}
      description={t('approveDescription')}
      action={t('approve')}
      onSubmit={() => callHost('agents.approve', { id, permissions: pendingPermissions })}
      onClose={closeDialog}
    >
      {pendingPermissions.map((permission, index) => (
        <dl key={index} className="permission">
          {describePermission(permission).map(({ label, value }) => (
            <Fragment key={label.en}>
              <dt className="field-hint">{localize(label)}</dt>
              <dd className="mono">{value}</dd>
            </Fragment>
          ))}
        </dl>
      ))}
      <p className="field-hint">{t('approveHint')}</p>
    </FormDialog>
  )
}

export function ApprovalNotice({ entry }: { entry: AgentEntry }): ReactNode {
  const t = useAgentTransferText()
  const reviewButton = (
    <Button size="small" variant="primary" onClick={() => openDialog(<ApprovalDialog entry={entry} />)}>
      {t('review')}
    </Button>
  )
  return (
    <Notice tone="warning" title={t('needsApproval')} action={reviewButton}>
      {t('needsApprovalHint')}
    </Notice>
  )
}
