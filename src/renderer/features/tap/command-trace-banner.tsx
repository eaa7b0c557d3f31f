// A trace that `baton watch` or `baton tap` starts is displayed at once, unless that would replace the user's own work.
// In that case this banner offers it.
import { SquareTerminal, X } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import { Button, IconButton, showErrorToast } from '../../components'
import { useHostStore } from '../../host-client/host'
import { revealStoredTrace } from '../../state/history/stored-traces'
import { useTraceViewStore } from '../../state/trace-view/trace-view-context'
import { getActiveTrace } from '../../state/workspace/active-view'
import { usePreference } from '../../state/workspace/preferences'
import { useTapText } from './messages'

/** True if no trace is displayed, or only that of an earlier command which has ended. */
function canReplaceActiveTrace(): boolean {
  const activeId = getActiveTrace()?.header.id
  const { commandTraces } = useHostStore.getState()
  return !activeId || commandTraces.some(({ traceId, isRecording }) => traceId === activeId && !isRecording)
}

/** Displays each trace that is announced while the window is open. Call it once. */
export function watchCommandTraces(): void {
  useHostStore.subscribe(({ commandTraces }, previous) => {
    const traceId = commandTraces.at(-1)?.traceId
    const isNew = traceId && !previous.commandTraces.some((entry) => entry.traceId === traceId)
    if (isNew && canReplaceActiveTrace()) revealStoredTrace(traceId).catch(showErrorToast)
  })
}

export function CommandTraceBanner(): ReactNode {
  const t = useTapText()
  const entry = useHostStore(({ commandTraces, removedTraces }) =>
    commandTraces.findLast(({ traceId }) => !removedTraces.includes(traceId)),
  )
  const activeId = useTraceViewStore(({ trace }) => trace?.header.id)
  const [dismissedId, setDismissedId] = useState<string>()
  const [seenId, setSeenId] = usePreference('seenCommandTraceId', '')
  const isActive = !!entry && entry.traceId === activeId
  const isSeen = entry?.traceId === seenId
  useEffect(() => {
    if (entry && !isSeen && (isActive || entry.traceId === dismissedId)) setSeenId(entry.traceId)
  }, [entry, isSeen, isActive, dismissedId, setSeenId])
  if (!entry || entry.traceId === dismissedId || (isSeen && !isActive && !entry.isRecording)) return null
  const { traceId, kind, title, isRecording } = entry
  return (
    <div className="incoming-banner row" data-tone={isActive ? undefined : 'accent'} role="status">
      <SquareTerminal />
      <strong>{t(isRecording ? 'commandRecording' : 'commandEnded', { command: `baton ${kind}` })}</strong>
      <code className="grow truncate">{title}</code>
      {!isActive && (
        <Button size="small" onClick={() => revealStoredTrace(traceId).catch(showErrorToast)}>
          {t('show')}
        </Button>
      )}
      <IconButton size="small" icon={X} label={t('dismiss')} onClick={() => setDismissedId(traceId)} />
    </div>
  )
}
