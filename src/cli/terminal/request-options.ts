// Reads the request that the arguments of `baton send` describe.
import type { MessageDraft, SendOptions } from '../../core/client/tasks/send'
import { decodeJsonDocument, parseJsonDocument } from '../../core/common/json-document'
import { limits } from '../../core/common/limits'
import { getProblemText } from '../../core/common/problem'
import type { SendRequestInput } from '../../core/protocol/message-input'
import { readFileWithLimit } from '../../host/system/files'
import { createInputError } from '../actions/shared/input-error'
import { parseMetadataOption, readMessageParts } from '../actions/shared/message-parts'
import type { AttachmentOptions, ConversationOptions } from './message-options'

export interface RequestOptions extends ConversationOptions, AttachmentOptions {
  reference?: string[]
  requestMetadata?: string
  requestPayload?: string
  wait: boolean
}

export interface SendRequest extends SendOptions {
  message: MessageDraft
  tenant?: string
}

async function readStdin(): Promise<string> {
  const { text } = await import('node:stream/consumers')
  return text(process.stdin)
}

/** `source` is JSON text, `-` for stdin, or a path. */
export async function readJsonSource(source: string): Promise<string> {
  if (/^\s*[{[]/.test(source)) return source
  if (source === '-') return readStdin()
  return decodeJsonDocument(readFileWithLimit(source, limits.messageBytes), source)
}

async function parseRequestPayload(jsonText: string): Promise<SendRequestInput> {
  const { parseSendRequestInput } = await import('../../core/protocol/message-input')
  const json = parseJsonDocument(jsonText, '--request-payload')
  try {
    return parseSendRequestInput(json)
  } catch (error) {
    throw createInputError(`--request-payload is not a SendMessageRequest: ${getProblemText(error).en}`)
  }
}

async function readRequestPayload(source: string): Promise<SendRequest> {
  const { message, tenant, metadata, configuration = {} } = await parseRequestPayload(await readJsonSource(source))
  const { taskPushNotificationConfig: push, ...sendOptions } = configuration
  return { ...sendOptions, message, tenant, push, requestMetadata: metadata }
}

export async function readSendRequest(textArgument: string | undefined, options: RequestOptions): Promise<SendRequest> {
  if (options.requestPayload !== undefined) return readRequestPayload(options.requestPayload)
  const metadata = parseMetadataOption(options.metadata, '--metadata')
  const requestMetadata = parseMetadataOption(options.requestMetadata, '--request-metadata')
  const parts = await readMessageParts({
    text: textArgument === '-' ? await readStdin() : textArgument,
    dataTexts: options.data,
    partTexts: options.part,
    filePaths: options.file,
  })
  if (parts.length === 0) throw createInputError('The message is empty. Give some text, --data, --file or --part.')
  const ids = { taskId: options.task?.trim(), contextId: options.context?.trim(), referenceTaskIds: options.reference }
  return { message: { parts, metadata, ...ids }, requestMetadata, returnImmediately: !options.wait }
}
