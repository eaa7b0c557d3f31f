import { useState, type ReactNode } from 'react'
import { parseAgentUrl } from '../../../core/protocol/url'
import { readCard } from '../../../core/protocol/card/card'
import { isAuthRejection } from '../../../core/trace/exchange-summary'
import type { AgentEntry } from '../../../core/host-api/agent-entry'
import type { ConnectionOverrides } from '../../../core/client/connection/agent-address'
import type { ExchangeFailure } from '../../../core/trace/format/record'
import { isEntryUrl } from '../../../core/client/registry/entry-url'
import { isSecretParameter } from '../../../core/trace/masking/credential-names'
import { closeDialog, openSignInDialog } from '../../state/workspace/dialogs'
import { Button, Dialog, Disclosure, Field, ProblemNotice, Switch, TextInput, useAsyncAction } from '../../components'
import { useComponentText } from '../../components/messages'
import { callHost } from '../../host-client/host'
import { inspectAgent } from '../../state/workspace/inspect-agent'
import { localizeText } from '../../i18n/i18n'
import { toAgentSource, type AgentSource } from '../../state/workspace/agent-source'
import { AgentSourceField, type SourceDialogs } from './agent-source-field'
import { createCredentialDraft, parseCredentialDraft, parseSchemeChanges } from './credential-draft'
import { CredentialFields } from './credential-fields'
import { findUngrantedOrigins } from './origins'
import { useRememberKeys } from './remember-keys'
import { OverrideFields, normalizeOverrides } from './override-fields'
import { useConnectText } from './messages'
import { DiscoveryRequestList, DiscoveredAgentSummary } from './connection-test-view'
import { useConnectionTest, type ConnectionConfig, type ConnectionTest } from './use-connection-test'

const isCertificateRequired = (failure: ExchangeFailure | undefined): boolean =>
  failure?.cause === 'tls' && failure.text.en.includes('requires a client certificate')

const isAccessDenied = ({ trace, agent }: ConnectionTest): boolean =>
  !agent &&
  trace.exchanges.some((exchange) => isAuthRejection(exchange) || isCertificateRequired(exchange.end?.failure))

/** The host moves the user info and the keys of an agent's URL into its credential. */
function hasUrlCredential(address: string): boolean {
  const [path = '', query] = address.split('?')
  return path.includes('@') || [...new URLSearchParams(query).keys()].some(isSecretParameter)
}

export interface ConnectDialogProps {
  saved?: AgentEntry
  initialSource?: AgentSource
  sourceDialogs: SourceDialogs
}

