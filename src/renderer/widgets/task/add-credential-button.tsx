import { KeyRound } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from '../../components'
import { useHostStore } from '../../host-client/host'
import { useTaskText } from './messages'
import { SignInButton } from './sign-in-button'
import { openConnectDialog } from '../../state/workspace/dialogs'

/** Offers the ways to authenticate to an agent that has asked for a credential. */
export function AddCredentialButton({ agentId }: { agentId: string }): ReactNode {
  const t = useTaskText()
  const isRegistered = useHostStore(({ connected, agents }) => connected && agents.some(({ id }) => id === agentId))
  return (
    isRegistered && (
      <>
        <SignInButton agentId={agentId} isRequested />
        <Button size="small" icon={KeyRound} onClick={() => openConnectDialog(agentId)}>
          {t('addCredential')}
        </Button>
      </>
    )
  )
}
