// The class's row in the sidebar, and the outlet of the dialogs, which are loaded on first use.
import { ClipboardCheck, Pencil, Trash } from 'lucide-react'
import { lazy, Suspense, type ReactNode } from 'react'
import { confirmAction, ListHeading, ListRow, showErrorToast } from '../../components'
import { callHost, useHostStore } from '../../host-client/host'
import { clearDraft } from '../../state/drafts/draft-store'
import { formatGradingStatus, isGradingInProgress } from './grading-status'
import { openGradingDialog, openStudentList, useGradingViewStore } from './grading-view'
import { useGradingText } from './messages'
import { rosterDraftKey } from './roster-draft'

const GradingDialog = lazy(async () => {
  const module = await import('./grading-dialog')
  return { default: module.GradingDialog }
})

async function deleteResults(): Promise<void> {
  const t = useGradingText.translate
  if (!(await confirmAction({ title: t('deleteTitle'), description: t('deleteHint'), action: t('delete') }))) return
  await callHost('grading.remove', {})
  clearDraft(rosterDraftKey)
}

export function GradingPanel(): ReactNode {
  const t = useGradingText()
  const rows = useHostStore((host) => host.grading?.rows)
  const isDialogOpen = useGradingViewStore(({ view }) => !!view)
  const menu = rows && [
    { label: t('editList'), icon: Pencil, disabled: isGradingInProgress(rows), onSelect: openStudentList },
    { label: t('delete'), icon: Trash, danger: true, onSelect: () => deleteResults().catch(showErrorToast) },
  ]
  return (
    <>
      <ListHeading title={t('class')} />
      <ul className="list" aria-label={t('class')}>
        <ListRow
          title={t(rows ? 'results' : 'gradeClass')}
          icon={ClipboardCheck}
          detail={rows && formatGradingStatus(rows)}
          menu={menu}
          onClick={openGradingDialog}
        />
      </ul>
      <Suspense>{isDialogOpen && <GradingDialog />}</Suspense>
    </>
  )
}
