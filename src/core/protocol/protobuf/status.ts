// Converts between the trailers of a gRPC call and its google.rpc.Status (1.0 §10.6).
import type { DescMessage } from '@bufbuild/protobuf'
import { decodeBase64, encodeBase64 } from '../../common/bytes'
import type { JsonObject } from '../../common/json'
import { readArray, readObject, readString } from '../../common/json-fields'
import { formatGrpcStatus } from '../grpc'
import { getHeaderValue, type HeaderList } from '../http'
import { buildFile } from './build-file'
import { decodeMessage, encodeMessage } from './messages'

/** The JSON form that REST also uses: `status` is the name of `code`. */
export interface RpcStatus {
  code: number
  status: string
  message: string
  details: JsonObject[]
}

const DETAILS_TRAILER = 'grpc-status-details-bin'
const TYPE_URL_PREFIX = 'type.googleapis.com/'

export const statusFile = buildFile({
  packageName: 'google.rpc',
  messages: {
    Status: 'int32 code = 1; string message = 2; repeated Detail details = 3',
    // The encoding of google.protobuf.Any, which could not hold a type that is not defined here.
    Detail: 'string typeUrl = 1; bytes value = 2',
    ErrorInfo: 'string reason = 1; string domain = 2; map string metadata = 3',
    BadRequest: 'repeated FieldViolation fieldViolations = 1',
    FieldViolation: 'string field = 1; string description = 2',
  },
})
const typeByUrl = new Map<unknown, DescMessage>(
  statusFile.messages.map((type) => [TYPE_URL_PREFIX + type.typeName, type]),
)
const statusType = typeByUrl.get(`${TYPE_URL_PREFIX}google.rpc.Status`)!

const decodeBase64Message = (type: DescMessage, base64: string): JsonObject =>
  JSON.parse(decodeMessage(type, decodeBase64(base64))) as JsonObject

/** A detail of an unknown type keeps only its type, because masking could not search its bytes. */
function decodeDetails(base64: string): JsonObject[] {
  try {
    return readArray(decodeBase64Message(statusType, base64).details).map((detail) => {
      const { typeUrl, value } = readObject(detail) ?? {}
      const type = typeByUrl.get(typeUrl)
      return { '@type': typeUrl, ...(type && decodeBase64Message(type, readString(value) ?? '')) }
    })
  } catch {
    // The status and the message are still valid.
    return []
  }
}

/** The gRPC specification requires that a message with invalid percent-encoding is kept. */
function decodeStatusMessage(text: string): string {
  try {
    return decodeURIComponent(text)
  } catch {
    return text
  }
}

/** Returns undefined if `trailers` has no `grpc-status`. */
export function decodeStatus(trailers: HeaderList): RpcStatus | undefined {
  const codeText = getHeaderValue(trailers, 'grpc-status')
  if (codeText === undefined) return undefined
  // 2 is UNKNOWN.
  const code = /^\d{1,9}$/.test(codeText) ? Number(codeText) : 2
  return {
    code,
    status: formatGrpcStatus(code),
    message: decodeStatusMessage(getHeaderValue(trailers, 'grpc-message') ?? ''),
    details: decodeDetails(getHeaderValue(trailers, DETAILS_TRAILER) ?? ''),
  }
}

export function encodeStatus({ code, message, details }: RpcStatus): HeaderList {
  const trailers: HeaderList = [['grpc-status', String(code)]]
  if (message) trailers.push(['grpc-message', encodeURI(message.toWellFormed())])
  if (details.length === 0) return trailers
  const encodedDetails = details.map(({ '@type': typeUrl, ...fields }) => ({
    typeUrl,
    value: encodeBase64(encodeMessage(typeByUrl.get(typeUrl)!, JSON.stringify(fields))),
  }))
  const statusText = JSON.stringify({ code, message: message.toWellFormed(), details: encodedDetails })
  return [...trailers, [DETAILS_TRAILER, encodeBase64(encodeMessage(statusType, statusText))]]
}

/** Returns `metadata` with the encoded values of its status as text, which people can read and masking can search. */
export const decodeStatusMetadata = (metadata: HeaderList): HeaderList =>
  metadata.map(([name, value]) => {
    if (name === 'grpc-message') return [name, decodeStatusMessage(value)]
    return [name, name === DETAILS_TRAILER ? JSON.stringify(decodeDetails(value)) : value]
  })
