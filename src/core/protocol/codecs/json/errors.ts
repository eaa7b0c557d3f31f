import { isObject, type JsonObject } from '../../../common/json'
import { formatExcerpt, readArray, readObject, readString } from '../../../common/json-fields'
import type { AgentError } from '../../model'
import { decodeProtoInteger } from '../../proto-json'

/** JSON-RPC error codes, keyed by the `reason` that REST sends instead of a code (1.0 §5.4, §9.5, §11.6). */
export const errorCodes = {
  TASK_NOT_FOUND: -32001,
  TASK_NOT_CANCELABLE: -32002,
  PUSH_NOTIFICATION_NOT_SUPPORTED: -32003,
  UNSUPPORTED_OPERATION: -32004,
  CONTENT_TYPE_NOT_SUPPORTED: -32005,
  INVALID_AGENT_RESPONSE: -32006,
  EXTENDED_AGENT_CARD_NOT_CONFIGURED: -32007,
  EXTENSION_SUPPORT_REQUIRED: -32008,
  VERSION_NOT_SUPPORTED: -32009,
  INVALID_REQUEST: -32600,
  METHOD_NOT_FOUND: -32601,
  INVALID_PARAMS: -32602,
  INTERNAL: -32603,
  PARSE: -32700,
} as const

const codeByReason = new Map<unknown, number>(Object.entries(errorCodes))

/** 0.3 defines no error body for REST (§3.2.3), so only the standard message may identify an error (§8.2). */
const standardErrorMessages = [
  ['Task not found', errorCodes.TASK_NOT_FOUND],
  ['Task cannot be canceled', errorCodes.TASK_NOT_CANCELABLE],
  ['Push Notification is not supported', errorCodes.PUSH_NOTIFICATION_NOT_SUPPORTED],
  ['This operation is not supported', errorCodes.UNSUPPORTED_OPERATION],
  ['Incompatible content types', errorCodes.CONTENT_TYPE_NOT_SUPPORTED],
] as const

export const getCodeByStandardMessage = (message: string): number | undefined =>
  standardErrorMessages.find(([prefix]) => message.startsWith(prefix))?.[1]

const httpStatusByName = { NOT_FOUND: 404, FAILED_PRECONDITION: 400, INVALID_ARGUMENT: 400, INTERNAL: 500 }
type StatusName = keyof typeof httpStatusByName

const malformedRequestCodes: number[] = [
  errorCodes.INVALID_REQUEST,
  errorCodes.METHOD_NOT_FOUND,
  errorCodes.INVALID_PARAMS,
  errorCodes.PARSE,
]

const statusNameByCode = new Map<number, StatusName>([
  [errorCodes.TASK_NOT_FOUND, 'NOT_FOUND'],
  [errorCodes.TASK_NOT_CANCELABLE, 'FAILED_PRECONDITION'],
  [errorCodes.PUSH_NOTIFICATION_NOT_SUPPORTED, 'FAILED_PRECONDITION'],
  [errorCodes.UNSUPPORTED_OPERATION, 'FAILED_PRECONDITION'],
  [errorCodes.CONTENT_TYPE_NOT_SUPPORTED, 'INVALID_ARGUMENT'],
  [errorCodes.EXTENDED_AGENT_CARD_NOT_CONFIGURED, 'FAILED_PRECONDITION'],
  [errorCodes.EXTENSION_SUPPORT_REQUIRED, 'FAILED_PRECONDITION'],
  [errorCodes.VERSION_NOT_SUPPORTED, 'FAILED_PRECONDITION'],
  ...malformedRequestCodes.map((code) => [code, 'INVALID_ARGUMENT'] as const),
])

/** Returns the HTTP status and the gRPC status name for a JSON-RPC `code` (1.0 §5.4). */
export function getErrorStatus(code: number): { httpStatus: number; statusName: StatusName } {
  const statusName = statusNameByCode.get(code) ?? 'INTERNAL'
  return { httpStatus: httpStatusByName[statusName], statusName }
}

/** Returns a list with the google.rpc.ErrorInfo for `code` (1.0 §9.5, §11.6), or undefined for an internal error. */
export function createErrorDetails(code: number): JsonObject[] | undefined {
  // The official SDK has one reason for all malformed requests.
  const reasonCode = malformedRequestCodes.includes(code) ? errorCodes.INVALID_PARAMS : code
  const reason = Object.entries(errorCodes).find(([, candidate]) => candidate === reasonCode)?.[0]
  if (!reason || code === errorCodes.INTERNAL) return undefined
  return [{ '@type': 'type.googleapis.com/google.rpc.ErrorInfo', reason, domain: 'a2a-protocol.org' }]
}

/** Decodes a JSON-RPC error, a google.rpc.Status, or a web framework's error body (`detail`, `error`). */
export function decodeError(
  body: JsonObject,
  status: number,
  inferErrorCode?: (message: string) => number | undefined,
): AgentError {
  const error = readObject(body.error) ?? body
  const details = [...readArray(error.details), ...readArray(error.data)].filter(isObject)
  // The example in 1.0 §6.4 has the reason at the end of a problem type's URI.
  const reasonFromType = readString(error.type)?.split('/').at(-1)?.toUpperCase().replaceAll('-', '_')
  const codeFromReason = [...details.map(({ reason }) => reason), reasonFromType]
    .map((reason) => codeByReason.get(reason))
    .find(Boolean)
  const code = decodeProtoInteger(error.code)
  const isRpcCode = code !== undefined && (code < 0 || 'jsonrpc' in body)
  return {
    code: isRpcCode ? code : (codeFromReason ?? inferErrorCode?.(readString(error.message) ?? '')),
    status: status >= 300 ? status : undefined,
    message:
      readString(error.message) ??
      readString(error.detail) ??
      readString(body.error) ??
      (Object.keys(error).length > 0 ? formatExcerpt(error) : ''),
    data: error.data ?? error.details,
  }
}

/** Decodes an error body that is not JSON. The message is the title of an HTML page, or an excerpt of `text`. */
export function decodeErrorText(text: string, status: number): AgentError {
  const title = /<title>([^<]*)/i.exec(text.slice(0, 4000))?.[1]
  const htmlSummary = title ? `HTML: ${title.trim()}` : 'HTML'
  const message = isHtml(text) ? htmlSummary : text.trim()
  return { status, message: formatExcerpt(message) }
}

export const isHtml = (text: string): boolean => /^\s*</.test(text)

/** Formats the message with the code and the HTTP or gRPC status: `Task not found (-32001)`. */
export function formatAgentError({ code, status, grpcStatus, message }: AgentError): string {
  const codes = [code, grpcStatus ? `gRPC ${grpcStatus}` : status && `HTTP ${status}`].filter(Boolean).join(', ')
  return message && codes ? `${message} (${codes})` : message || codes
}
