import { parseJson } from './json'
import { createInvalidProblem, getProblemText } from './problem'

/** Removes a byte order mark. `sourceName` is the path or URL that the error message names. */
export function decodeJsonDocument(bytes: Uint8Array, sourceName: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
  } catch {
    throw createInvalidProblem(
      `${sourceName} is not JSON in UTF-8: it has another encoding. Save it as UTF-8.`,
      `${sourceName} 不是 UTF-8 编码的 JSON。请用 UTF-8 编码保存。`,
    )
  }
}

export function parseJsonDocument(text: string, sourceName: string): unknown {
  try {
    return parseJson(text)
  } catch (error) {
    const { en, zh } = getProblemText(error)
    throw createInvalidProblem(`${sourceName} is not JSON in UTF-8: ${en}`, `${sourceName} 不是有效的 JSON：${zh}`)
  }
}
