// The entry point of the HTML export. The trace is embedded in the page, and there is no host.
import { createRoot } from 'react-dom/client'
// Imported first, so that the styles of the features follow those of the components.
import { parseExactJson } from '../../../core/common/json-number'
import { PartyNamesContext } from '../../components'
import type { NamedAgent } from '../../../core/trace/party-names'
import type { TraceHeader, TraceRecord } from '../../../core/trace/format/record'
import { Trace } from '../../../core/trace/trace'
import { watchAppearance } from '../shell/appearance'
import { runShortcut } from '../../state/workspace/keyboard-shortcuts'
import { setSelection, showTrace, getActiveView } from '../../state/workspace/active-view'
import { Viewer } from './export-viewer'
import { TraceViewProvider } from '../../state/trace-view/trace-view-provider'

type EmbeddedHeader = TraceHeader & { agents: NamedAgent[] }

/** Displays the trace that is embedded in the page, and returns the names of its agents. */
function showEmbeddedTrace(): NamedAgent[] {
  const embeddedJson = document.getElementById('trace')?.textContent
  if (!embeddedJson) return []
  const [{ agents, ...header }, ...records] = parseExactJson(embeddedJson) as [EmbeddedHeader, ...TraceRecord[]]
  const trace = new Trace(header, records)
  const rootTask = trace.tasks.findLast((task) => !task.exchanges[0]?.parent)
  document.title = header.title || 'Baton'
  showTrace(trace)
  setSelection(rootTask && { kind: 'task', key: rootTask.key })
  return agents
}

const agents = showEmbeddedTrace()
watchAppearance()
addEventListener('keydown', runShortcut)
createRoot(document.getElementById('root')!).render(
  <PartyNamesContext value={agents}>
    <TraceViewProvider view={getActiveView()}>
      <Viewer />
    </TraceViewProvider>
  </PartyNamesContext>,
)
