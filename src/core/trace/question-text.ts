// Gives readable text to a question that an agent asks in a data part: a form, an interrupt or a tool confirmation.
import { isObject, type JsonObject } from '../common/json'
import { readArray, readObject, readString } from '../common/json-fields'
import { readFormRequest } from '../protocol/form-request'
import type { DataPart, Part } from '../protocol/model'
import { formatToolConfirmation, readToolConfirmation } from '../protocol/tool-confirmation'

/** The fields that frameworks use for the text of a question, in order of preference. */
const QUESTION_FIELDS = ['question', 'prompt', 'instructions', 'hint', 'message', 'text', 'value', 'description']
const MAX_SEARCH_DEPTH = 4

/** Searches breadth first, so that the description of a nested field is not mistaken for the question. */
function findQuestion(values: unknown[], depth: number): string | undefined {
  const objects = values.flat().filter(isObject)
  if (objects.length === 0 || depth > MAX_SEARCH_DEPTH) return undefined
  for (const field of QUESTION_FIELDS) {
    const questions = objects.flatMap((object) => readString(object[field]) ?? [])
    if (questions.length > 0) return questions.join('\n')
  }
  return findQuestion(objects.flatMap(Object.values), depth + 1)
}

/** Returns one list item for each property of the JSON Schema `schema`. */
function formatFormFields(schema: JsonObject): string[] {
  const requiredNames = new Set(readArray(schema.required))
  return Object.entries(readObject(schema.properties) ?? {}).map(([name, value]) => {
    const field = readObject(value) ?? {}
    const valueType = readArray(field.enum).join(' | ') || readString(field.format ?? field.type)
    const label = readString(field.description ?? field.title)
    const requiredMark = requiredNames.has(name) ? '*' : ''
    return `- ${name}${requiredMark}${valueType ? ` (${valueType})` : ''}${label ? `: ${label}` : ''}`
  })
}

/** Returns the question that accompanies the form in `part`. */
export function findFormInstructions(part: DataPart): string | undefined {
  const { form: _form, schema: _schema, form_data: _formData, ...otherFields } = readObject(part.data) ?? {}
  return findQuestion([otherFields], 1)
}

function formatQuestionData(part: DataPart): string {
  const { data } = part
  if (typeof data === 'string') return data
  const confirmation = readToolConfirmation(part)
  if (confirmation) return formatToolConfirmation(confirmation)
  const formSchema = readObject(readFormRequest(part)?.schema)
  if (!formSchema?.properties) return findQuestion([data], 1) ?? JSON.stringify(data)
  const question = findFormInstructions(part) ?? readString(formSchema.description ?? formSchema.title)
  return [question, formatFormFields(formSchema).join('\n')].filter(Boolean).join('\n\n')
}

/** Data that has no known question field is formatted as JSON. Returns '' if `parts` has no data part. */
export const formatDataQuestion = (parts: Part[]): string =>
  parts.flatMap((part) => (part.kind === 'data' ? formatQuestionData(part) : [])).join('\n\n')
