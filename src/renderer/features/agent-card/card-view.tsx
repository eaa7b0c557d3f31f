import { RefreshCw, ScrollText, ShieldCheck } from 'lucide-react'
import { useEffect, useEffectEvent, useMemo, useRef, useState, type ReactNode } from 'react'
import { readCard } from '../../../core/protocol/card/card'
import { A2AClient } from '../../../core/client/a2a-client'
import { createDiscoveryCanceledProblem } from '../../../core/client/discovery/discover'
import type { AgentEntry } from '../../../core/host-api/agent-entry'
import type { JsonObject } from '../../../core/common/json'
import { getProblemText } from '../../../core/common/problem'
import type { LocalizedText } from '../../../core/common/localized-text'
import type { RecordingTransport } from '../../../core/trace/recording/transport'
import { getCardCacheKey, toLocalizedAddress } from '../../state/agents/agent-lookup'
import { PendingRequest } from '../../widgets/agent/pending-request'
import { ExplainedJson } from '../../widgets/explain/explained-json'
import { FindingList } from '../../widgets/findings/finding-list'
import { GrantOriginButton, getUngrantedOrigin } from '../../widgets/findings/grant-origin-button'
import { Button, CopyButton, EmptyState, IconButton, Notice, SegmentedControl, showErrorToast } from '../../components'
import { callHost } from '../../host-client/host'
import { createTrace, releaseTrace } from '../../host-client/trace-cache'
import { showTrace } from '../../state/workspace/active-view'
import { localizeText, useLanguage, useLocalize } from '../../i18n/i18n'
import { SignInButton } from '../../widgets/task/sign-in-button'
import { isAuthRejection } from '../../../core/trace/exchange-summary'
import { useCardText } from './messages'
import { ReadableCard } from './card-summary'
import { SignatureSection } from './signature-section'
import { openConnectDialog } from '../../state/workspace/dialogs'
import './card-view.css'

interface CardViewProps {
  entry: AgentEntry
  onCheck(): void
}

function CredentialWithheldNotice({ entry, url }: { entry: AgentEntry; url: string }): ReactNode {
  const t = useCardText()
  const origin = getUngrantedOrigin(entry, url)
  return (
    origin && (
      <Notice tone="warning" title={t('withheld')} action={<GrantOriginButton agentId={entry.id} url={url} />}>
        {t('withheldHint', { origin })}
      </Notice>
    )
  )
}

function CardDetails({
  entry,
  onCheck,
  client,
  actions,
}: CardViewProps & { client: A2AClient; actions: ReactNode }): ReactNode {
  const { transport, agent } = client
  const t = useCardText()
  const [view, setView] = useState<'readable' | 'raw' | 'findings'>('readable')
  const [fieldPath, setFieldPath] = useState<string>()
  const [extendedJson, setExtendedJson] = useState<JsonObject>()
  const { json, card, findings } = useMemo(
    () => (extendedJson ? { json: extendedJson, ...readCard(extendedJson, agent.cardUrl) } : agent),
    [agent, extendedJson],
  )
  // A missing field has no line in the JSON, so its parent object is highlighted.
  const highlightedPaths = useMemo(
    () =>
      findings
        .filter(({ path, severity }) => (fieldPath ? path === fieldPath : severity !== 'info'))
        .map(({ rule, path }) => (rule === 'card-field-missing' ? path?.replace(/\.?[^.]+$/, '') : path)),
    [findings, fieldPath],
  )
  const panelRef = useRef<HTMLDivElement>(null)
  useEffect(() => {
    if (fieldPath) panelRef.current?.querySelector('[data-marked=true]')?.scrollIntoView({ block: 'center' })
  }, [fieldPath])
  const showCardView = (next: typeof view, path?: string): void => {
    setView(next)
    setFieldPath(path)
  }

  const views = [
    { value: 'readable', label: t('readable') },
    { value: 'raw', label: t('raw') },
    { value: 'findings', label: findings.length > 0 ? `${t('findings')} ${findings.length}` : t('findings') },
  ] as const
  const extendedCardButton = !extendedJson && (
    <button
      type="button"
      className="inspector-link"
      onClick={() => client.getExtendedCard().then(setExtendedJson, showErrorToast)}
    >
      {t('getExtended')}
    </button>
  )
  return (
    <div className="card-view inspector-padding" ref={panelRef}>
      <div className="row card-bar">
        <SegmentedControl label={t('view')} options={views} value={view} onValue={showCardView} />
        <span className="grow" />
        <CopyButton label={t('copy')} text={() => JSON.stringify(json, null, 2)} />
        {actions}
      </div>
      <div className="row muted card-claim">
        <p className="grow">
          {extendedJson && `${t('extendedShown')} `}
          {t('claim')}
        </p>
        <Button size="small" onClick={onCheck}>
          {t('checkClaims')}
        </Button>
      </div>
      <CredentialWithheldNotice entry={entry} url={agent.endpoint} />
      {view === 'readable' && <ReadableCard agent={agent} card={card} extendedAction={extendedCardButton} />}
      {view === 'readable' && (
        <SignatureSection
          key={extendedJson ? 'extended' : 'public'}
          signed={card.signed}
          transport={transport}
          json={json}
        />
      )}
      {view === 'raw' && <ExplainedJson value={json} highlightedPaths={highlightedPaths} />}
      {view === 'findings' && <FindingList findings={findings} onShowField={(path) => showCardView('raw', path)} />}
      {view === 'findings' && findings.length === 0 && (
        <EmptyState icon={ShieldCheck} title={t('noFindings')}>
          {t('noFindingsHint')}
        </EmptyState>
      )}
    </div>
  )
}

