// A student must not be able to make the teacher's computer request a URL: docs/classes.md.
import type { OperationRequest } from '../../../core/protocol/operations'
import { ProtocolError } from '../errors/protocol-error'

export function assertAllowedForStudent({ operation, push, message }: OperationRequest): void {
  if (push || operation.startsWith('push-'))
    throw new ProtocolError(
      'PUSH_NOTIFICATION_NOT_SUPPORTED',
      'A shared agent sends no push notifications. Stream the task, or poll it.',
    )
  // The agent, or one that it delegates to, could download the file.
  const urlPartIndex = message?.parts.findIndex((part) => part.kind === 'file' && part.url !== undefined) ?? -1
  if (urlPartIndex >= 0)
    throw new ProtocolError(
      'INVALID_PARAMS',
      `message.parts[${urlPartIndex}]: a shared agent accepts no file URL. Send the bytes of the file.`,
    )
}
