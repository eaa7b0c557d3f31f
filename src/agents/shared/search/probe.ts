import type { ServiceTestResult } from '../../../core/host-api/contract'
import type { SearchConfig } from '../agent-definition'
import { toServiceTestResult } from '../service-problem'
import { searchWeb } from './tavily'

/** Sends one search request through the same client that the Researcher uses. */
export function probeSearch(
  config: SearchConfig,
  fetch: typeof globalThis.fetch,
  signal?: AbortSignal,
): Promise<ServiceTestResult> {
  const request = searchWeb(config, 'Agent2Agent protocol', fetch, signal)
  return toServiceTestResult(request, { en: 'Tavily answered a search.', zh: 'Tavily 已正常返回搜索结果。' })
}
