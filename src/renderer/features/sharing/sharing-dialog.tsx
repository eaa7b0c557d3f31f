import { lazy, Suspense, type ReactNode } from 'react'
import { useHostStore } from '../../host-client/host'
import { SetupDialog } from './setup-dialog'
import './sharing.css'

/** It imports the QR code library. */
const SessionDialog = lazy(async () => {
  const module = await import('./session-dialog')
  return { default: module.SessionDialog }
})

/** `agentId` is selected at first if sharing is off. */
export function SharingDialog({ agentId }: { agentId?: string }): ReactNode {
  const sharing = useHostStore((host) => host.sharing)
  return <Suspense>{sharing ? <SessionDialog sharing={sharing} /> : <SetupDialog agentId={agentId} />}</Suspense>
}
