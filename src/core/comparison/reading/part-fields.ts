// Converts message and artifact parts to fields that do not depend on where a stream was split.
import { getBase64ByteLength, toStandardBase64 } from '../../common/bytes'
import { isContainer } from '../../common/json'
import { getPartsText, type FilePart, type Part } from '../../protocol/model'
import type { Field, FieldKind } from '../model/turn'

/** Returns no field for an absent value: undefined, an empty string, or a container with nothing defined in it. */
export function createFields(kind: FieldKind, path: string, value: unknown, seq: number): Field[] {
  const isAbsent = isContainer(value)
    ? Object.values(value).every((item) => item === undefined)
    : value === undefined || value === ''
  return isAbsent ? [] : [{ kind, path, value, seq }]
}

/** Every chunk of a stream may repeat the same attributes. */
export const dedupeFields = (fields: Field[]): Field[] => [
  ...new Map(fields.map((field) => [JSON.stringify(field.value), field])).values(),
]

/** The 64-bit result of two FNV-1a hashes with different primes. `crypto.subtle` needs a secure context. */
function computeChecksum(text: string): string {
  const hashes = [0x01000193, 0x5bd1e995].map((prime) => {
    let hash = 0x811c9dc5
    for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), prime)
    return (hash >>> 0).toString(16).padStart(8, '0')
  })
  return hashes.join('')
}

function describeFile({ filename, mediaType, url, bytes }: FilePart): unknown {
  if (bytes === undefined) return { filename, mediaType, url }
  const digits = toStandardBase64(bytes).replaceAll(/[\s=]/g, '')
  const size = getBase64ByteLength(digits.padEnd(Math.ceil(digits.length / 4) * 4, '='))
  return { filename, mediaType, size, checksum: computeChecksum(digits) }
}

/** Returns the fields of `parts` except their text. `kind` overrides the kinds `data` and `file`. */
export function readNonTextFields(parts: Part[], getSeq: (part: Part) => number, kind?: FieldKind): Field[] {
  const contentFields = parts.flatMap((part): Field[] => {
    if (part.kind === 'text') return []
    const value = part.kind === 'data' ? part.data : describeFile(part)
    return [{ kind: kind ?? part.kind, path: part.kind, value, seq: getSeq(part) }]
  })
  const metadataFields = parts.flatMap((part) =>
    createFields(kind ?? 'data', 'part.metadata', part.metadata, getSeq(part)),
  )
  return [...contentFields, ...dedupeFields(metadataFields)]
}

export const readPartFields = (parts: Part[], seq: number, kind?: FieldKind): Field[] => [
  ...createFields(kind ?? 'text', 'text', getPartsText(parts), seq),
  ...readNonTextFields(parts, () => seq, kind),
]
