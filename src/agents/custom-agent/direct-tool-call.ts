// Without a model, a message that starts with the name of an MCP tool calls that tool.
import { isContainer, isObject, tryParseJson, type JsonObject } from '../../core/common/json'
import { formatCodeBlock } from '../../core/common/markdown'
import { Problem } from '../../core/common/problem'
import { PublicProblem } from '../shared/public-problem'
import type { ConnectedTool } from './toolbox'

/** `text` is a JSON object, or the value of the tool's only parameter or only required parameter. */
function parseToolInput({ name, parameters }: ConnectedTool, text: string): JsonObject {
  const json = text ? tryParseJson(text) : {}
  if (isObject(json)) return json
  const properties = isObject(parameters.properties) ? parameters.properties : {}
  const requiredNames = Array.isArray(parameters.required) ? parameters.required.map(String) : []
  const [parameterName, ...otherNames] = requiredNames.length > 0 ? requiredNames : Object.keys(properties)
  if (parameterName !== undefined && otherNames.length === 0) {
    const schema = properties[parameterName]
    return { [parameterName]: isObject(schema) && schema.type === 'string' ? text : (json ?? text) }
  }
  const example = `${name} {${Object.keys(properties)
    .map((key) => `"${key}": …`)
    .join(', ')}}`
  throw new PublicProblem({ en: `Give the arguments as JSON: ${example}`, zh: `请用 JSON 给出参数：${example}` })
}

/** Chinese needs no space after the name, and often has a colon there. */
const NAME_END_PATTERN = /^(?:$|\s+|[:：]\s*|(?=\p{sc=Han}))/u

/** Returns the tool's result as Markdown, or undefined if `message` names none of `tools`. */
export async function callNamedTool(tools: ConnectedTool[], message: string): Promise<string | undefined> {
  const callText = message.trim()
  const tool = tools
    .toSorted((a, b) => b.name.length - a.name.length)
    .find(({ name }) => callText.startsWith(name) && NAME_END_PATTERN.test(callText.slice(name.length)))
  if (!tool) return undefined
  const { name } = tool
  const inputText = callText.slice(name.length).replace(NAME_END_PATTERN, '')
  const { text, isError } = await tool.call(parseToolInput(tool, inputText))
  if (isError) throw new Problem({ en: `The tool ${name} failed. ${text}`, zh: `工具 ${name} 调用失败。${text}` })
  if (!text.trim()) return formatCodeBlock('')
  return isContainer(tryParseJson(text)) ? formatCodeBlock(text, 'json') : text
}
