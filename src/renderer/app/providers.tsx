import type { ReactNode } from 'react'
import { PartyNamesContext } from '../components'
import { ResendButton } from '../features/trace-viewer/record-panel/resend-dialog'
import { useHostStore } from '../host-client/host'
import { TraceViewProvider } from '../state/trace-view/trace-view-provider'
import { useActiveView } from '../state/workspace/active-view'
import { GrantOriginButton } from '../widgets/findings/grant-origin-button'
import { HostSlotsContext, type HostSlots } from '../widgets/slots/host-slots'
import { AddCredentialButton } from '../widgets/task/add-credential-button'
import { ContinueInConversationLink } from '../widgets/task/continue-task-link'

const hostSlots: HostSlots = { GrantOriginButton, AddCredentialButton, ContinueInConversationLink, ResendButton }

/** A separate component, so that a new context value renders only its consumers and not all of `children`. */
export function AppProviders({ children }: { children: ReactNode }): ReactNode {
  const activeView = useActiveView()
  const agents = useHostStore((host) => host.agents)
  return (
    <HostSlotsContext value={hostSlots}>
      <PartyNamesContext value={agents}>
        <TraceViewProvider view={activeView}>{children}</TraceViewProvider>
      </PartyNamesContext>
    </HostSlotsContext>
  )
}
