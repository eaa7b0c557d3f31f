// A2A has no part type for a tool call or its result, so frameworks mark a data part in its metadata.
import { readObject, readString } from '../common/json-fields'
import type { Part } from './model'

export interface ToolPart {
  kind: 'call' | 'result'
  /** A result has the id of its call. */
  id?: string
  name: string
  /** The arguments of a call, or the response of a result. */
  value: unknown
}

/** Recognises the marks of Google ADK and kagent. */
export function readToolPart(part: Part): ToolPart | undefined {
  if (part.kind !== 'data') return undefined
  const partType = part.metadata?.adk_type ?? part.metadata?.kagent_type
  const data = readObject(part.data)
  const name = readString(data?.name)
  if (!data || !name) return undefined
  const id = readString(data.id)
  if (partType === 'function_call') return { kind: 'call', id, name, value: data.args ?? {} }
  if (partType === 'function_response') return { kind: 'result', id, name, value: data.response ?? {} }
  return undefined
}

export const removeToolParts = (parts: Part[]): Part[] => parts.filter((part) => !readToolPart(part))

/** Returns one line, such as `get_rate({"currency":"EUR"})` or `get_rate → {"rate":0.92}`. */
export function formatToolPart({ kind, name, value }: ToolPart): string {
  const json = JSON.stringify(value)
  return kind === 'call' ? `${name}(${json})` : `${name} → ${json}`
}
