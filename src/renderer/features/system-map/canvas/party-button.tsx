import type { ReactNode } from 'react'
import { isMockExchange } from '../../../../core/trace/mock-exchanges'
import { findLastThroughSeq } from '../../../../core/trace/seq'
import { getCallStatus, isFailedStatus } from '../../../../core/trace/system-map/call-status'
import type { MapNode, MapNodeKind } from '../../../../core/trace/system-map/system-graph'
import { stateStyles, usePartyName, type Tone } from '../../../components'
import { useTraceView, useTraceViewStore } from '../../../state/trace-view/trace-view-context'
import { getCursorSeq, type TraceViewState } from '../../../state/trace-view/trace-view-store'
import { showPanel } from '../../../state/workspace/panel-layout'
import { MockBadge } from '../../../widgets/mock/mock-badge'
import { useMockBadgeText } from '../../../widgets/mock/messages'
import { useMapText } from '../common/messages'
import { nodeIcons } from '../common/node-icons'

/** The tone of the latest call that the party received. */
function getPartyTone(viewState: TraceViewState, { receivedCalls }: MapNode): Tone | undefined {
  const cursorSeq = getCursorSeq(viewState)
  const call = findLastThroughSeq(receivedCalls, cursorSeq)
  if (!call || !viewState.trace) return undefined
  const status = getCallStatus(viewState.trace, call, cursorSeq)
  if (isFailedStatus(status)) return 'danger'
  if (status.kind === 'state') return stateStyles[status.state].tone
  return status.kind === 'open' ? 'accent' : undefined
}

/** Whether a mock answered the latest call that the party received. */
function isPartyMocked(viewState: TraceViewState, { receivedCalls }: MapNode): boolean {
  const call = findLastThroughSeq(receivedCalls, getCursorSeq(viewState))
  return !!call && isMockExchange(call)
}

export function PartyButton({ party, kind }: { party: MapNode; kind: MapNodeKind }): ReactNode {
  const t = useMapText()
  const { id } = party
  const name = usePartyName()(id)
  const { setSelection } = useTraceView()
  const tone = useTraceViewStore((viewState) => getPartyTone(viewState, party))
  const isMocked = useTraceViewStore((viewState) => isPartyMocked(viewState, party))
  const mockLabel = useMockBadgeText()('answered')
  const isReached = useTraceViewStore((viewState) => party.seq <= getCursorSeq(viewState))
  const isSelected = useTraceViewStore(({ selection }) => selection?.kind === 'map-node' && selection.id === id)
  const Icon = nodeIcons[kind]
  function selectParty(): void {
    setSelection({ kind: 'map-node', id })
    showPanel('inspector')
  }
  return (
    <button
      type="button"
      className="map-node"
      data-kind={kind}
      data-tone={tone}
      disabled={!isReached}
      aria-pressed={isSelected}
      aria-label={[name, t(`kind-${kind}`), isMocked && mockLabel].filter(Boolean).join(', ')}
      title={name}
      onClick={selectParty}
    >
      <span className="map-node-tile">
        <Icon />
        {isMocked && <MockBadge kind="answered" />}
      </span>
      <strong>{name}</strong>
    </button>
  )
}
