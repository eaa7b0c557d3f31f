// Splits a recorded chunk at its ids and timestamps, so that a replay replaces them and keeps every other character.
import { randomUUID } from 'node:crypto'
import { getIsoTimestamp } from '../../../core/common/iso-timestamp'
import { isContainer, isObject, tryParseJson } from '../../../core/common/json'
import type { Call } from '../../../core/protocol/model'
import { parsePayload } from '../../../core/trace/format/framing'
import { createFieldEdit, visitJsonFields, type BodyField } from '../../../core/trace/masking/body-fields'
import { applyEdits } from '../../../core/trace/masking/spans'

type SlotKind = 'task' | 'context' | 'message' | 'artifact' | 'timestamp' | 'rpc'

interface Slot {
  kind: SlotKind
  recordedValue: string
  /** The slots with the same key get the same value. */
  key: string
}

export type Template = (string | Slot)[]

/** The values of one replayed conversation, by the key of their slot. */
export type SlotValues = Map<string, string>

const slotKindByField = new Map<string, SlotKind>([
  ['id', 'task'],
  ['taskid', 'task'],
  ['referencetaskids', 'task'],
  ['contextid', 'context'],
  ['sessionid', 'context'],
  ['messageid', 'message'],
  ['artifactid', 'artifact'],
  ['timestamp', 'timestamp'],
])
/** Content is replayed exactly, even a field of it that is named `id`. */
const CONTENT_FIELDS = new Set(['parts', 'content', 'metadata', 'data', 'details'])
/** An artifact id of another form, such as `draft`, is a name that clients may rely on. */
const UUID = /^[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}$/i
const ISO_TIMESTAMP = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(Z|[+-]\d\d:\d\d)?$/

const getFieldKind = (name: string): SlotKind | undefined => slotKindByField.get(name.replaceAll('_', '').toLowerCase())

export const createSlot = (kind: SlotKind, recordedValue: string): Slot => ({
  kind,
  recordedValue,
  key: `${kind} ${recordedValue}`,
})

function isReplaceable(kind: SlotKind, field: BodyField): boolean {
  if (field.kind !== 'string' || field.value === '') return false
  if (kind === 'timestamp') return ISO_TIMESTAMP.test(field.value)
  return kind !== 'artifact' || UUID.test(field.value)
}

function* listProtocolValues(json: unknown, name: string): Generator<string> {
  if (typeof json === 'string' && getFieldKind(name)) yield json
  if (!isContainer(json) || CONTENT_FIELDS.has(name)) return
  for (const [key, value] of Object.entries(json)) yield* listProtocolValues(value, Array.isArray(json) ? name : key)
}

/** A JSON-RPC id that differs from `recordedRpcId` is a deviation, so it is kept. */
export function compileTemplate(text: string, recordedRpcId: Call['rpcId']): Template {
  const fields: BodyField[] = []
  visitJsonFields(text, (field) => {
    if (field.kind !== 'key' && getFieldKind(field.name)) fields.push(field)
  })
  // Each value is replaced by its index, so that a parsed value identifies its field.
  const indexEdits = fields.map((field, index) => createFieldEdit(field, String(index)))
  const json = tryParseJson(parsePayload(applyEdits(text, indexEdits), true)?.data)
  const isEnvelope = isObject(json) && ('result' in json || 'error' in json)
  const rpcField = isEnvelope ? fields[Number(json.id)] : undefined
  const protocolIndexes = new Set(listProtocolValues(json, ''))

  function getSlotKind(field: BodyField): SlotKind | undefined {
    if (field === rpcField) return isRecordedRpcId(field) ? 'rpc' : undefined
    const kind = getFieldKind(field.name)
    return kind && isReplaceable(kind, field) ? kind : undefined
  }
  const isRecordedRpcId = ({ kind, value }: BodyField): boolean =>
    (kind === 'string' ? JSON.stringify(value) : value) === JSON.stringify(recordedRpcId ?? null)

  const template: Template = []
  let offset = 0
  for (const [index, field] of fields.entries()) {
    const kind = protocolIndexes.has(String(index)) ? getSlotKind(field) : undefined
    if (!kind) continue
    template.push(text.slice(offset, field.start), createSlot(kind, field.value))
    offset = field.end
  }
  return [...template, text.slice(offset)]
}

function generateValue({ kind, recordedValue }: Slot): string {
  if (kind !== 'timestamp') return randomUUID()
  const timestamp = getIsoTimestamp()
  const hasTimeZone = ISO_TIMESTAMP.exec(recordedValue)?.[1] !== undefined
  return hasTimeZone ? timestamp : timestamp.replace('Z', '')
}

/** Returns the value that replaces `slot`, and generates it on first use. */
export function getSlotValue(values: SlotValues, slot: Slot): string {
  const value = values.get(slot.key) ?? generateValue(slot)
  values.set(slot.key, value)
  return value
}

export function renderTemplate(template: Template, values: SlotValues, rpcId: Call['rpcId']): string {
  let text = ''
  for (const segment of template) {
    if (typeof segment === 'string') text += segment
    else text += JSON.stringify(segment.kind === 'rpc' ? (rpcId ?? null) : getSlotValue(values, segment))
  }
  return text
}
