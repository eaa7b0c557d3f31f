import { useState, type ReactNode } from 'react'
import { readCard } from '../../../core/protocol/card/card'
import type { AgentEntry } from '../../../core/host-api/agent-entry'
import { LESSON_TOKEN } from '../../../core/protocol/faults'
import { closeDialog } from '../../state/workspace/dialogs'
import { Button, FormDialog, Notice } from '../../components'
import { callHost } from '../../host-client/host'
import { useLocalize } from '../../i18n/i18n'
import { createCredentialDraft, parseCredentialDraft, parseSchemeChanges } from './credential-draft'
import { CredentialFields } from './credential-fields'
import { useConnectText } from './messages'
import { useRememberKeys } from './remember-keys'

/** The host assigns the address of a hosted agent, so only its credential can be edited. */
export function HostedCredentialDialog({ agent }: { agent: AgentEntry }): ReactNode {
  const t = useConnectText()
  const localize = useLocalize()
  const [draft, setDraft] = useState(createCredentialDraft(agent))
  const { rememberKeysSwitch, saveRememberKeys } = useRememberKeys()
  async function saveCredential(): Promise<void> {
    const credential = parseCredentialDraft(draft)
    const schemeChanges = parseSchemeChanges(draft, agent)
    if (credential !== undefined) await callHost('agents.setCredential', { id: agent.id, credential })
    if (schemeChanges) await callHost('agents.changeScheme', { id: agent.id, schemeChanges })
    if (draft.method !== 'none') await saveRememberKeys()
  }
  const fillTokenButton = (
    <Button size="small" onClick={() => setDraft({ ...draft, method: 'bearer', token: LESSON_TOKEN })}>
      {t('useToken')}
    </Button>
  )
  return (
    <FormDialog
      title={t('credentialsFor', { name: localize(agent.name) })}
      description={t('credentialsDescription')}
      action={t('save')}
      onSubmit={saveCredential}
      onClose={closeDialog}
    >
      {agent.faults.includes('demand-token') && (
        <Notice action={fillTokenButton}>{t('lessonToken', { token: LESSON_TOKEN })}</Notice>
      )}
      <CredentialFields
        draft={draft}
        onDraft={setDraft}
        agent={agent}
        schemes={agent.card && readCard(agent.card).card.securitySchemes}
      >
        {draft.method !== 'none' && rememberKeysSwitch}
      </CredentialFields>
    </FormDialog>
  )
}
