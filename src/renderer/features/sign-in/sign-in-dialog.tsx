import { useEffect, type ReactNode } from 'react'
import type { AgentEntry } from '../../../core/host-api/agent-entry'
import { DEFAULT_OPEN_ID_SCOPE, type SignInConfig } from '../../../core/host-api/sign-in'
import { Button, Dialog, Notice, ProblemNotice, showErrorToast } from '../../components'
import { useComponentText } from '../../components/messages'
import { useHostStore } from '../../host-client/host'
import { useLocalize } from '../../i18n/i18n'
import { getSignInOptions } from '../../state/agents/sign-in-options'
import { revealStoredTrace } from '../../state/history/stored-traces'
import { closeDialog } from '../../state/workspace/dialogs'
import { useSignInText } from './messages'
import { SignInForm } from './sign-in-form'
import { SignInPromptView } from './sign-in-prompt-view'
import {
  dismissAttempt,
  setSignInDraft,
  signIn,
  signOut,
  useAgentSignInState,
  useStoredSignInForm,
  type SignInAttempt,
} from './sign-in-store'
import './sign-in.css'

const emptyConfig: SignInConfig = { flow: 'browser', clientId: '', scope: DEFAULT_OPEN_ID_SCOPE }

function ShowTraceButton({ attempt }: { attempt: SignInAttempt | undefined }): ReactNode {
  const t = useSignInText()
  if (!attempt?.hasExchanges) return null
  function showTrace(traceId: string): void {
    closeDialog()
    revealStoredTrace(traceId).catch(showErrorToast)
  }
  return (
    <Button size="small" onClick={() => showTrace(attempt.traceId)}>
      {t('showExchanges')}
    </Button>
  )
}

/** The tokens are deleted first, so a sign-out whose revocation fails has still taken effect. */
function SignOutNotice({ attempt }: { attempt: SignInAttempt }): ReactNode {
  const t = useSignInText()
  const localize = useLocalize()
  const { isPending, isRevoked, problem } = attempt
  const revocationText = t(isRevoked ? 'revoked' : 'notRevoked')
  return (
    <Notice
      tone={problem ? 'warning' : 'neutral'}
      title={t('signedOut')}
      action={<ShowTraceButton attempt={attempt} />}
    >
      {isPending ? t('revoking') : revocationText} {problem && localize(problem)}
    </Notice>
  )
}

function AgentSignInDialog({ agent }: { agent: AgentEntry }): ReactNode {
  const t = useSignInText()
  const componentText = useComponentText()
  const name = useLocalize()(agent.name)
  const hasKeychain = useHostStore(({ keys }) => keys.keychain)
  const { draft, attempt } = useAgentSignInState(agent.id)
  const storedForm = useStoredSignInForm(agent.id)
  useEffect(() => () => dismissAttempt(agent.id), [agent.id])
  const status = agent.credential?.signIn
  const options = getSignInOptions(agent)
  const config = draft ?? storedForm ?? status?.config ?? { ...emptyConfig, ...options[0] }
  const signInAttempt = attempt?.action === 'sign-in' ? attempt : undefined
  const dialogProps = { className: 'sign-in', title: t('title', { name }), onClose: closeDialog }
  const startSignIn = (): void => void signIn(agent.id, config, dialogProps.title)

  if (signInAttempt?.prompt) {
    const footer = <Button onClick={() => dismissAttempt(agent.id)}>{componentText('cancel')}</Button>
    return (
      // With `onSubmit`, a click outside the dialog, as when the user returns from the browser, does not close it.
      <Dialog {...dialogProps} footer={footer} onSubmit={() => {}}>
        <SignInPromptView prompt={signInAttempt.prompt} />
      </Dialog>
    )
  }

  // The form stays for a second sign-in that has failed, and for one that is being edited.
  if (status?.isSignedIn && !draft) {
    const footer = (
      <>
        <Button onClick={() => void signOut(agent.id, t('signOutTitle', { name }))}>{t('signOut')}</Button>
        <Button onClick={() => setSignInDraft(agent.id, config)}>{t('signInAgain')}</Button>
        <Button variant="primary" autoFocus onClick={closeDialog}>
          {t('done')}
        </Button>
      </>
    )
    const title = status.account ? t('signedInAs', { account: status.account }) : t('signedIn')
    return (
      <Dialog {...dialogProps} footer={footer}>
        <Notice tone="success" title={title} action={<ShowTraceButton attempt={attempt} />}>
          {t('sentTo', { origins: agent.credential?.origins.join(', ') })} {t(hasKeychain ? 'keychain' : 'noKeychain')}
        </Notice>
      </Dialog>
    )
  }

  function cancelForm(): void {
    if (signInAttempt?.isPending) return dismissAttempt(agent.id)
    if (status?.isSignedIn) setSignInDraft(agent.id, undefined)
    else closeDialog()
  }
  const footer = (
    <>
      <ProblemNotice
        problem={signInAttempt?.problem}
        action={signInAttempt?.hasExchanges && <ShowTraceButton attempt={attempt} />}
      />
      <Button onClick={cancelForm}>{componentText('cancel')}</Button>
      <Button type="submit" variant="primary" busy={signInAttempt?.isPending}>
        {t('continue')}
      </Button>
    </>
  )
  return (
    <Dialog {...dialogProps} footer={footer} onSubmit={startSignIn}>
      {attempt?.action === 'sign-out' && <SignOutNotice attempt={attempt} />}
      <SignInForm
        config={config}
        onConfig={(next) => setSignInDraft(agent.id, next)}
        options={options}
        hasSavedSecret={!!status?.hasClientSecret}
      />
    </Dialog>
  )
}

export function SignInDialog({ agentId }: { agentId?: string }): ReactNode {
  const agent = useHostStore(({ agents }) => agents.find(({ id }) => id === agentId))
  return agent && <AgentSignInDialog key={agent.id} agent={agent} />
}
