import type { Command } from 'commander'
import type { HistoryEntry } from '../actions/list-history'
import { printProgress } from '../terminal/output'
import { runCommand, type OutputOptions } from '../terminal/run-command'
import { showStatusLine } from '../terminal/status-line'

interface HistoryCommandOptions extends OutputOptions {
  search?: string
}

/** Two of 100,000 traces share a prefix of this length with a probability of 0.002%. */
const ID_PREFIX_LENGTH = 12
const MAX_TEXT_LENGTH = 80

export function registerCommand(program: Command): void {
  program
    .command('history')
    .description('list the stored traces, newest first')
    .option('--search <text>', 'list only the traces whose title, content or parties contain this text')
    .option('--json', 'print one JSON value')
    .action(runHistoryCommand)
}

/** Returns one line with one space for each run of whitespace, since a title may be a whole message. */
function toShortLine(title: string): string {
  const characters = Array.from(title.replaceAll(/\s+/g, ' ').trim())
  return characters.length > MAX_TEXT_LENGTH
    ? `${characters.slice(0, MAX_TEXT_LENGTH - 1).join('')}…`
    : characters.join('')
}

function formatHistory(traces: HistoryEntry[]): string {
  // The Swedish locale writes a date as ISO 8601 does, and in local time.
  const timeFormat = new Intl.DateTimeFormat('sv-SE', { dateStyle: 'short', timeStyle: 'short' })
  const kindWidth = traces.reduce((width, { kind }) => Math.max(width, kind.length), 0)
  const outcomeWidth = traces.reduce((width, { outcome }) => Math.max(width, outcome.length), 0)
  const lines = traces.map(({ id, startedAt, kind, outcome, title, agents }) => {
    const columns = [id.slice(0, ID_PREFIX_LENGTH), timeFormat.format(new Date(startedAt)), kind.padEnd(kindWidth)]
    const agentList = agents.length > 0 ? toShortLine(`[${agents.join(', ')}]`) : ''
    return [...columns, outcome.padEnd(outcomeWidth), toShortLine(title), agentList].filter(Boolean).join('  ')
  })
  return lines.join('\n')
}

async function runHistoryCommand(options: HistoryCommandOptions): Promise<void> {
  const { listHistory } = await import('../actions/list-history')
  await runCommand(options, async (getHost) => {
    const traces = await listHistory(getHost, {
      search: options.search,
      onProgress: ({ traceCount, percent }) =>
        showStatusLine(`Indexing ${traceCount === 1 ? '1 trace' : `${traceCount} traces`}: ${percent}%`),
    })
    if (traces.length === 0 && !options.json)
      printProgress(
        options.search ? 'No trace contains that text.' : 'The history is empty. Try: baton send hello world',
      )
    return { json: { traces }, text: options.json ? '' : formatHistory(traces), outcome: 'completed' }
  })
}
