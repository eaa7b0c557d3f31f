// The list operations, which follow `nextPageToken` (1.0 §3.1.4, §3.1.9).
import { formatExcerpt } from '../../common/json-fields'
import type { LocalizedText } from '../../common/localized-text'
import { Problem } from '../../common/problem'
import { decodeNextPageToken, decodePushConfigs } from '../../protocol/codecs/json/push-config'
import type { Task } from '../../protocol/model'
import type { PushConfig, TaskQuery } from '../../protocol/operations'
import type { ClientContext } from '../connection/context'
import { callForEvent } from '../connection/operations'
import { findListCodec } from './find-task'

/** The largest `pageSize` that the specification allows. */
const MAX_PAGE_SIZE = 100
/** Ends a list whose every page has a new token. */
const MAX_PAGE_COUNT = 2000

interface Page<Item> {
  items: Item[]
  nextPageToken?: string
}

export const describeRepeatedPageToken = (pageToken: string): LocalizedText => ({
  en: `The agent returned the nextPageToken "${formatExcerpt(pageToken)}" twice, so the list would never end. The agent must read pageToken, and return an empty nextPageToken on the last page.`,
  zh: `智能体两次返回了同一个 nextPageToken“${formatExcerpt(pageToken)}”，列表将无法结束。智能体应读取 pageToken，并在最后一页返回空的 nextPageToken。`,
})

/** Yields the items of each page, and fetches a page only when the previous one has been consumed. */
async function* iterateItems<Item>(fetchPage: (pageToken?: string) => Promise<Page<Item>>): AsyncGenerator<Item> {
  const usedTokens = new Set<string>()
  let page = await fetchPage()
  yield* page.items
  while (page.nextPageToken) {
    if (usedTokens.has(page.nextPageToken)) throw new Problem(describeRepeatedPageToken(page.nextPageToken))
    usedTokens.add(page.nextPageToken)
    if (usedTokens.size === MAX_PAGE_COUNT)
      throw new Problem({
        en: `The list has not ended after ${MAX_PAGE_COUNT} pages. Narrow it with a filter or a limit.`,
        zh: `列表在 ${MAX_PAGE_COUNT} 页之后仍未结束。请用筛选条件或数量上限缩小范围。`,
      })
    page = await fetchPage(page.nextPageToken)
    yield* page.items
  }
}

/** A task that is on two pages, because it changed between the requests, is returned once. */
export async function listAllTasks(context: ClientContext, query: TaskQuery, maxCount: number): Promise<Task[]> {
  const { agent } = context
  const version = agent.address.overrides?.version ?? findListCodec(agent)?.version ?? agent.version
  const listContext = { ...context, agent: { ...agent, version } }
  const pageSize = query.pageSize ?? Math.min(maxCount, MAX_PAGE_SIZE)
  async function fetchPage(pageToken = query.pageToken): Promise<Page<Task>> {
    const request = { operation: 'list', query: { ...query, pageSize, pageToken } } as const
    const { tasks, nextPageToken } = await callForEvent(listContext, 'task-list', request)
    return { items: tasks, nextPageToken }
  }
  const taskById = new Map<string, Task>()
  for await (const task of iterateItems(fetchPage)) {
    taskById.set(task.id, task)
    if (taskById.size >= maxCount) break
  }
  return [...taskById.values()]
}

export function listPushConfigs(context: ClientContext, taskId: string): Promise<PushConfig[]> {
  async function fetchPage(pageToken?: string): Promise<Page<PushConfig>> {
    const { json } = await callForEvent(context, 'result', { operation: 'push-list', taskId, query: { pageToken } })
    return { items: decodePushConfigs(json), nextPageToken: decodeNextPageToken(json) }
  }
  return Array.fromAsync(iterateItems(fetchPage))
}
