// Converts between a binary protobuf message and its ProtoJSON text, which is what codecs and records hold.
import { fromBinary, fromJson, toBinary, toJsonString, type DescMessage, type JsonValue } from '@bufbuild/protobuf'
import { parseJson } from '../../common/json'
import { formatExcerpt } from '../../common/json-fields'
import { mayContainRawNumber } from '../../common/json-number'
import { Problem, getProblemText } from '../../common/problem'

/** Protobuf holds every number in `data` and `metadata` as a double. */
function assertFitsDouble(_key: string, value: unknown): unknown {
  if (!JSON.isRawJSON(value)) return value
  const number = formatExcerpt(value.rawJSON)
  throw new Problem(
    {
      en: `gRPC would round the number ${number} to a double. Write it as a string, or use another binding.`,
      zh: `gRPC 会把数字 ${number} 舍入为双精度浮点数。请把它写成字符串，或改用其他绑定。`,
    },
    'invalid',
  )
}

/** Throws a `Problem` if `type` cannot hold `jsonText` exactly. */
export function encodeMessage(type: DescMessage, jsonText: string): Uint8Array {
  try {
    const json = parseJson(jsonText)
    if (mayContainRawNumber(jsonText)) JSON.stringify(json, assertFitsDouble)
    return toBinary(type, fromJson(type, json as JsonValue))
  } catch (error) {
    if (error instanceof Problem) throw error
    const { en, zh } = getProblemText(error)
    throw new Problem(
      { en: `The JSON is not a valid ${type.typeName}: ${en}.`, zh: `该 JSON 不是有效的 ${type.typeName}：${zh}。` },
      'invalid',
    )
  }
}

/** The text is one line. It omits the fields that `type` does not define. Throws a `Problem`. */
export function decodeMessage(type: DescMessage, bytes: Uint8Array): string {
  try {
    return toJsonString(type, fromBinary(type, bytes, { readUnknownFields: false }))
  } catch (error) {
    const { en, zh } = getProblemText(error)
    throw new Problem({
      en: `The gRPC message is not a valid ${type.typeName}: ${en}. Check that both sides use the same a2a.proto.`,
      zh: `该 gRPC 消息不是有效的 ${type.typeName}：${zh}。请确认双方使用同一份 a2a.proto。`,
    })
  }
}
