import type { AgentEntry } from '../../../core/host-api/agent-entry'
import { listSignInOptions, type SignInOption } from '../../../core/host-api/sign-in'
import { readCard } from '../../../core/protocol/card/card'

export const getSignInOptions = ({ card }: AgentEntry): SignInOption[] =>
  card ? listSignInOptions(readCard(card).card) : []

/** A remote agent with no card may require a sign-in for the card itself. */
export const canSignIn = (agent: AgentEntry): boolean =>
  !!agent.credential?.signIn || (agent.kind === 'remote' && !agent.card) || getSignInOptions(agent).length > 0
