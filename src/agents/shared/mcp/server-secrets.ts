// The headers, URL parameters and environment variables of an MCP server, which are all credentials.
import { Problem } from '../../../core/common/problem'
import { getServerLabel, type ToolServer } from '../../../core/host-api/custom-agent'
import type { HeaderList } from '../../../core/protocol/http'
import { createEchoFinder, isSearchable, type KnownCredential } from '../../../core/trace/masking/echo-finder'
import { REDACTION } from '../../../core/trace/masking/placeholder'
import { maskValue } from '../../../core/trace/masking/secret-finder'

export interface ServerSecrets {
  entries: HeaderList
  credentials: KnownCredential[]
  /** Removes the values that the server has echoed, so that they reach neither the model nor an answer. */
  redact<Value>(value: Value): Value
}

/** Uses only the entries of `storedEntries` that `server.secretNames` lists. Throws if one of those has no value. */
export function resolveSecrets(server: ToolServer, storedEntries: HeaderList): ServerSecrets {
  const storedValues = new Map(storedEntries)
  const entries = (server.secretNames ?? []).map((name): [string, string] => {
    const value = storedValues.get(name)
    if (value) return [name, value]
    throw new Problem({
      en: `The MCP server “${getServerLabel(server)}” has no value for ${name}. Edit the agent and enter it.`,
      zh: `MCP 服务器“${getServerLabel(server)}”缺少 ${name} 的值。请编辑智能体并填写。`,
    })
  })
  const credentials = entries.flatMap(([name, value]) => {
    const token = /^(?:Bearer|Basic|Token) +(\S+)$/i.exec(value)?.[1]
    return [{ name: name.replace(/^\?/, ''), value }, ...(token ? [{ value: token }] : [])]
  })
  const finder = createEchoFinder(credentials.filter(isSearchable), () => REDACTION)
  return { entries, credentials, redact: (value) => (entries.length > 0 ? maskValue(value, finder) : value) }
}
