// The official samples ask for input with the data `{type: "form", form: SCHEMA, form_data, instructions}`.
import { isObject } from '../common/json'
import { readObject } from '../common/json-fields'
import type { Part } from './model'

export interface FormRequest {
  /** A JSON Schema, as the agent sent it. It may be invalid. */
  schema: unknown
  /** The values that the agent has filled in. */
  initialData: unknown
}

export function readFormRequest(part: Part): FormRequest | undefined {
  if (part.kind !== 'data' || !isObject(part.data)) return undefined
  const { type, form, schema: alternativeSchema, form_data: initialData } = part.data
  const schema = form ?? alternativeSchema
  if (type !== 'form' && !readObject(schema)?.properties) return undefined
  return { schema: schema ?? null, initialData: initialData ?? {} }
}
