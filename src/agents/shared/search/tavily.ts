import { AsyncLocalStorage } from 'node:async_hooks'
import * as z from 'zod'
import type { LocalizedText } from '../../../core/common/localized-text'
import { Problem } from '../../../core/common/problem'
import type { SearchConfig } from '../agent-definition'
import { createConnectionProblem, createHttpProblem } from '../service-problem'

const DEFAULT_BASE_URL = 'https://api.tavily.com'
/** Tavily rejects a longer query. */
export const MAX_QUERY_LENGTH = 400
const DEFAULT_TIMEOUT_SECONDS = 60
const serviceName = { en: 'Tavily', zh: 'Tavily' }

const resultsSchema = z.lazy(() =>
  z.array(z.object({ url: z.string(), title: z.string().catch(''), content: z.string().catch('') })),
)
export type WebSearchResult = z.output<typeof resultsSchema>[number]

const quotaExceededMessage = { en: 'The Tavily quota is exhausted.', zh: 'Tavily 套餐额度已用完。' }
const errorMessagesByStatus: Record<number, LocalizedText> = {
  200: {
    en: "The response is not in Tavily's format. Check the search base URL in Settings.",
    zh: '返回的内容不是 Tavily 的格式。请在设置中检查搜索的 Base URL。',
  },
  401: { en: 'Tavily rejected the API key. Check it in Settings.', zh: 'Tavily 拒绝了这个 API 密钥。请在设置中检查。' },
  404: {
    en: 'There is no Tavily API at this address. Check the search base URL in Settings.',
    zh: '这个地址上没有 Tavily 接口。请在设置中检查搜索的 Base URL。',
  },
  429: { en: "Tavily's rate limit was reached. Try again shortly.", zh: '已达到 Tavily 的速率限制。请稍后再试。' },
  432: quotaExceededMessage,
  433: quotaExceededMessage,
}

// Tavily's client has no `fetch` or `signal` option: it calls `axios.post`. A search must be recorded and cancelable,
// so an axios interceptor passes each request made inside `searchWeb` to that call's function in `senderStorage`.
// Requests made anywhere else are unchanged.
const senderStorage = new AsyncLocalStorage<(request: Request) => Promise<Response>>()
let tavilyModule: Promise<typeof import('@tavily/core')> | undefined

async function loadTavily(): Promise<typeof import('@tavily/core')> {
  const { default: axios } = await import('axios')
  // axios caches an adapter for each `env.fetch` and never evicts it, so all searches share one function.
  const env = {
    fetch: (input: Request | URL | string, init?: RequestInit) => senderStorage.getStore()!(new Request(input, init)),
  }
  axios.interceptors.request.use((config) => ({ ...config, adapter: 'fetch', env }), null, {
    runWhen: () => senderStorage.getStore() !== undefined,
  })
  return import('@tavily/core')
}

const createTimeoutProblem = (timeoutSeconds: number): Problem =>
  new Problem({
    en: `The search timed out after ${timeoutSeconds} s. Try again.`,
    zh: `搜索在 ${timeoutSeconds} 秒后超时。请重试。`,
  })

export async function searchWeb(
  config: SearchConfig,
  query: string,
  fetch: typeof globalThis.fetch,
  signal?: AbortSignal,
  timeoutSeconds = DEFAULT_TIMEOUT_SECONDS,
): Promise<WebSearchResult[]> {
  tavilyModule ??= loadTavily()
  const { tavily } = await tavilyModule
  const apiBaseURL = (config.baseUrl || DEFAULT_BASE_URL).replace(/\/+$/, '')
  // The client's errors have neither the status nor the cause, so `sendRequest` stores them.
  let status: number | undefined
  let fetchError: unknown

  async function sendRequest(request: Request): Promise<Response> {
    try {
      const { url, method, headers } = request
      // The client fills these from TAVILY_PROJECT and TAVILY_ORG_ID, for any key and base URL.
      for (const name of ['X-Project-ID', 'X-Tavily-Orgid']) headers.delete(name)
      // The client aborts `request.signal` when its timeout expires.
      const requestSignal = AbortSignal.any(signal ? [signal, request.signal] : [request.signal])
      const response = await fetch(url, { method, headers, body: await request.text(), signal: requestSignal })
      // Reading the body here distinguishes a stalled or truncated response from one in the wrong format.
      await response.clone().arrayBuffer()
      status = response.status
      return response
    } catch (error) {
      fetchError = request.signal.aborted ? createTimeoutProblem(timeoutSeconds) : error
      throw error
    }
  }

  try {
    const client = tavily({ apiKey: config.apiKey, apiBaseURL })
    const { results } = await senderStorage.run(sendRequest, () =>
      client.search(query, { maxResults: 5, timeout: timeoutSeconds }),
    )
    return resultsSchema.parse(results)
  } catch (error) {
    signal?.throwIfAborted()
    if (!status) throw createConnectionProblem(serviceName, apiBaseURL, fetchError ?? error)
    const summary = errorMessagesByStatus[status] ?? { en: 'The Tavily search failed.', zh: 'Tavily 搜索失败。' }
    // With status 200, the error comes from parsing the body and its message is of no use to the user.
    const message = status !== 200 && error instanceof Error ? error.message : ''
    throw createHttpProblem(summary, { status, message, apiKey: config.apiKey })
  }
}
