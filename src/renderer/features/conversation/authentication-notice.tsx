import type { ReactNode } from 'react'
import type { AgentEntry } from '../../../core/host-api/agent-entry'
import { formatResponseStatus, isAuthRejection } from '../../../core/trace/exchange-summary'
import { parties } from '../../../core/trace/format/record'
import type { Trace } from '../../../core/trace/trace'
import { Notice } from '../../components'
import { AddCredentialButton } from '../../widgets/task/add-credential-button'
import { SignInButton } from '../../widgets/task/sign-in-button'
import { useConversationText } from './messages'

/** Offers the fix when the last call was not sent because the sign-in has ended, or was denied and has no task to say so. */
export function AuthenticationNotice({ trace, entry }: { trace: Trace; entry: AgentEntry }): ReactNode {
  const t = useConversationText()
  const hasSignInEnded = entry.credential?.signIn?.isSignedIn === false
  const exchange = trace.exchanges.findLast(({ request, call }) => call && request.from === parties.client)
  if (hasSignInEnded && exchange?.end && !exchange.response)
    return (
      <Notice tone="warning" action={<SignInButton agentId={entry.id} />}>
        {t('signInEnded')}
      </Notice>
    )
  if (!exchange || exchange.task || !isAuthRejection(exchange)) return null
  return (
    <Notice tone="warning" action={<AddCredentialButton agentId={entry.id} />}>
      {t('accessDenied', { status: formatResponseStatus(exchange) })}
    </Notice>
  )
}
