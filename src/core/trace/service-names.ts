// The names of model and MCP servers, which have no card.
import { tryParseJson } from '../common/json'
import { readObject, readString } from '../common/json-fields'
import type { RequestRecord } from './format/record'

/** Gemini and Bedrock name the model in the path. */
const MODEL_IN_PATH = /\/models\/([^/:]+):|\/model\/([^/]+)\//

export function readModelName({ url, body }: RequestRecord): string | undefined {
  const [, geminiModel, bedrockModel] = MODEL_IN_PATH.exec(URL.parse(url)?.pathname ?? '') ?? []
  return readString(readObject(tryParseJson(body))?.model) ?? geminiModel ?? bedrockModel
}

/** A server names itself in the result of `initialize`, or in the `_meta` of a result. */
export function readMcpServerName(data: string | undefined): string | undefined {
  const result = readObject(readObject(tryParseJson(data))?.result)
  const serverInfo = readObject(result?.serverInfo ?? readObject(result?._meta)?.['io.modelcontextprotocol/serverInfo'])
  return readString(serverInfo?.title) ?? readString(serverInfo?.name)
}
