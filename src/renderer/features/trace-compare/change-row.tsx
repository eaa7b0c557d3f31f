import { FileSearch, Minus, Plus } from 'lucide-react'
import { memo, useEffect, useRef, useState, type ReactNode } from 'react'
import { formatChangeValue, isProseChange } from '../../../core/comparison/model/change-text'
import { sides, type Change, type Side, type TextSegment } from '../../../core/comparison/model/comparison'
import { shortenSegments } from '../../../core/comparison/model/shorten-segments'
import { Button, IconButton } from '../../components'
import { useLanguage } from '../../i18n/i18n'
import { selectChange } from '../../state/comparison/comparison-store'
import { useCompareText } from './messages'
import { sideLetters, type RecordLink } from './sides'

/** The number of characters that are displayed until the user asks for all. */
const PREVIEW_LENGTH = 1500

interface ChangeRowProps {
  change: Change
  /** The index of `change` among all changes. */
  index: number
  isCurrent: boolean
  onShowRecord(link: RecordLink): void
}

const getTextLength = (segments: TextSegment[]): number =>
  segments.reduce((length, { text }) => length + text.length, 0)

function truncateSegments(segments: TextSegment[]): TextSegment[] {
  const kept: TextSegment[] = []
  let remainingLength = PREVIEW_LENGTH
  for (const segment of segments) {
    if (segment.text.length > remainingLength)
      return [...kept, { ...segment, text: `${segment.text.slice(0, remainingLength).toWellFormed()}…` }]
    kept.push(segment)
    remainingLength -= segment.text.length
  }
  return kept
}

function Segment({ segment: { text, side } }: { segment: TextSegment }): ReactNode {
  if (!side) return text
  return side === 'left' ? <del>{text}</del> : <ins>{text}</ins>
}

function ChangeCell({
  change,
  side,
  onShowRecord,
}: {
  change: Change
  side: Side
  onShowRecord(seq: number): void
}): ReactNode {
  const t = useCompareText()
  const language = useLanguage()
  const [isExpanded, setExpanded] = useState(false)
  const value = change[side]
  if (!value) return <div className="comparison-cell comparison-absent">{t('absent')}</div>
  const selectSide = (segments: TextSegment[]): TextSegment[] =>
    segments.filter((segment) => (segment.side ?? side) === side)
  const allSegments = change.segments
    ? selectSide(change.segments)
    : [{ text: formatChangeValue(change, value, language, 2) }]
  const preview = truncateSegments(change.segments ? selectSide(shortenSegments(change.segments)) : allSegments)
  const isShortened = !isExpanded && getTextLength(preview) < getTextLength(allSegments)
  const Sign = side === 'left' ? Minus : Plus
  return (
    <div className="comparison-cell" data-side={side}>
      <Sign />
      <div className="grow">
        <div
          className={
            change.segments || value.label || isProseChange(change) ? 'comparison-value' : 'comparison-value mono'
          }
        >
          {(isShortened ? preview : allSegments).map((segment, index) => (
            <Segment key={index} segment={segment} />
          ))}
        </div>
        {isShortened && (
          <Button size="small" onClick={() => setExpanded(true)}>
            {t('showAll')}
          </Button>
        )}
      </div>
      <IconButton
        size="small"
        icon={FileSearch}
        label={t('showRecord', { side: sideLetters[side] })}
        onClick={() => onShowRecord(value.seq)}
      />
    </div>
  )
}

export const ChangeRow = memo(function ChangeRow({
  change,
  index,
  isCurrent,
  onShowRecord,
}: ChangeRowProps): ReactNode {
  const t = useCompareText()
  const rowRef = useRef<HTMLDivElement>(null)
  useEffect(() => {
    if (isCurrent) rowRef.current?.scrollIntoView({ block: 'start' })
  }, [isCurrent])
  const { kind, path, left } = change
  const title = kind === 'turn' ? t('onlyIn', { side: sideLetters[left ? 'left' : 'right'] }) : t(kind)
  const detail = path === kind ? '' : path
  function showRecord(side: Side, seq: number): void {
    selectChange(index)
    onShowRecord({ side, seq })
  }
  return (
    <div
      ref={rowRef}
      className="comparison-change"
      role="group"
      aria-label={`${title} ${detail}`.trim()}
      aria-current={isCurrent}
    >
      <div className="row">
        <span className="comparison-number">{index + 1}</span>
        <strong>{title}</strong>
        <code>{detail}</code>
      </div>
      <div className="comparison-columns">
        {sides.map((side) => (
          <ChangeCell key={side} change={change} side={side} onShowRecord={(seq) => showRecord(side, seq)} />
        ))}
      </div>
    </div>
  )
})
