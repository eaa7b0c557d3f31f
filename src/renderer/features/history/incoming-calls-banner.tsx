// Calls from external clients to the hosted agents are recorded in a separate trace. That trace becomes active when
// no other trace is. Otherwise this banner displays the number of new calls.
import { Inbox, X } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import type { Exchange } from '../../../core/trace/exchange'
import type { Trace } from '../../../core/trace/trace'
import { Button, IconButton, showErrorToast, usePartyName } from '../../components'
import { useHostStore } from '../../host-client/host'
import { acquireTrace, releaseTrace } from '../../host-client/trace-cache'
import { showTrace, getActiveTrace, getActiveView } from '../../state/workspace/active-view'
import { useHistoryText } from './messages'
import { useRetainedTrace } from '../../host-client/retain-traces'
import { useTraceViewStore } from '../../state/trace-view/trace-view-context'

export function IncomingCallsBanner(): ReactNode {
  const t = useHistoryText()
  const getPartyName = usePartyName()
  const { traceId, calls = 0 } = useHostStore((host) => host.incoming) ?? {}
  const removedTraceIds = useHostStore((host) => host.removedTraces)
  const activeTrace = useTraceViewStore((viewState) => viewState.trace)
  const [acknowledged, setAcknowledged] = useState({ traceId, calls })
  // `calls` restarts at 0 for a new `traceId`, such as after the previous trace is deleted.
  const seenCount = acknowledged.traceId === traceId ? acknowledged.calls : 0
  const [incoming, setIncoming] = useState<{ trace: Trace; latestExchange?: Exchange }>()
  const [previousTrace, setPreviousTrace] = useState<Trace>()
  useRetainedTrace(incoming?.trace)
  useRetainedTrace(previousTrace)
  const isShowingIncoming = activeTrace !== undefined && activeTrace.header.id === traceId
  if (isShowingIncoming && seenCount !== calls) setAcknowledged({ traceId, calls })

  const unseenCount = calls - seenCount
  useEffect(() => {
    if (!traceId || unseenCount <= 0) return
    acquireTrace(traceId).then(({ trace }) => {
      setIncoming({ trace, latestExchange: trace.exchanges.findLast(({ parent }) => !parent) })
      if (!getActiveTrace()) {
        showTrace(trace)
        // The user did not ask for this trace, so its system map must not replace the flow that they are editing.
        getActiveView().setMapVisible(false)
      }
      releaseTrace(trace)
    }, showErrorToast)
  }, [traceId, unseenCount])

  if (isShowingIncoming)
    return (
      previousTrace &&
      !removedTraceIds.includes(previousTrace.header.id) && (
        <div className="incoming-banner row">
          <Inbox />
          <span className="grow truncate">{t('showingIncoming')}</span>
          <Button size="small" variant="ghost" onClick={() => showTrace(previousTrace)}>
            <span className="truncate">
              {t('backTo', { title: previousTrace.header.title || t(previousTrace.header.kind) })}
            </span>
          </Button>
        </div>
      )
    )
  if (!incoming || unseenCount <= 0) return null
  const { trace, latestExchange } = incoming
  function showIncomingTrace(): void {
    setPreviousTrace(activeTrace)
    showTrace(trace)
  }
  return (
    <div className="incoming-banner row" data-tone="accent" role="status">
      <Inbox />
      <strong>{t('calls', { count: unseenCount })}</strong>
      <span className="grow truncate">
        {latestExchange && getPartyName(latestExchange.request.to)} <code>{latestExchange?.label}</code>
      </span>
      <Button size="small" onClick={showIncomingTrace}>
        {t('show')}
      </Button>
      <IconButton size="small" icon={X} label={t('dismiss')} onClick={() => setAcknowledged({ traceId, calls })} />
    </div>
  )
}
