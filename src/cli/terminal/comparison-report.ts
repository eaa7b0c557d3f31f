// Prints a comparison with the marks of `diff` and `git diff --word-diff`.
import { formatChangeValue } from '../../core/comparison/model/change-text'
import type {
  Change,
  ChangeValue,
  TextSegment,
  TraceComparison,
  TurnComparison,
  TurnSummary,
} from '../../core/comparison/model/comparison'
import { shortenSegments } from '../../core/comparison/model/shorten-segments'

const indentLines = (text: string, prefix: string): string => prefix + text.replaceAll('\n', `\n${prefix}`)

function formatSegment({ text, side }: TextSegment): string {
  if (!side) return text
  return side === 'left' ? `[-${text}-]` : `{+${text}+}`
}

function formatChangeTitle({ kind, path, left }: Change): string {
  if (kind === 'turn') return `only in the ${left ? 'first' : 'second'} trace`
  return path === '' || path.split(/[.[]/)[0] === kind ? path || kind : `${kind} ${path}`
}

function formatChange(change: Change): string[] {
  const { left, right, segments } = change
  const title = `  ${formatChangeTitle(change)}`
  if (segments) return [title, indentLines(shortenSegments(segments).map(formatSegment).join(''), '    ')]
  const formatSide = (side: ChangeValue | undefined, sign: string): string[] =>
    side ? [indentLines(formatChangeValue(change, side, 'en'), `    ${sign} `)] : []
  return [title, ...formatSide(left, '-'), ...formatSide(right, '+')]
}

const formatDuration = (turn: TurnSummary | undefined): string[] =>
  turn?.timing ? [`${Math.round(turn.timing.durationMs)} ms`] : []

function formatTurnTitle({ route, label, excerpt, left, right }: TurnComparison): string {
  const durations = [...formatDuration(left), ...formatDuration(right)].join(' → ')
  const characters = Array.from(excerpt)
  const request = characters.length > 60 ? `${characters.slice(0, 59).join('')}…` : excerpt
  const columns = [
    route && `${route.caller.en} → ${route.callee.en}`,
    label.en,
    request && `“${request}”`,
    durations && `(${durations})`,
  ]
  return columns
    .filter(Boolean)
    .join('  ')
    .replaceAll(/[\r\n]+/g, ' ')
}

const formatCount = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`

/** Lists every turn with its timing if the traces are the same, and otherwise only the turns that differ. */
export function formatComparison({ same, changeCount, turns }: TraceComparison): string {
  if (same) return [...turns.map(formatTurnTitle), 'The traces are the same, apart from ids and timing.'].join('\n')
  const changedTurns = turns.filter(({ changes }) => changes.length > 0)
  const sections = changedTurns.map((turn) => [formatTurnTitle(turn), ...turn.changes.flatMap(formatChange)].join('\n'))
  const summary = `${formatCount(changeCount, 'difference')} in ${changedTurns.length} of ${formatCount(turns.length, 'turn')}.`
  return [...sections, summary].join('\n\n')
}
