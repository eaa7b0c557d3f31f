import { textPart, type FilePart, type Message, type Part } from '../../../core/protocol/model'
import { isObject, parseJson, tryParseJson, type JsonObject } from '../../../core/common/json'
import { getProblemText } from '../../../core/common/problem'
import { localizeText } from '../../i18n/i18n'
import { usePartsText } from './messages'

export interface ComposerDraft {
  text: string
  files: FilePart[]
  /** JSON as typed. Undefined while there is no data part. */
  data?: string
  /** The message's metadata as typed. Undefined while the metadata fields are hidden. */
  metadata?: string
  /** The metadata of each part, as typed. `fileMetadata` has the indexes of `files`. */
  textMetadata?: string
  dataMetadata?: string
  fileMetadata?: string[]
}

export type MessageContent = Pick<Message, 'parts' | 'metadata'>

export type ComposerDraftState = [
  draft: ComposerDraft,
  updateDraft: (update: (currentDraft: ComposerDraft) => ComposerDraft) => void,
]

export const metadataFields = ['metadata', 'partMetadata'] as const
export type MetadataFieldName = (typeof metadataFields)[number]

export const emptyDraft: ComposerDraft = { text: '', files: [] }

export const hasContent = ({ text, files, data }: ComposerDraft): boolean =>
  Boolean(text.trim() || data?.trim() || files.length)

export function parseDataPart(json: string): Part {
  try {
    return { kind: 'data', data: parseJson(json.trim()) }
  } catch (error) {
    throw new Error(usePartsText.translate('notJson', { cause: localizeText(getProblemText(error)) }))
  }
}

/** Returns undefined for blank text. Throws an error that names `field` if `text` is not a JSON object. */
export function parseMetadataText(text: string | undefined, field: MetadataFieldName): JsonObject | undefined {
  if (!text?.trim()) return undefined
  const metadata = tryParseJson(text.trim())
  if (isObject(metadata)) return metadata
  throw new Error(usePartsText.translate(`${field}Invalid`))
}

function addMetadata(part: Part, metadataText: string | undefined): Part {
  const metadata = parseMetadataText(metadataText, 'partMetadata')
  return metadata ? { ...part, metadata } : part
}

export const removeFile = (draft: ComposerDraft, index: number): ComposerDraft => ({
  ...draft,
  files: draft.files.toSpliced(index, 1),
  fileMetadata: draft.fileMetadata?.toSpliced(index, 1),
})

/** Throws if the data part or a metadata field is invalid. */
export function convertDraftToMessage(draft: ComposerDraft): MessageContent {
  const { text, files, data } = draft
  const parts: Part[] = []
  if (text.trim()) parts.push(addMetadata(textPart(text), draft.textMetadata))
  if (data?.trim()) parts.push(addMetadata(parseDataPart(data), draft.dataMetadata))
  parts.push(...files.map((file, index) => addMetadata(file, draft.fileMetadata?.[index])))
  return { parts, metadata: parseMetadataText(draft.metadata, 'metadata') }
}
