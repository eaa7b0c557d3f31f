import { ShieldCheck } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { TraceFinding, Trace } from '../../../../core/trace/trace'
import { Badge, EmptyState, severityTones, toneIcons, usePartyName } from '../../../components'
import { useLocalize } from '../../../i18n/i18n'
import { formatElapsedTime } from '../common/record-time'
import { countFindings } from '../../../state/trace-selectors/findings'
import { VirtualList } from '../rows/virtual-list'
import { useLogText } from '../common/messages'
import { useCursorSeq, useTraceView, useTraceViewStore } from '../../../state/trace-view/trace-view-context'

function FindingRow({ trace, finding }: { trace: Trace; finding: TraceFinding }): ReactNode {
  const t = useLogText()
  const getPartyName = usePartyName()
  const text = useLocalize()(finding.text)
  const exchange = trace.getExchange(finding.exchange ?? '')
  const tone = severityTones[finding.severity]
  return (
    <>
      <Badge tone={tone} icon={toneIcons[tone]}>
        {t(finding.severity)}
      </Badge>
      <span className="truncate" title={text}>
        {text}
      </span>
      <time className="log-number mono">{formatElapsedTime(trace, finding.seq)}</time>
      <span className="log-preview truncate">
        {exchange && `${getPartyName(exchange.callee)} · `}
        <code>{[exchange?.label, finding.rule, finding.path].filter(Boolean).join(' · ')}</code>
      </span>
    </>
  )
}

export function FindingsView({ trace }: { trace: Trace }): ReactNode {
  const t = useLogText()
  const { setSelection } = useTraceView()
  const count = countFindings(trace, useCursorSeq())
  const selection = useTraceViewStore((viewState) => viewState.selection)
  // One record can have several findings, so the selected seq alone does not identify the row.
  const [selectedIndex, setSelectedIndex] = useState(0)
  if (count === 0)
    return (
      <EmptyState icon={ShieldCheck} title={t('noFindings')}>
        {t('noFindingsHint')}
      </EmptyState>
    )
  const seq = selection?.kind === 'record' ? selection.seq : -1
  return (
    <VirtualList
      label={t('findings')}
      count={count}
      rowRem={3}
      active={[selectedIndex, countFindings(trace, seq - 1)].find(
        (candidateIndex) => candidateIndex < count && trace.findings[candidateIndex]?.seq === seq,
      )}
      onActiveChange={(index) => {
        setSelectedIndex(index)
        setSelection({ kind: 'record', seq: trace.findings[index]!.seq })
      }}
      revealKey={selection}
      followKey={count}
      getRowProps={(index) => ({
        className: 'finding-row',
        children: <FindingRow trace={trace} finding={trace.findings[index]!} />,
      })}
    />
  )
}
