import { isObject, type JsonObject } from '../../../core/common/json'
import { getProblemText } from '../../../core/common/problem'
import { textPart, type Part } from '../../../core/protocol/model'
import { readFilePart } from '../../../host/system/file-part'
import { createInputError } from './input-error'
import { parseJsonDocument } from '../../../core/common/json-document'

export interface MessageInput {
  text?: string
  /** The JSON text of each data part. */
  dataTexts?: string[]
  /** The JSON text of each whole part. */
  partTexts?: string[]
  filePaths?: string[]
}

async function parsePartOption(jsonText: string): Promise<Part> {
  const { parsePartInput } = await import('../../../core/protocol/message-input')
  const json = parseJsonDocument(jsonText, '--part')
  try {
    return parsePartInput(json)
  } catch (error) {
    throw createInputError(`--part is invalid: ${getProblemText(error).en}`)
  }
}

/** `optionName` is the option that the error message names. */
export function parseMetadataOption(jsonText: string | undefined, optionName: string): JsonObject | undefined {
  if (jsonText === undefined) return undefined
  const json = parseJsonDocument(jsonText, optionName)
  if (isObject(json)) return json
  throw createInputError(`${optionName} must be a JSON object, such as {"key": "value"}.`)
}

/** Returns the text part, the data parts, the file parts and the whole parts, in that order. */
export async function readMessageParts({
  text,
  dataTexts = [],
  partTexts = [],
  filePaths = [],
}: MessageInput): Promise<Part[]> {
  const parts: Part[] = []
  if (text?.trim()) parts.push(textPart(text))
  for (const dataText of dataTexts) parts.push({ kind: 'data', data: parseJsonDocument(dataText, '--data') })
  for (const path of filePaths) parts.push(await readFilePart(path))
  for (const partText of partTexts) parts.push(await parsePartOption(partText))
  return parts
}
