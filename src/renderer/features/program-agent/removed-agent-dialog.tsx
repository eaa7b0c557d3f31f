import type { ReactNode } from 'react'
import { Dialog } from '../../components'
import { closeDialog } from '../../state/workspace/dialogs'
import { useProgramAgentText } from './messages'

/** Replaces the form of an agent that another window removes during the edit. */
export function RemovedAgentDialog(): ReactNode {
  const t = useProgramAgentText()
  return <Dialog size="small" title={t('removed')} description={t('removedHint')} onClose={closeDialog} />
}