export function ConnectDialog({ saved, initialSource, sourceDialogs }: ConnectDialogProps): ReactNode {
  const t = useConnectText()
  const componentText = useComponentText()
  const [initialEntry] = useState(saved)
  const [source, setSource] = useState<AgentSource>(initialSource ?? saved ?? { url: '' })
  const { url, providedCard } = source
  const [name, setName] = useState(saved?.customName ?? '')
  const [overrides, setOverrides] = useState<ConnectionOverrides>(saved?.overrides ?? {})
  const [draft, setDraft] = useState(createCredentialDraft(saved))
  const [grantedOrigins, setGrantedOrigins] = useState<string[]>([])
  const [openSections, setOpenSections] = useState({ authentication: !!saved, advanced: false })
  const { connectionTest, startTest, stopTest, resetTest } = useConnectionTest(saved?.id)
  const [wasCredentialTested, setCredentialTested] = useState(false)
  const saveAction = useAsyncAction()
  const { rememberKeysSwitch, saveRememberKeys } = useRememberKeys()
  const hasCredential = draft.method !== 'none' || hasUrlCredential(url)
  const agent = connectionTest?.agent
  const isTesting = !!connectionTest && !agent && !connectionTest.problem
  const grantableOrigins =
    draft.method === 'none'
      ? []
      : [...new Set([...findUngrantedOrigins(connectionTest, draft, saved), ...grantedOrigins])]
  const knownCardJson = providedCard ?? saved?.card
  const card = agent?.card ?? (knownCardJson && readCard(knownCardJson).card)
  const setSectionOpen = (section: keyof typeof openSections, isOpen = true): void =>
    setOpenSections((previous) => ({ ...previous, [section]: isOpen }))

  const readConnectionForm = (): ConnectionConfig => ({
    url: parseAgentUrl(url).href,
    providedCard,
    overrides: normalizeOverrides(overrides),
    credential: parseCredentialDraft(draft),
    schemeChanges: parseSchemeChanges(draft, saved),
    grantedOrigins: grantedOrigins.filter((origin) => grantableOrigins.includes(origin)),
  })

  function handleSourceChange(newSource: AgentSource): void {
    setSource(newSource)
    setGrantedOrigins([])
    resetTest()
  }

  /** The user sees the endpoint of the registry's card before a credential can be sent to it. */
  async function loadRegistryCard(): Promise<void> {
    handleSourceChange(toAgentSource(await callHost('registries.readCard', { url: url.trim() })))
  }

  async function testConnection(): Promise<void> {
    if (isEntryUrl(url)) return saveAction.start(loadRegistryCard)
    setCredentialTested(hasCredential && draft.method !== 'sign-in')
    const result = await startTest(readConnectionForm)
    if (result && (isAccessDenied(result) || result.agent?.card.security.length)) setSectionOpen('authentication')
  }

  async function saveAgent(): Promise<void> {
    const { grantedOrigins: origins, schemeChanges, providedCard: _providedCard, ...connection } = readConnectionForm()
    // Another window may have changed a field that was not edited here.
    const base = initialEntry && { url: initialEntry.url, overrides: initialEntry.overrides ?? {} }
    const isNameEdited = name !== (initialEntry?.customName ?? '')
    const cardFields = { card: providedCard ?? agent?.json, isCardProvided: providedCard && true }
    const entry = { ...connection, id: saved?.id, ...(isNameEdited && { name }), ...cardFields, base }
    if (saved && schemeChanges) await callHost('agents.changeScheme', { id: saved.id, schemeChanges })
    const { id } = await callHost('agents.saveRemote', entry)
    for (const origin of origins) await callHost('agents.grantOrigin', { id, origin })
    if (hasCredential) await saveRememberKeys()
    closeDialog()
    inspectAgent(id)
    if (draft.method === 'sign-in') openSignInDialog(id)
  }

  function getSubmitLabel(): string {
    if (agent) return t(saved ? 'save' : 'add')
    return t(connectionTest?.problem ? 'retry' : 'connect')
  }

  const hasExchanges = !!connectionTest?.trace.exchanges.length
  const credentialFixKey = wasCredentialTested ? 'checkCredentials' : 'addCredentials'
  const fixButton = hasExchanges && (
    <Button size="small" onClick={() => setSectionOpen(isAccessDenied(connectionTest) ? 'authentication' : 'advanced')}>
      {t(isAccessDenied(connectionTest) ? credentialFixKey : 'setEndpoint')}
    </Button>
  )
  const footer = (
    <>
      <ProblemNotice problem={saveAction.problem} />
      <Button onClick={closeDialog}>{componentText('cancel')}</Button>
      {isTesting && <Button onClick={stopTest}>{t('stop')}</Button>}
      {!agent && (saved || (connectionTest?.problem && hasExchanges)) && (
        <Button busy={saveAction.busy} onClick={() => saveAction.start(saveAgent)}>
          {t(saved ? 'save' : 'saveAnyway')}
        </Button>
      )}
      <Button type="submit" variant="primary" busy={agent ? saveAction.busy : isTesting}>
        {getSubmitLabel()}
      </Button>
    </>
  )
  return (
    <Dialog
      className="connect"
      title={saved ? t('editTitle', { name: localizeText(saved.name) }) : t('title')}
      description={t('description')}
      footer={footer}
      onClose={closeDialog}
      onSubmit={agent ? () => saveAction.start(saveAgent) : testConnection}
    >
      <AgentSourceField
        source={source}
        onSource={handleSourceChange}
        dialogs={sourceDialogs}
        showsHint={!connectionTest}
      />
      {connectionTest && <DiscoveryRequestList trace={connectionTest.trace} agent={agent} />}
      <ProblemNotice problem={connectionTest?.problem} action={fixButton} />
      {agent && <DiscoveredAgentSummary agent={agent} />}
      <Disclosure
        title={t('authentication')}
        note={t(draft.method === 'keep' ? (saved?.credential?.type ?? 'none') : draft.method)}
        open={openSections.authentication}
        onOpen={(isOpen) => setSectionOpen('authentication', isOpen)}
      >
        <CredentialFields draft={draft} onDraft={setDraft} agent={saved} schemes={card?.securitySchemes}>
          {draft.method !== 'none' && draft.method !== 'sign-in' && rememberKeysSwitch}
        </CredentialFields>
      </Disclosure>
      {hasCredential && draft.method === 'none' && rememberKeysSwitch}
      {grantableOrigins.map((origin) => (
        <Switch
          key={origin}
          label={t('grant', { origin })}
          hint={t('grantHint')}
          checked={grantedOrigins.includes(origin)}
          onValue={(isGranted) =>
            setGrantedOrigins(
              isGranted ? [...grantedOrigins, origin] : grantedOrigins.filter((other) => other !== origin),
            )
          }
        />
      ))}
      <Disclosure
        title={t('advanced')}
        open={openSections.advanced}
        onOpen={(isOpen) => setSectionOpen('advanced', isOpen)}
      >
        <Field label={t('name')}>
          <TextInput value={name} placeholder={card?.name || t('fromCard')} onValue={setName} />
        </Field>
        <OverrideFields
          value={overrides}
          onValue={(next) => {
            setOverrides(next)
            resetTest()
          }}
        />
      </Disclosure>
    </Dialog>
  )
}
