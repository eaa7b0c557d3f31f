// Collects a task's tool calls and results. Status messages, artifacts and stored histories can repeat each one.
import { isObject } from '../common/json'
import type { Part } from '../protocol/model'
import { CONFIRMATION_FUNCTION_NAME } from '../protocol/tool-confirmation'
import { readToolPart, type ToolPart } from '../protocol/tool-parts'

export interface ToolLog {
  entries: { seq: number; toolPart: ToolPart }[]
  /** The canonical JSON of each entry. */
  keys: Set<string>
}

export const createToolLog = (): ToolLog => ({ entries: [], keys: new Set() })

/** An agent that stores its data as Protobuf reorders the keys each time it sends them. */
function sortKeys(_key: string, value: unknown): unknown {
  if (!isObject(value)) return value
  return Object.fromEntries(Object.entries(value).toSorted(([left], [right]) => (left < right ? -1 : 1)))
}

/** Set `mayRepeat` unless `parts` is a delta. A confirmation is left out, because it is the task's question. */
export function addToolParts(log: ToolLog, seq: number, parts: Part[], mayRepeat: boolean): void {
  for (const part of parts) {
    const toolPart = readToolPart(part)
    if (!toolPart || toolPart.name === CONFIRMATION_FUNCTION_NAME) continue
    const key = JSON.stringify(toolPart, sortKeys)
    if (mayRepeat && log.keys.has(key)) continue
    log.keys.add(key)
    log.entries.push({ seq, toolPart })
  }
}
