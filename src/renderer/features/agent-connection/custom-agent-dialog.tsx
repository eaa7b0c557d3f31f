import { useState, type ReactNode, type ComponentType } from 'react'
import type { CustomAgent } from '../../../core/host-api/custom-agent'
import { closeDialog } from '../../state/workspace/dialogs'
import { Button, Field, FormDialog, Notice, Switch, TextArea, TextInput } from '../../components'
import { callHost, useHostStore } from '../../host-client/host'
import { clearDraft, useDraft, type DraftKey } from '../../state/drafts/draft-store'
import { RestoredDraftNotice } from '../../widgets/drafts/restored-draft-notice'
import { inspectAgent } from '../../state/workspace/inspect-agent'
import { useLocalize } from '../../i18n/i18n'
import { ImportLink } from './custom-agent/import-link'
import { resolveServerInputs, useSecretInputs } from './custom-agent/server-input'
import { SourceList } from './custom-agent/source-list'
import { useConnectText } from './messages'
import { useRememberKeys } from './remember-keys'

const emptyCustomAgent: CustomAgent = { name: '', skill: '', instructions: '', streaming: true, delegates: [] }

interface CustomAgentDialogProps {
  /** The agent to edit. Undefined creates an agent. */
  id?: string
  /** Opened over this dialog when no model provider is configured. */
  SettingsDialog: ComponentType<{ onClose(): void }>
  /** Switches to the form of another kind of agent. */
  kindPicker?: ReactNode
}

function ModelNotice({ SettingsDialog }: Pick<CustomAgentDialogProps, 'SettingsDialog'>): ReactNode {
  const t = useConnectText()
  const hasNoProvider = useHostStore((host) => host.settings.provider === 'none')
  // `openDialog` would close this form, so the settings dialog is rendered over it.
  const [isSettingsOpen, setSettingsOpen] = useState(false)
  const settingsButton = (
    <Button size="small" onClick={() => setSettingsOpen(true)}>
      {t('openSettings')}
    </Button>
  )
  return (
    <>
      {hasNoProvider && <Notice action={settingsButton}>{t('needsModel')}</Notice>}
      {isSettingsOpen && <SettingsDialog onClose={() => setSettingsOpen(false)} />}
    </>
  )
}

export function CustomAgentDialog({ id, SettingsDialog, kindPicker }: CustomAgentDialogProps): ReactNode {
  const t = useConnectText()
  const localize = useLocalize()
  const agents = useHostStore((host) => host.agents)
  const saved = agents.find((agent) => agent.id === id)?.custom ?? emptyCustomAgent
  const otherAgents = agents.filter((agent) => agent.id !== id)
  const draftKey: DraftKey = id ? ['agent', id, 'custom-agent'] : ['app', 'custom-agent']
  // `base` is the agent when the edit started, so that a save keeps what another window has changed since.
  const [{ base, custom }, setForm] = useDraft(draftKey, { base: saved, custom: saved })
  const updateDraft = (change: Partial<CustomAgent>): void => setForm({ base, custom: { ...custom, ...change } })
  const bindTextField = (field: 'name' | 'skill' | 'instructions'): object => ({
    required: field !== 'instructions',
    value: custom[field],
    placeholder: t(`${field}Example`),
    onValue: (value: string) => updateDraft({ [field]: value }),
  })
  const [secretInputs, setSecretInputs] = useSecretInputs(id)
  const { servers, secrets } = resolveServerInputs(custom.servers ?? [], secretInputs)
  const { rememberKeysSwitch, saveRememberKeys } = useRememberKeys()
  function clearForm(): void {
    clearDraft(draftKey)
    setSecretInputs([])
  }
  function toggleDelegate(delegate: string, checked: boolean): void {
    const otherDelegates = custom.delegates.filter((other) => other !== delegate)
    updateDraft({ delegates: checked ? [...otherDelegates, delegate] : otherDelegates })
  }
  async function saveAgent(): Promise<void> {
    const delegates = custom.delegates.filter((delegate) => otherAgents.some((agent) => agent.id === delegate))
    const editedAgent = { ...custom, delegates, servers: custom.servers && servers }
    await saveRememberKeys()
    const savedAgent = await callHost('agents.saveCustom', { id, custom: editedAgent, base, secrets })
    clearForm()
    inspectAgent(savedAgent.id)
  }
  return (
    <FormDialog
      className="connect"
      title={id ? t('editTitle', { name: saved.name }) : t('newAgent')}
      description={t('newAgentDescription')}
      action={t(id ? 'save' : 'create')}
      onSubmit={saveAgent}
      onCancel={clearForm}
      onClose={closeDialog}
    >
      {kindPicker}
      <RestoredDraftNotice draftKey={draftKey} />
      <div className="columns">
        <Field label={t('name')}>
          <TextInput autoFocus {...bindTextField('name')} />
        </Field>
        <Field label={t('skill')}>
          <TextInput {...bindTextField('skill')} />
        </Field>
      </div>
      <Field label={t('instructions')}>
        <TextArea rows={3} {...bindTextField('instructions')} />
      </Field>
      <SourceList agentId={id} custom={custom} saved={saved} onChange={updateDraft} />
      {servers.some(({ secretNames }) => secretNames?.length) && rememberKeysSwitch}
      <Switch
        label={t('streaming')}
        hint={t('streamingHint')}
        checked={custom.streaming}
        onValue={(streaming) => updateDraft({ streaming })}
      />
      <fieldset>
        <legend className="field-label">{t('delegates')}</legend>
        <div className="row wrap delegates">
          {otherAgents.map((agent) => (
            <label key={agent.id} className="row">
              <input
                type="checkbox"
                checked={custom.delegates.includes(agent.id)}
                onChange={(event) => toggleDelegate(agent.id, event.target.checked)}
              />
              <span className="truncate">{localize(agent.name)}</span>
            </label>
          ))}
        </div>
      </fieldset>
      {custom.instructions.trim() && <ModelNotice SettingsDialog={SettingsDialog} />}
      {!id && <ImportLink />}
    </FormDialog>
  )
}
