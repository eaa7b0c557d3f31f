// Displays one record of either trace beside the comparison, in a trace view of its own.
import { X } from 'lucide-react'
import { useEffect, useMemo, useState, type ComponentType, type ReactNode } from 'react'
import { useStore } from 'zustand'
import type { Trace } from '../../../core/trace/trace'
import { Button, IconButton, JsonView, showErrorToast } from '../../components'
import { closeComparison } from '../../state/comparison/comparison-store'
import { revealStoredTrace } from '../../state/history/stored-traces'
import { TraceViewProvider } from '../../state/trace-view/trace-view-provider'
import { createTraceViewStore, type ViewSelection } from '../../state/trace-view/trace-view-store'
import { setCursor, setSelection } from '../../state/workspace/active-view'
import { HostSlotsContext, useHostSlots } from '../../widgets/slots/host-slots'
import { useCompareText } from './messages'
import { sideLetters, type RecordLink } from './sides'

interface RecordPaneProps {
  trace: Trace
  link: RecordLink
  RecordPanel: ComponentType<{ seq: number }>
  onClose(): void
}

/** The result of a resend would appear behind the comparison. */
const HiddenButton = (): null => null

async function openInLog(trace: Trace, selection: ViewSelection | undefined): Promise<void> {
  await revealStoredTrace(trace.header.id)
  closeComparison()
  setCursor(undefined)
  setSelection(selection)
}

export function RecordPane({ trace, link, RecordPanel, onClose }: RecordPaneProps): ReactNode {
  const t = useCompareText()
  const [view] = useState(() => createTraceViewStore(trace, { selection: { kind: 'record', seq: link.seq } }))
  const selection = useStore(view, (viewState) => viewState.selection)
  const seq = selection?.kind === 'record' ? selection.seq : link.seq
  // The record panel also links to its task, which only the main window displays.
  useEffect(() => {
    if (selection?.kind === 'task') openInLog(trace, selection).catch(showErrorToast)
  }, [trace, selection])
  const appSlots = useHostSlots()
  const hostSlots = useMemo(() => ({ ...appSlots, ResendButton: HiddenButton }), [appSlots])
  const record = trace.records[seq]
  const isFlowRecord = record?.type !== 'finding' && !trace.getExchangeAt(seq)
  const title = t('record', { side: sideLetters[link.side] })
  return (
    <section className="comparison-record" aria-label={title}>
      <div className="row">
        <strong className="grow">{title}</strong>
        <Button
          size="small"
          onClick={() => openInLog(trace, isFlowRecord ? undefined : selection).catch(showErrorToast)}
        >
          {t('openInLog')}
        </Button>
        <IconButton size="small" icon={X} label={t('closeRecord')} onClick={onClose} />
      </div>
      <div className="inspector-scroll">
        <div className="inspector-padding">
          <HostSlotsContext value={hostSlots}>
            <TraceViewProvider view={view}>
              {isFlowRecord ? <JsonView value={record} /> : <RecordPanel seq={seq} />}
            </TraceViewProvider>
          </HostSlotsContext>
        </div>
      </div>
    </section>
  )
}
