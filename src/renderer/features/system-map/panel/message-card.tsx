// The content of one request or reply, with a link to its record in the log.
import { ListTree } from 'lucide-react'
import type { ReactNode } from 'react'
import { getPartsText } from '../../../../core/protocol/model'
import { hasExchangeEnded } from '../../../../core/trace/exchange-status'
import type { CallMessage } from '../../../../core/trace/system-map/call-messages'
import { readPartJson } from '../../../../core/trace/system-map/field-comparison'
import { IconButton, JsonView, ProblemNotice } from '../../../components'
import { PartsView } from '../../../components/parts/parts-view'
import { useCursorSeq, useTraceView } from '../../../state/trace-view/trace-view-context'
import { showPanel } from '../../../state/workspace/panel-layout'
import { useMapText } from '../common/messages'

/** With more parts than this, `PartsView` displays them all, because it paginates. */
const MAX_JSON_PARTS = 10

interface MessageCardProps {
  title: string
  message: CallMessage
  /** The paths of the fields to mark. */
  highlightedPaths?: string[]
}

function MessageParts({ message: { parts }, highlightedPaths }: Omit<MessageCardProps, 'title'>): ReactNode {
  if (parts.length > MAX_JSON_PARTS) return <PartsView parts={parts} />
  return parts.map((part, index) => {
    const json = readPartJson(part)
    if (json === undefined) return <PartsView key={index} parts={[part]} />
    return <JsonView key={index} value={json} highlightedPaths={highlightedPaths} />
  })
}

export function MessageCard({ title, message, highlightedPaths }: MessageCardProps): ReactNode {
  const t = useMapText()
  const view = useTraceView()
  const cursorSeq = useCursorSeq()
  const { exchange, side, seq, parts, problem } = message
  const isPending = side === 'reply' && !hasExchangeEnded(exchange, cursorSeq)
  const isEmpty = !problem && !getPartsText(parts) && parts.every(({ kind }) => kind === 'text')
  function showInLog(): void {
    view.clearFilter()
    view.setOptions({ tab: 'log' })
    view.setSelection({ kind: 'record', seq })
    showPanel('trace')
  }
  return (
    <div className="map-message" role="group" aria-label={title}>
      <div className="row">
        <h4 className="grow">{title}</h4>
        <IconButton size="small" icon={ListTree} label={t('showInLog')} onClick={showInLog} />
      </div>
      <ProblemNotice problem={problem} />
      {isEmpty ? (
        <p className="muted">{t(isPending ? 'noReplyYet' : 'noContent')}</p>
      ) : (
        <div className="map-message-content stack" tabIndex={0}>
          <MessageParts message={message} highlightedPaths={highlightedPaths} />
        </div>
      )}
    </div>
  )
}
