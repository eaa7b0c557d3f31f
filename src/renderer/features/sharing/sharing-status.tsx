import { RadioTower } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from '../../components'
import { useHostStore } from '../../host-client/host'
import { useCommands } from '../../state/workspace/commands'
import { openSharingDialog } from '../../state/workspace/dialogs'
import { useSharingText } from './messages'
import './sharing.css'

/** Registers the command, and shows a button only while sharing is on. */
export function SharingStatus(): ReactNode {
  const t = useSharingText()
  const students = useHostStore((host) => host.sharing?.students)
  useCommands([{ id: 'agents.share', title: t('share'), group: t('agents'), icon: RadioTower, run: openSharingDialog }])
  if (!students) return null
  const joinedCount = students.filter(({ usage }) => usage).length
  const waitingCount = students.flatMap(({ joinRequests }) => joinRequests).length
  return (
    <Button className="sharing-status" icon={RadioTower} onClick={() => openSharingDialog()}>
      {t('status', { joinedCount, totalCount: students.length })}
      {waitingCount > 0 && ` · ${t('waitingCount', { count: waitingCount })}`}
    </Button>
  )
}
