// The details of the node or edge that is selected on the system map.
import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Exchange } from '../../../../core/trace/exchange'
import { findLastThroughSeq, sliceThroughSeq } from '../../../../core/trace/seq'
import { getDisplayedLog, summarizeEdge } from '../../../../core/trace/system-map/edge-summary'
import { getSystemGraph, type MapEdge, type MapNode } from '../../../../core/trace/system-map/system-graph'
import type { Trace } from '../../../../core/trace/trace'
import { IconButton, usePartyName } from '../../../components'
import { Section } from '../../../components/section'
import { useCursorSeq, useTraceView, useTraceViewStore } from '../../../state/trace-view/trace-view-context'
import type { MapSelection } from '../../../state/trace-view/trace-view-store'
import { formatEdgeSummary } from '../common/edge-text'
import { useMapText } from '../common/messages'
import { CallStepper } from './call-stepper'
import { EdgeCallMessages, NodeCallMessages } from './message-columns'
import './map-panel.css'

interface DetailsProps {
  trace: Trace
  selection: MapSelection
}

/** Until the user chooses a call, this is the latest. */
const findDisplayedCall = (calls: Exchange[], { callSeq }: MapSelection, cursorSeq: number): Exchange | undefined =>
  findLastThroughSeq(calls, Math.min(callSeq ?? Infinity, cursorSeq))

function EdgeDetails({ trace, selection, edge }: DetailsProps & { edge: MapEdge }): ReactNode {
  const t = useMapText()
  const { setSelection } = useTraceView()
  const cursorSeq = useCursorSeq()
  const summary = summarizeEdge(trace, edge, cursorSeq)
  const { calls, failures } = getDisplayedLog(edge, cursorSeq)
  const exchange = findDisplayedCall(calls, selection, cursorSeq)
  if (!summary || !exchange) return <p className="muted">{t('noCalls')}</p>
  return (
    <>
      {summary.callCount > 1 && <p className="muted">{formatEdgeSummary(summary)}</p>}
      <CallStepper
        {...{ trace, calls, exchange }}
        failedCalls={sliceThroughSeq(failures, cursorSeq).map((failure) => failure.exchange)}
        onSelect={(callSeq) => setSelection({ ...selection, callSeq })}
      />
      <EdgeCallMessages key={exchange.id} trace={trace} exchange={exchange} />
    </>
  )
}

function NodeDetails({ trace, selection, node }: DetailsProps & { node: MapNode }): ReactNode {
  const t = useMapText()
  const getPartyName = usePartyName()
  const { setSelection } = useTraceView()
  const cursorSeq = useCursorSeq()
  const calls = node.receivedCalls
  const exchange = findDisplayedCall(calls, selection, cursorSeq)
  const edges = sliceThroughSeq(getSystemGraph(trace).getPartyEdges(node.id), cursorSeq)
  if (edges.length === 0) return <p className="muted">{t('noCalls')}</p>
  return (
    <>
      {exchange && (
        <>
          <CallStepper
            {...{ trace, calls, exchange }}
            onSelect={(callSeq) => setSelection({ ...selection, callSeq })}
          />
          <NodeCallMessages key={exchange.id} trace={trace} exchange={exchange} />
        </>
      )}
      <Section title={t('links')}>
        {edges.map((edge) => (
          <p key={edge.key} className="row wrap">
            <button
              type="button"
              className="inspector-link"
              onClick={() => setSelection({ kind: 'map-edge', key: edge.key })}
            >
              {getPartyName(edge.from)} → {getPartyName(edge.to)}
            </button>
            <span className="muted">{formatEdgeSummary(summarizeEdge(trace, edge, cursorSeq)!)}</span>
          </p>
        ))}
      </Section>
    </>
  )
}

export function MapPanel({ selection }: { selection: MapSelection }): ReactNode {
  const t = useMapText()
  const getPartyName = usePartyName()
  const { setSelection } = useTraceView()
  const trace = useTraceViewStore((viewState) => viewState.trace)
  const graph = useTraceViewStore(() => trace && getSystemGraph(trace))
  if (!trace || !graph) return null
  const node = selection.kind === 'map-node' ? graph.getNode(selection.id) : undefined
  const edge = selection.kind === 'map-edge' ? graph.getEdge(selection.key) : undefined
  const title = edge ? `${getPartyName(edge.from)} → ${getPartyName(edge.to)}` : node && getPartyName(node.id)
  return (
    <div className="map-panel">
      <div className="panel-bar">
        <h2 className="truncate grow">{title}</h2>
        {node && <span className="muted">{t(`kind-${node.kind}`)}</span>}
        <IconButton size="small" icon={X} label={t('close')} onClick={() => setSelection(undefined)} />
      </div>
      <div className="inspector-scroll" key={edge?.key ?? node?.id}>
        <div className="inspector-padding stack">
          {edge && <EdgeDetails {...{ trace, selection, edge }} />}
          {node && <NodeDetails {...{ trace, selection, node }} />}
        </div>
      </div>
    </div>
  )
}
