// Presents an agent's tables, notes and MCP tools to the model.
import { toLocalizedText } from '../../core/common/localized-text'
import type { Turn } from '../api'
import type { Tool } from '../shared/model/tool-loop'
import { truncateText } from '../shared/text/plain-text'
import type { Toolbox } from './toolbox'
import { runLookup } from './tools/lookup'

const MAX_RESULT_LENGTH = 30_000
const lookupParameters = {
  type: 'object',
  properties: { query: { type: 'string', description: 'An identifier, a name or a few words to search for.' } },
  required: ['query'],
}

const limitResult = (text: string): string =>
  text.length > MAX_RESULT_LENGTH ? `${truncateText(text, MAX_RESULT_LENGTH)}\n[The result is truncated.]` : text

/** Providers require unique names of at most 64 letters, digits, `_` and `-`. */
export function assignToolNames(tools: Tool[]): Tool[] {
  const usedNames = new Set<string>()
  return tools.map((tool) => {
    const baseName = tool.name.replace(/[^\w-]+/g, '_').slice(0, 64)
    let name = baseName
    for (let ordinal = 2; usedNames.has(name); ordinal++) name = `${baseName.slice(0, 58)}_${ordinal}`
    usedNames.add(name)
    return { ...tool, name }
  })
}

/** Throws if a server or a table is unavailable, because the model would answer without it. */
export async function listModelTools(toolbox: Toolbox, { outlet }: Turn): Promise<Tool[]> {
  const { tools: serverTools, errors } = await toolbox.listServerTools()
  if (errors.length > 0) throw errors[0]
  const tools: Tool[] = []
  for (const lookup of await toolbox.listLookups())
    tools.push({
      name: lookup.toolName,
      description: await lookup.describe(),
      parameters: lookupParameters,
      async run({ query }) {
        if (typeof query !== 'string' && typeof query !== 'number') return 'Error: "query" must be a string.'
        const { data } = await runLookup(outlet, lookup, String(query))
        return limitResult(JSON.stringify(data))
      },
    })
  for (const { call, ...tool } of serverTools)
    tools.push({
      ...tool,
      async run(input) {
        const { text, isError } = await call(input)
        // The model may quote an error in its answer.
        return limitResult(isError ? `Error: ${outlet.redactError(toLocalizedText(text)).en}` : text)
      },
    })
  return tools
}
