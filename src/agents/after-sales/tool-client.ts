import type { JsonObject } from '../../core/common/json'
import { toLocalizedText } from '../../core/common/localized-text'
import { Problem } from '../../core/common/problem'
import type { ToolServer } from '../../core/host-api/custom-agent'
import { parties } from '../../core/trace/format/record'
import type { Turn } from '../api'
import { connectToServer } from '../shared/mcp/connection'
import { resolveSecrets } from '../shared/mcp/server-secrets'
import type { Tool } from '../shared/model/tool-loop'
import {
  orderLookupSchema,
  exchangePolicySchema,
  toolErrorSchema,
  type OrderLookup,
  type ExchangePolicy,
} from './data/tool-schemas'
import { getToolServerUrl } from './tool-server'

export interface OrderTools {
  listTools(): Promise<Omit<Tool, 'run'>[]>
  findOrder(orderId: string): Promise<OrderLookup>
  readPolicy(): Promise<ExchangePolicy>
}

/** Connects to the MCP server until `callback` settles. The tools are read-only, so their results are cached. */
export async function withOrderTools<T>(turn: Turn, callback: (tools: OrderTools) => Promise<T>): Promise<T> {
  const serverUrl = await getToolServerUrl(turn.services)
  const server: ToolServer = { transport: 'http', target: serverUrl.href }
  const connection = await connectToServer(server, resolveSecrets(server, []), turn, parties.tools)
  const resultCache = new Map<string, Promise<unknown>>()

  async function callTool(name: string, input: JsonObject): Promise<unknown> {
    const { isError, text, structuredContent } = await connection.callTool(name, input, turn)
    if (!isError) return structuredContent
    const cause = toolErrorSchema.safeParse(structuredContent).data?.error ?? toLocalizedText(text.slice(0, 300))
    throw new Problem({ en: `The tool ${name} failed. ${cause.en}`, zh: `工具 ${name} 调用失败。${cause.zh}` })
  }

  function callToolCached(name: string, input: JsonObject = {}): Promise<unknown> {
    const key = JSON.stringify([name, input])
    if (!resultCache.has(key)) resultCache.set(key, callTool(name, input))
    return resultCache.get(key)!
  }

  try {
    return await callback({
      listTools: () => connection.listTools(turn),
      findOrder: async (orderId) => orderLookupSchema.parse(await callToolCached('findOrder', { orderId })),
      readPolicy: async () => exchangePolicySchema.parse(await callToolCached('readPolicy')),
    })
  } finally {
    await connection.close()
  }
}
