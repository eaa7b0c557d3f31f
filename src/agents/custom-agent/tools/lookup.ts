// A table or a directory of notes, as a tool that works with and without a model.
import type { JsonObject } from '../../../core/common/json'
import type { Language, LocalizedText } from '../../../core/common/localized-text'
import { getProblemText } from '../../../core/common/problem'
import type { OutboundClients } from '../../shared/agent-definition'

export interface LookupResult {
  /** For the model and the trace. */
  data: JsonObject
  /** Returns the Markdown of an answer without a model, which is empty if nothing was found. */
  format(language: Language): string
  /** Names what could not be searched. */
  warning?: LocalizedText
}

export interface Lookup {
  toolName: string
  /** The callee in the trace. */
  party: string
  /** Returns the tool's description for the model. */
  describe(): Promise<string>
  search(query: string): Promise<LookupResult>
}

/** Records the search in the form of an MCP tool call, so that every view and export shows it as one. */
export async function runLookup(outlet: OutboundClients, lookup: Lookup, query: string): Promise<LookupResult> {
  const envelope = { jsonrpc: '2.0', id: 1 }
  const call = outlet.recordLocalCall({
    to: lookup.party,
    url: `local:${encodeURIComponent(lookup.party)}`,
    message: { ...envelope, method: 'tools/call', params: { name: lookup.toolName, arguments: { query } } },
  })
  try {
    const result = await lookup.search(query)
    call.respond({ ...envelope, result: { content: [], structuredContent: result.data } })
    return result
  } catch (error) {
    call.fail({ cause: 'other', text: getProblemText(error) })
    throw error
  }
}
