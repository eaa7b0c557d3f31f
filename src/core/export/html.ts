import { escapeJsonControlCharacters } from '../common/control-characters'
import { serializeTraceLines } from '../trace/files/native'
import type { NamedAgent } from '../trace/party-names'
import type { Trace } from '../trace/trace'

const TRACE_SCRIPT_TAG = '<script type="application/json" id="trace">'

/** Embeds `trace` in the empty script element of `viewerPage`, with the names of the `agents` that occur in it. */
export function writeHtml({ header, records, exchanges }: Trace, viewerPage: string, agents: NamedAgent[]): string[] {
  const insertOffset = viewerPage.lastIndexOf(`${TRACE_SCRIPT_TAG}</script>`) + TRACE_SCRIPT_TAG.length
  const participantIds = new Set(exchanges.flatMap(({ caller, callee }) => [caller, callee]))
  const headerWithAgents = {
    ...header,
    agents: agents.filter(({ id }) => participantIds.has(id)).map(({ id, name }) => ({ id, name })),
  }
  // Escaping every `<` prevents trace content from closing the script element.
  const items = serializeTraceLines(headerWithAgents, records).map(
    (line, index) => (index === 0 ? '[' : ',') + escapeJsonControlCharacters(line).replaceAll('<', '\\u003c'),
  )
  return [viewerPage.slice(0, insertOffset), ...items, ']', viewerPage.slice(insertOffset)]
}
