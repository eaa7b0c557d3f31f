// Reads the reply of a model from a whole response or a stream, in OpenAI's chat format.
import { tryParseJson } from '../../common/json'
import { readArray, readObject, readString } from '../../common/json-fields'
import { textPart, type Part } from '../../protocol/model'

export class ModelReplyReader {
  readonly #toolCalls = new Map<unknown, { name: string; argumentText: string }>()
  /** Undefined until a payload is in that format. */
  #text: string | undefined
  payloadCount = 0

  addPayload(payload: unknown): void {
    this.payloadCount++
    const choice = readObject(readArray(readObject(payload)?.choices)[0])
    const message = readObject(choice?.delta ?? choice?.message)
    if (!message) return
    this.#text = (this.#text ?? '') + (readString(message.content) ?? '')
    for (const [index, entry] of readArray(message.tool_calls).entries()) {
      const key = readObject(entry)?.index ?? index
      const fragment = readObject(readObject(entry)?.function)
      const previous = this.#toolCalls.get(key)
      this.#toolCalls.set(key, {
        name: readString(fragment?.name) ?? previous?.name ?? '',
        argumentText: (previous?.argumentText ?? '') + (readString(fragment?.arguments) ?? ''),
      })
    }
  }

  /** Returns undefined if no payload was in that format. */
  getParts(): Part[] | undefined {
    if (this.#text === undefined) return undefined
    const toolParts = [...this.#toolCalls.values()].map(({ name, argumentText }): Part => ({
      kind: 'data',
      data: { name, arguments: tryParseJson(argumentText) ?? argumentText },
    }))
    return this.#text ? [textPart(this.#text), ...toolParts] : toolParts
  }
}
