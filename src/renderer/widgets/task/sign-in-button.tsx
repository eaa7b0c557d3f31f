import { LogIn } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from '../../components'
import { useHostStore } from '../../host-client/host'
import { canSignIn } from '../../state/agents/sign-in-options'
import { openSignInDialog } from '../../state/workspace/dialogs'
import { useTaskText } from './messages'

interface SignInButtonProps {
  agentId: string
  /** Whether the agent has asked for a credential. If not, the button appears only after a sign-in has ended. */
  isRequested?: boolean
}

export function SignInButton({ agentId, isRequested }: SignInButtonProps): ReactNode {
  const t = useTaskText()
  const agent = useHostStore(({ connected, agents }) =>
    connected ? agents.find(({ id }) => id === agentId) : undefined,
  )
  if (!agent) return null
  const status = agent.credential?.signIn
  const isOffered = isRequested ? canSignIn(agent) : status?.isSignedIn === false
  return (
    isOffered && (
      <Button size="small" icon={LogIn} onClick={() => openSignInDialog(agentId)}>
        {t(status?.isSignedIn ? 'manageSignIn' : 'signIn')}
      </Button>
    )
  )
}
