import { CircleCheck, CircleDashed, Hourglass, ListFilter, TriangleAlert, X } from 'lucide-react'
import { useEffect, useRef, type ReactNode } from 'react'
import type { JoinRequestEntry, StudentEntry } from '../../../core/host-api/sharing'
import { getStudentParty } from '../../../core/trace/students'
import { Badge, Button, IconButton, showErrorToast } from '../../components'
import { callHost, useHostStore } from '../../host-client/host'
import { showStoredTrace } from '../../state/flows/run-actions'
import { getActiveTrace, getActiveView } from '../../state/workspace/active-view'
import { closeDialog } from '../../state/workspace/dialogs'
import { updatePanelLayout } from '../../state/workspace/panel-layout'
import { useSharingText } from './messages'

async function showStudentCalls(traceId: string, name: string): Promise<void> {
  await showStoredTrace(traceId)
  if (getActiveTrace()?.header.id !== traceId) return
  getActiveView().updateFilter({ student: getStudentParty(name) })
  updatePanelLayout('trace', { open: true })
  closeDialog()
}

function JoinRequestControls({ name, request }: { name: string; request: JoinRequestEntry }): ReactNode {
  const t = useSharingText()
  const { id, confirmationCode: code, ipAddress, conflict } = request
  const decideRequest = (call: 'sharing.admit' | 'sharing.decline'): void =>
    void callHost(call, { requestIds: [id] }).catch(showErrorToast)
  return (
    <div className="row">
      {conflict && (
        <Badge tone="warning" icon={TriangleAlert}>
          {t(`conflict-${conflict}`)}
        </Badge>
      )}
      <code title={ipAddress}>{code}</code>
      <Button
        size="small"
        aria-label={t('admitRequest', { name, code })}
        onClick={() => decideRequest('sharing.admit')}
      >
        {t('admit')}
      </Button>
      <IconButton
        size="small"
        icon={X}
        label={t('declineRequest', { name, code })}
        onClick={() => decideRequest('sharing.decline')}
      />
    </div>
  )
}

function AdmittedControls({ name, usage }: Required<Pick<StudentEntry, 'name' | 'usage'>>): ReactNode {
  const t = useSharingText()
  const traceId = useHostStore((host) => host.incoming?.traceId)
  return (
    <div className="row">
      {usage.rateLimitedCount > 0 && (
        <Badge tone="warning" icon={TriangleAlert}>
          {t('rateLimitedCount', { count: usage.rateLimitedCount })}
        </Badge>
      )}
      <Button
        size="small"
        variant="ghost"
        aria-label={t('revokeStudent', { name })}
        onClick={() => callHost('sharing.revoke', { name }).catch(showErrorToast)}
      >
        {t('revoke')}
      </Button>
      <span className="field-hint sharing-request-count">{t('requestCount', { count: usage.requestCount })}</span>
      <IconButton
        size="small"
        icon={ListFilter}
        label={t('showCalls', { name })}
        disabled={!traceId || usage.requestCount === 0}
        onClick={() => traceId && showStudentCalls(traceId, name).catch(showErrorToast)}
      />
    </div>
  )
}

const statusStyles = {
  joined: { tone: 'success', Icon: CircleCheck },
  waiting: { tone: 'accent', Icon: Hourglass },
  absent: { tone: 'neutral', Icon: CircleDashed },
}

function getStatus({ usage, joinRequests }: StudentEntry): keyof typeof statusStyles {
  if (usage) return 'joined'
  return joinRequests.length > 0 ? 'waiting' : 'absent'
}

function StudentRow({ student }: { student: StudentEntry }): ReactNode {
  const t = useSharingText()
  const { name, usage, joinRequests } = student
  const status = getStatus(student)
  const { tone, Icon } = statusStyles[status]
  return (
    <li className="row" data-tone={tone}>
      <Icon />
      <span className="grow truncate" title={name}>
        {name}
      </span>
      <div className="sharing-controls">
        {usage && <AdmittedControls name={name} usage={usage} />}
        {joinRequests.map((request) => (
          <JoinRequestControls key={request.id} name={name} request={request} />
        ))}
        {status === 'absent' && <span className="field-hint">{t('notJoined')}</span>}
      </div>
    </li>
  )
}

export function StudentList({ students }: { students: StudentEntry[] }): ReactNode {
  const t = useSharingText()
  const joinedCount = students.filter(({ usage }) => usage).length
  const requestIds = students.flatMap(({ joinRequests }) =>
    joinRequests.filter(({ conflict }) => !conflict).map(({ id }) => id),
  )
  const listRef = useRef<HTMLUListElement>(null)
  const firstWaitingIndex = students.findIndex((student) => getStatus(student) === 'waiting')
  // A large class does not fit in the list. It is not scrolled under the pointer, which may be about to press a button.
  useEffect(() => {
    const list = listRef.current
    if (!list?.matches(':hover')) list?.children[firstWaitingIndex]?.scrollIntoView({ block: 'nearest' })
  }, [firstWaitingIndex])
  return (
    <div className="sharing-students">
      <div className="row">
        <strong className="grow">{t('joinedCount', { joinedCount, totalCount: students.length })}</strong>
        {requestIds.length > 0 && (
          <Button
            size="small"
            variant="primary"
            title={t('admitAllHint')}
            onClick={() => callHost('sharing.admit', { requestIds }).catch(showErrorToast)}
          >
            {t('admitAll', { count: requestIds.length })}
          </Button>
        )}
      </div>
      <ul ref={listRef} aria-label={t('students')} tabIndex={0}>
        {students.map((student) => (
          <StudentRow key={student.name} student={student} />
        ))}
      </ul>
    </div>
  )
}
