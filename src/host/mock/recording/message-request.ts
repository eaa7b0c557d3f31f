// Reduces a recorded or a received message to the keys by which it is matched.
import { hash } from 'node:crypto'
import { isObject } from '../../../core/common/json'
import { readObject } from '../../../core/common/json-fields'
import type { ParsedRequest } from '../../../core/protocol/codecs/codec'
import { unwrapMarkedData } from '../../../core/protocol/codecs/json/wrapped-data'
import { getCodec } from '../../../core/protocol/codecs/registry'
import type { Call, Message, Part } from '../../../core/protocol/model'
import type { OperationRequest, RemoteOperation } from '../../../core/protocol/operations'

/** `immediate` is a send that returns as soon as the agent has a task. */
export type DeliveryMode = 'stream' | 'blocking' | 'immediate'

export interface MessageRequest {
  call: Call
  message: Message
  mode: DeliveryMode
  /** Identifies the parts, and the metadata without its ids and timestamps. */
  contentKey: string
  /** Identifies the exact metadata. */
  metadataKey: string
  /** Identifies the version, the binding and `mode`. */
  formatKey: string
}

/** A UUID, a hexadecimal trace id, an ISO 8601 timestamp, or a Unix time in seconds or milliseconds. */
const VOLATILE_VALUE =
  /\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b(?:[0-9a-f]{16}){1,2}\b|\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]+)?|(?<=(?:time|timestamp|at|ts)":)\d{10}[\d.]*/gi

const MAX_UNHASHED_LENGTH = 128

/** Returns a short key that identifies `firstText` and `secondText`. Short texts need no hash. */
export function createKey(firstText: string, secondText = ''): string {
  const key = `${firstText.length}:${secondText.length}:${firstText}${secondText}`
  return key.length > MAX_UNHASHED_LENGTH ? hash('sha256', key, 'base64') : key
}

const sortKeys = (_name: string, value: unknown): unknown =>
  isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value

const formatSortedJson = (value: unknown): string => JSON.stringify(value, sortKeys)

/** A media type and a file name are omitted, because not every version can carry them. */
function formatPartContent(part: Part): string {
  if (part.kind === 'text') return JSON.stringify(part.text)
  return formatSortedJson(part.kind === 'data' ? [part.kind, part.data] : [part.kind, part.bytes, part.url])
}

export function decodeOperationRequest(call: Call, request: ParsedRequest): OperationRequest {
  const codec = getCodec(call)
  const params = codec.getParams(request)
  return codec.decodeRequest(call.operation as RemoteOperation, readObject(params) ?? {})
}

export function readMessageRequest(call: Call, message: Message, request: ParsedRequest): MessageRequest {
  const { configuration, metadata: requestMetadata } = decodeOperationRequest(call, request)
  const sendMode = configuration?.returnImmediately ? 'immediate' : 'blocking'
  const mode = call.operation === 'stream' ? 'stream' : sendMode
  const parts = message.parts.map(unwrapMarkedData)
  const metadataList = [requestMetadata, message.metadata, ...parts.map(({ metadata }) => metadata)]
  const metadataText = metadataList.map((metadata) => (metadata ? formatSortedJson(metadata) : '{}')).join()
  const partsText = parts.map(formatPartContent).join()
  return {
    call,
    message,
    mode,
    contentKey: createKey(partsText, metadataText.replace(VOLATILE_VALUE, '')),
    metadataKey: createKey(metadataText),
    formatKey: `${call.version} ${call.binding} ${mode}`,
  }
}
