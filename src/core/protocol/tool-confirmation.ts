// Google ADK asks for permission to run a tool by calling a function that the client must respond to.
import { readObject, readString } from '../common/json-fields'
import type { DataPart, Part } from './model'
import { formatToolPart, readToolPart, type ToolPart } from './tool-parts'

export const CONFIRMATION_FUNCTION_NAME = 'adk_request_confirmation'

/** ADK's default hint is addressed to the client's programmer, and says nothing about the call. */
const DEFAULT_HINT_SUFFIX = 'with an expected ToolConfirmation payload.'

export interface ToolConfirmation {
  /** The id that the decision must have. It differs from the id of `call`. */
  id: string
  call: ToolPart
  hint?: string
}

export function readToolConfirmation(part: Part): ToolConfirmation | undefined {
  const request = readToolPart(part)
  if (request?.kind !== 'call' || request.name !== CONFIRMATION_FUNCTION_NAME || !request.id) return undefined
  const { originalFunctionCall, toolConfirmation } = readObject(request.value) ?? {}
  const call = readToolPart({ kind: 'data', data: originalFunctionCall, metadata: part.metadata })
  const hint = readString(readObject(toolConfirmation)?.hint)
  return call && { id: request.id, call, hint: hint?.endsWith(DEFAULT_HINT_SUFFIX) ? undefined : hint }
}

export const formatToolConfirmation = ({ call, hint }: ToolConfirmation): string =>
  hint ? `${hint}\n${formatToolPart(call)}` : formatToolPart(call)

export const createDecisionPart = ({ id }: ToolConfirmation, isApproved: boolean): DataPart => ({
  kind: 'data',
  data: { id, name: CONFIRMATION_FUNCTION_NAME, response: { confirmed: isApproved } },
  metadata: { adk_type: 'function_response' },
})

/** Returns whether `part` approves a tool call, or undefined if it is not a decision. */
export function readDecision(part: Part): boolean | undefined {
  const response = readToolPart(part)
  if (response?.kind !== 'result' || response.name !== CONFIRMATION_FUNCTION_NAME) return undefined
  const confirmed = readObject(response.value)?.confirmed
  return typeof confirmed === 'boolean' ? confirmed : undefined
}