/** An agent that was saved while it was unreachable has no card, and so no name but its address. */
function saveFirstCard({ id, kind, url, overrides = {}, card }: AgentEntry, { agent }: A2AClient): void {
  if (kind !== 'remote' || card || !agent.cardUrl) return
  callHost('agents.saveRemote', { id, url, overrides, card: agent.json, base: { url, overrides } }).catch(
    showErrorToast,
  )
}

function CardLoader({ entry, onCheck, onReload }: CardViewProps & { onReload(): void }): ReactNode {
  const t = useCardText()
  const localize = useLocalize()
  const [discovery, setDiscovery] = useState<{
    transport: RecordingTransport
    client?: A2AClient
    problem?: LocalizedText
  }>()
  const [cancelController] = useState(() => new AbortController())
  const loadCard = useEffectEvent((signal: AbortSignal) => {
    const transport = createTrace('check', localizeText(entry.name), { scratch: true })
    signal.addEventListener('abort', () => releaseTrace(transport.trace))
    void A2AClient.discover(transport, toLocalizedAddress(entry), {
      signal: AbortSignal.any([signal, cancelController.signal]),
    })
      .then(
        (client) => {
          // A mock's card has the mock's endpoints.
          if (!entry.mock?.url) saveFirstCard(entry, client)
          return { client: client.withOptions({ signal: undefined }) }
        },
        (error) => ({ problem: getProblemText(error) }),
      )
      .then((result) => {
        if (!signal.aborted) setDiscovery({ transport, ...result })
      })
  })
  useEffect(() => {
    const controller = new AbortController()
    loadCard(controller.signal)
    return () => controller.abort()
  }, [])

  if (!discovery)
    return (
      <div className="inspector-padding">
        <PendingRequest onCancel={() => cancelController.abort(createDiscoveryCanceledProblem())}>
          {t('reading')}
        </PendingRequest>
      </div>
    )
  const { transport, client, problem } = discovery
  const actions = (
    <>
      <IconButton
        size="small"
        icon={ScrollText}
        label={t('showDiscovery')}
        onClick={() => showTrace(transport.trace)}
      />
      <IconButton size="small" icon={RefreshCw} label={t('readAgain')} onClick={onReload} />
    </>
  )
  if (client) return <CardDetails entry={entry} onCheck={onCheck} client={client} actions={actions} />
  // An OAuth2 token request goes to another origin by design, and is not a request to the agent.
  const lastCardExchange = transport.trace.exchanges.findLast(({ request }) => request.protocol === 'a2a')
  const fixButtons = (
    <>
      <SignInButton agentId={entry.id} isRequested={lastCardExchange && isAuthRejection(lastCardExchange)} />
      <Button size="small" onClick={() => openConnectDialog(entry.id)}>
        {t('editConnection')}
      </Button>
      {actions}
    </>
  )
  return (
    <div className="stack inspector-padding">
      <Notice tone="danger" title={t('unreadable')} action={fixButtons}>
        {problem && localize(problem)}
      </Notice>
      <CredentialWithheldNotice entry={entry} url={lastCardExchange?.request.url ?? ''} />
    </div>
  )
}

/** Fetches the card on mount, and again when `getCardCacheKey(entry)` changes. */
export function CardView(props: CardViewProps): ReactNode {
  // The key depends on the language, so a change of language must render this component.
  useLanguage()
  const [reloadCount, setReloadCount] = useState(0)
  return (
    <CardLoader
      key={reloadCount + getCardCacheKey(props.entry)}
      {...props}
      onReload={() => setReloadCount(reloadCount + 1)}
    />
  )
}
