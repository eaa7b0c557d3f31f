import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { Problem } from '../../../core/common/problem'
import type { ToolServer } from '../../../core/host-api/custom-agent'
import type { ServerSecrets } from './server-secrets'

function createStatusProblem(status: number): Problem | undefined {
  if (status !== 401 && status !== 403) return undefined
  return new Problem({
    en: `It answered HTTP ${status}. Edit the agent, and enter the header that the server requires, such as Authorization.`,
    zh: `它返回了 HTTP ${status}。请编辑智能体，填写服务器要求的请求头，例如 Authorization。`,
  })
}

/** The error of `Headers` would quote the value. */
function setHeader(headers: Headers, name: string, value: string): void {
  try {
    headers.set(name, value)
  } catch {
    throw new Problem({
      en: `The header ${name} has a character that HTTP does not allow. Edit the agent and enter it again.`,
      zh: `请求头 ${name} 含有 HTTP 不允许的字符。请编辑智能体并重新填写。`,
    })
  }
}

/** A secret whose name starts with `?` is sent as a URL parameter, and any other as a header. */
export function createHttpTransport(
  { target }: ToolServer,
  { entries }: ServerSecrets,
  sendRequest: typeof fetch,
): StreamableHTTPClientTransport {
  const url = new URL(target)
  const headers = new Headers()
  for (const [name, value] of entries) {
    if (name.startsWith('?')) url.searchParams.set(name.slice(1), value)
    else setHeader(headers, name, value)
  }
  return new StreamableHTTPClientTransport(url, {
    requestInit: { headers },
    async fetch(input, init) {
      // The client opens a GET stream for server-initiated messages. Status 405 means that there are none.
      if (init?.method === 'GET') return new Response(null, { status: 405 })
      const response = await sendRequest(input, init)
      const problem = createStatusProblem(response.status)
      if (!problem) return response
      await response.arrayBuffer()
      throw problem
    },
  })
}
