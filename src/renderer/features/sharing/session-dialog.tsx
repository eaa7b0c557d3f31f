// The dialog while sharing is on. It is meant to be projected, so it shows no token.
import { Square } from 'lucide-react'
import type { ReactNode } from 'react'
import { parseStudentNames, type SharingState } from '../../../core/host-api/sharing'
import { Button, CopyButton, Dialog, Disclosure, ProblemNotice } from '../../components'
import { showErrorToast, useAsyncAction } from '../../components'
import { useComponentText } from '../../components/messages'
import { callHost, useHostStore } from '../../host-client/host'
import { useLocalize } from '../../i18n/i18n'
import { setDraft, useDraft } from '../../state/drafts/draft-store'
import { closeDialog } from '../../state/workspace/dialogs'
import { AgentChoices } from './agent-choices'
import { JoinQrCode } from './join-qr-code'
import { useSharingText } from './messages'
import { NamesField, namesDraftKey } from './names-field'
import { StudentList } from './student-list'

function AddStudentsForm({ students }: Pick<SharingState, 'students'>): ReactNode {
  const t = useSharingText()
  const { busy, problem, start } = useAsyncAction()
  const [names, setNames] = useDraft(['app', 'sharing', 'added-names'], '')
  async function addStudents(): Promise<void> {
    await callHost('sharing.addStudents', { names })
    const classNames = [...students.map(({ name }) => name), ...parseStudentNames(names)]
    setDraft(namesDraftKey, `${classNames.join('\n')}\n`)
    setNames('')
  }
  return (
    <>
      <NamesField rows={2} value={names} onValue={setNames} />
      <ProblemNotice problem={problem} />
      <div className="row">
        <Button busy={busy} onClick={() => start(addStudents)}>
          {t('add')}
        </Button>
      </div>
    </>
  )
}

export function SessionDialog({ sharing: { joinUrl, agentIds, students } }: { sharing: SharingState }): ReactNode {
  const t = useSharingText()
  const componentText = useComponentText()
  const localize = useLocalize()
  // `agentIds` keeps the id of an agent that has been deleted.
  const sharedAgents = useHostStore((host) => host.agents).filter(({ id }) => agentIds.includes(id))
  const setAgents = (ids: string[]): void => void callHost('sharing.setAgents', { agentIds: ids }).catch(showErrorToast)
  const footer = (
    <>
      <Button
        variant="danger"
        icon={Square}
        onClick={() => callHost('sharing.stop', {}).then(closeDialog, showErrorToast)}
      >
        {t('stop')}
      </Button>
      <span className="grow" />
      <Button onClick={closeDialog}>{componentText('close')}</Button>
    </>
  )
  return (
    <Dialog
      className="sharing-dialog"
      title={t('sharingOn')}
      description={t('joinHint')}
      footer={footer}
      onClose={closeDialog}
    >
      <div className="sharing-link row">
        <code className="grow">{joinUrl}</code>
        <CopyButton showLabel text={joinUrl} label={t('copyLink')} />
      </div>
      <div className="sharing-session">
        <JoinQrCode joinUrl={joinUrl} />
        <StudentList students={students} />
      </div>
      <div className="sharing-setup">
        <Disclosure title={t('sharedAgents')} note={sharedAgents.map(({ name }) => localize(name)).join(', ')}>
          <AgentChoices agentIds={agentIds} onChange={setAgents} />
        </Disclosure>
        <Disclosure title={t('addStudents')}>
          <AddStudentsForm students={students} />
        </Disclosure>
      </div>
    </Dialog>
  )
}
