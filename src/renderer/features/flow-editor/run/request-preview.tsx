import { useEffect, useMemo, useState, type ReactNode } from 'react'
import { A2AClient } from '../../../../core/client/a2a-client'
import { tryParseJson } from '../../../../core/common/json'
import { getProblemText } from '../../../../core/common/problem'
import type { LocalizedText } from '../../../../core/common/localized-text'
import { Button, CopyButton, JsonView, Notice } from '../../../components'
import type { MessageContent } from '../../../components/parts/composer-draft'
import { useHostStore } from '../../../host-client/host'
import { createTrace, releaseTrace } from '../../../host-client/trace-cache'
import { useLocalize } from '../../../i18n/i18n'
import { findAgentEntry, resolveAgentAddress } from '../../../state/agents/agent-lookup'
import { useRunText } from './messages'

interface RequestPreviewProps extends MessageContent {
  agent: string
  autoDiscover?: boolean
}

function RequestDetails({ agent, parts, metadata }: RequestPreviewProps): ReactNode {
  const t = useRunText()
  const localize = useLocalize()
  const [discovery, setDiscovery] = useState<{ client?: A2AClient; problem?: LocalizedText }>({})
  useEffect(() => {
    const controller = new AbortController()
    const { signal } = controller
    const transport = createTrace('check', agent, { scratch: true })
    Promise.resolve(agent)
      .then(resolveAgentAddress)
      .then((address) => A2AClient.discover(transport, address, { signal }))
      .then(
        (client) => setDiscovery({ client }),
        (error) => signal.aborted || setDiscovery({ problem: getProblemText(error) }),
      )
    return () => {
      controller.abort()
      releaseTrace(transport.trace)
    }
  }, [agent])
  const request = useMemo(
    () => discovery.client?.buildSendRequest({ parts, metadata }),
    [discovery.client, parts, metadata],
  )
  const body = useMemo(() => tryParseJson(request?.body), [request])

  if (discovery.problem)
    return (
      <Notice tone="warning" title={t('noCard')}>
        {localize(discovery.problem)}
      </Notice>
    )
  if (!request) return <p className="muted">{t('readingCard')}</p>
  return (
    <>
      <div className="request-preview">
        <div className="row">
          <code className="grow">
            <strong>{request.method}</strong> {request.url}
          </code>
          <CopyButton text={request.body ?? ''} label={t('copyBody')} />
        </div>
        <pre className="muted">{request.headers.map(([name, value]) => `${name}: ${value}`).join('\n')}</pre>
        <JsonView value={body} />
      </div>
      <p className="field-hint">{t('requestHint')}</p>
    </>
  )
}

/**
 * Displays the request that would send `parts` to `agent`. That requires the agent's card, which is fetched from a
 * remote agent only with `autoDiscover` or after the user confirms.
 */
export function RequestPreview({ agent, parts, metadata, autoDiscover }: RequestPreviewProps): ReactNode {
  const t = useRunText()
  const hosted = useHostStore((host) => (findAgentEntry(host.agents, agent)?.kind ?? 'remote') !== 'remote')
  const [confirmedAgent, setConfirmedAgent] = useState<string>()
  if (autoDiscover || hosted || confirmedAgent === agent)
    return <RequestDetails key={agent} agent={agent} parts={parts} metadata={metadata} />
  return <Button onClick={() => setConfirmedAgent(agent)}>{t('readCard')}</Button>
}
