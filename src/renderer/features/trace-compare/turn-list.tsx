import { ArrowRight, CornerDownRight, Diff, Equal } from 'lucide-react'
import { memo, startTransition, useMemo, useState, type CSSProperties, type ReactNode } from 'react'
import { sides, type Change, type Side, type TurnComparison } from '../../../core/comparison/model/comparison'
import { Badge, Button, formatDuration, StateBadge } from '../../components'
import { useLocalize } from '../../i18n/i18n'
import { ChangeRow } from './change-row'
import { useCompareText } from './messages'
import type { RecordLink } from './sides'

/** The number of changes and unchanged turns that are rendered at once. */
const PAGE_SIZE = 200
const MAX_INDENT_DEPTH = 4

interface TurnListProps {
  turns: TurnComparison[]
  changeIndex: number
  onShowRecord(link: RecordLink): void
}

/** One change, or a turn that has none. */
interface Row {
  turn: TurnComparison
  change?: Change
  /** The index of `change` among all changes. */
  index?: number
}

function listRows(turns: TurnComparison[]): Row[] {
  const rows: Row[] = []
  let index = 0
  for (const turn of turns) {
    if (turn.changes.length === 0) rows.push({ turn })
    for (const change of turn.changes) {
      rows.push({ turn, change, index })
      index++
    }
  }
  return rows
}

/** The bar is relative to the slower side. */
function TurnTiming({ turn, side }: { turn: TurnComparison; side: Side }): ReactNode {
  const t = useCompareText()
  const { state, timing } = turn[side] ?? {}
  const longestMs = Math.max(1e-3, ...sides.map((name) => turn[name]?.timing?.durationMs ?? 0))
  return (
    <div className="row comparison-timing">
      {!turn[side] && turn.changes.length === 0 && t('notRequested')}
      {timing && (
        <>
          <span className="comparison-bar" style={{ '--fraction': timing.durationMs / longestMs } as CSSProperties} />
          <span>{formatDuration(timing.durationMs)}</span>
          {turn.kind === 'message' && timing.firstEventMs !== undefined && (
            <span className="truncate">· {t('firstEvent', { time: formatDuration(timing.firstEventMs) })}</span>
          )}
        </>
      )}
      <span className="grow" />
      {state && <StateBadge state={state} isStatic />}
    </div>
  )
}

function TurnHeading({ turn }: { turn: TurnComparison }): ReactNode {
  const t = useCompareText()
  const localize = useLocalize()
  const { route, label, excerpt, changes, depth, left, right } = turn
  return (
    <div
      className="row comparison-turn-heading"
      style={{ '--depth': Math.min(depth, MAX_INDENT_DEPTH) } as CSSProperties}
    >
      {depth > 0 && <CornerDownRight />}
      <h3 className="row">
        {route && (
          <>
            <span className="truncate">{localize(route.caller)}</span>
            <ArrowRight />
            <span className="truncate">{localize(route.callee)}</span>
          </>
        )}
        <span className={route ? 'muted truncate' : 'truncate'}>{localize(label)}</span>
      </h3>
      <span className="muted truncate grow">{excerpt}</span>
      {changes.length > 0 && (
        <Badge tone="warning" icon={Diff}>
          {t('differences', { count: changes.length })}
        </Badge>
      )}
      {changes.length === 0 && left && right && <Badge icon={Equal}>{t('same')}</Badge>}
    </div>
  )
}

/** Memoised, so that selecting another difference renders only the two rows that change. */
const TurnSummary = memo(function TurnSummary({ turn }: { turn: TurnComparison }): ReactNode {
  return (
    <>
      <TurnHeading turn={turn} />
      {sides.some((side) => turn[side]?.timing) && (
        <div className="comparison-columns">
          {sides.map((side) => (
            <TurnTiming key={side} turn={turn} side={side} />
          ))}
        </div>
      )}
    </>
  )
})

export function TurnList({ turns, changeIndex, onShowRecord }: TurnListProps): ReactNode {
  const t = useCompareText()
  const rows = useMemo(() => listRows(turns), [turns])
  // A page that the user has turned to is displayed until another difference is selected.
  const [chosenPage, setChosenPage] = useState<{ changeIndex: number; pageIndex: number }>()
  const currentRowIndex = Math.max(
    0,
    rows.findIndex(({ index }) => index === changeIndex),
  )
  const pageIndex =
    chosenPage?.changeIndex === changeIndex ? chosenPage.pageIndex : Math.floor(currentRowIndex / PAGE_SIZE)
  const rowsByTurn = Map.groupBy(rows.slice(pageIndex * PAGE_SIZE, (pageIndex + 1) * PAGE_SIZE), ({ turn }) => turn)
  const turnPage = (step: number): void =>
    startTransition(() => setChosenPage({ changeIndex, pageIndex: pageIndex + step }))
  return (
    <section key={pageIndex} className="comparison-turns" aria-label={t('turns')} tabIndex={0}>
      {pageIndex > 0 && <Button onClick={() => turnPage(-1)}>{t('earlierRows')}</Button>}
      {[...rowsByTurn].map(([turn, turnRows]) => (
        <article
          key={`${turn.kind} ${turn.left?.seq} ${turn.right?.seq}`}
          className="comparison-turn"
          data-changed={turn.changes.length > 0}
        >
          <TurnSummary turn={turn} />
          {turnRows.map(
            ({ change, index = 0 }) =>
              change && (
                <ChangeRow
                  key={index}
                  change={change}
                  index={index}
                  isCurrent={index === changeIndex}
                  onShowRecord={onShowRecord}
                />
              ),
          )}
        </article>
      ))}
      {(pageIndex + 1) * PAGE_SIZE < rows.length && <Button onClick={() => turnPage(1)}>{t('laterRows')}</Button>}
    </section>
  )
}
