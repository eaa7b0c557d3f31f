// Converts between a gRPC status and an A2A error (1.0 §5.4, §10.6).
import type { JsonObject } from '../../common/json'
import { readObject, readString } from '../../common/json-fields'
import type { LocalizedText } from '../../common/localized-text'
import { grpcStatusNames } from '../grpc'
import type { AgentError, Operation } from '../model'
import { createErrorDetails, errorCodes, getCodeByStandardMessage, getErrorStatus } from './json/errors'

const codeByStatus = new Map<unknown, number>([
  ['INVALID_ARGUMENT', errorCodes.INVALID_PARAMS],
  ['NOT_FOUND', errorCodes.TASK_NOT_FOUND],
  ['UNIMPLEMENTED', errorCodes.METHOD_NOT_FOUND],
  ['INTERNAL', errorCodes.INTERNAL],
])

/** The statuses after which the client behaves as it does after these HTTP statuses. */
const httpStatusByStatus = new Map<unknown, number>([
  ['UNAUTHENTICATED', 401],
  ['PERMISSION_DENIED', 403],
  ['UNAVAILABLE', 502],
  ['DEADLINE_EXCEEDED', 504],
])

const fixByStatus = new Map<unknown, LocalizedText>([
  [
    'RESOURCE_EXHAUSTED',
    {
      en: 'A message or a quota exceeded a limit of the server. Send less, or raise the limit; for a message, the default is 4 MB.',
      zh: '消息大小或配额超过了服务器的上限。请减少发送的内容，或调高该上限；消息大小的默认上限是 4 MB。',
    },
  ],
  [
    'UNAVAILABLE',
    { en: 'Check that the agent behind this address is running.', zh: '请确认该地址后面的智能体正在运行。' },
  ],
  [
    'DEADLINE_EXCEEDED',
    {
      en: 'The task may still be running. Raise the timeout of the server or of its proxy.',
      zh: '任务可能仍在运行。请调高服务器或其代理的超时时间。',
    },
  ],
])

const unknownMethodFix: LocalizedText = {
  en: 'Check that this port serves A2A, and in which protocol version.',
  zh: '请确认该端口提供 A2A 服务，以及它使用的协议版本。',
}

/** Returns undefined unless `error` is a gRPC status that has a known fix. */
export function getGrpcErrorFix({ code, grpcStatus }: AgentError): LocalizedText | undefined {
  if (grpcStatus && code === errorCodes.METHOD_NOT_FOUND) return unknownMethodFix
  return fixByStatus.get(grpcStatus)
}

/** The Python SDK 0.3 sends one status for several errors, and starts the message with the name of the error's class. */
function getCodeByClassName(message: string): number | undefined {
  const className = /^(\w+)Error: /.exec(message)?.[1]?.toUpperCase()
  return Object.entries(errorCodes).find(([reason]) => reason.replaceAll('_', '') === className)?.[1]
}

/** `error` was decoded from `body`, and has a code only if `body` has the ErrorInfo that 1.0 requires. */
export function addGrpcStatus(error: AgentError, body: JsonObject, operation: Operation): AgentError {
  const grpcStatus = readString(readObject(body.error)?.status)
  const isNotCancelable = grpcStatus === 'FAILED_PRECONDITION' && operation === 'cancel'
  const code =
    error.code ??
    getCodeByClassName(error.message) ??
    getCodeByStandardMessage(error.message) ??
    (isNotCancelable ? errorCodes.TASK_NOT_CANCELABLE : codeByStatus.get(grpcStatus))
  const message = readString(readObject(body.error)?.message) ?? ''
  return { ...error, code, message, status: httpStatusByStatus.get(grpcStatus), grpcStatus }
}

/** Returns the google.rpc.Status of `error`, as a record holds it. */
export function encodeGrpcError({ code, grpcStatus, message, data }: AgentError): JsonObject {
  const isUnknownMethod = code === errorCodes.METHOD_NOT_FOUND
  const status =
    grpcStatus ?? (isUnknownMethod ? 'UNIMPLEMENTED' : getErrorStatus(code ?? errorCodes.INTERNAL).statusName)
  const details = data ?? (code === undefined || isUnknownMethod ? undefined : createErrorDetails(code))
  const statusCode = grpcStatusNames.findIndex((name) => name === status)
  return { error: { code: statusCode, status, message, details: details ?? [] } }
}
