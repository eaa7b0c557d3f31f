// Loaded on first use, with the form library. The library's index module imports Ajv, so it is not used.
import Form from '@rjsf/core/lib/components/Form.js'
import { useId, useMemo, type ReactNode } from 'react'
import { mayContainRawNumber } from '../../../../core/common/json-number'
import { createInvalidProblem } from '../../../../core/common/problem'
import { prepareFormSchema } from './form-schema'
import { formTheme } from './form-theme'
import { formValidator } from './form-validator'
import './schema-form.css'

const MAX_VALUE_COUNT = 2000
const UI_SCHEMA = { 'ui:globalOptions': { orderable: false } }
/** By default the library adds `minItems` items, however many the schema names. */
const DEFAULT_BEHAVIOR = { arrayMinItems: { populate: 'never' }, emptyObjectFields: 'skipEmptyDefaults' } as const

interface SchemaFormProps {
  schema: unknown
  /** The form's values, as valid JSON. */
  json: string
  onJson(json: string): void
  onSubmit(data: unknown): void
  /** The buttons below the fields. */
  children: ReactNode
}

function parseFormData(json: string): unknown {
  if (mayContainRawNumber(json))
    throw createInvalidProblem('A number has more digits than a field can hold.', '某个数字的位数超出了输入框的精度。')
  let valueCount = 0
  return JSON.parse(json, (_key, value: unknown) => {
    valueCount += 1
    if (valueCount <= MAX_VALUE_COUNT) return value
    throw createInvalidProblem(`It has more than ${MAX_VALUE_COUNT} values.`, `值超过了 ${MAX_VALUE_COUNT} 个。`)
  })
}

/** A conversation stays scrolled to its end, which would hide the question and the first fields of a long form. */
function revealFormStart(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' })
}

/** Throws while it renders if the form cannot be drawn. */
export default function SchemaForm({ schema, json, onJson, onSubmit, children }: SchemaFormProps): ReactNode {
  const idPrefix = useId()
  const preparedSchema = useMemo(() => prepareFormSchema(schema), [schema])
  const formData = useMemo(() => parseFormData(json), [json])
  return (
    <div>
      <div className="schema-form-start" ref={revealFormStart} />
      <Form
        {...formTheme}
        className="schema-form"
        idPrefix={idPrefix}
        schema={preparedSchema}
        uiSchema={UI_SCHEMA}
        validator={formValidator}
        formData={formData}
        experimental_defaultFormStateBehavior={DEFAULT_BEHAVIOR}
        noHtml5Validate
        focusOnFirstError
        showErrorList={false}
        onChange={(change) => onJson(JSON.stringify(change.formData ?? {}, null, 2))}
        onSubmit={(submission) => onSubmit(JSON.parse(JSON.stringify(submission.formData ?? {})))}
        // The errors are displayed at their fields. Without a handler, the library also logs them.
        onError={() => undefined}
      >
        {children}
      </Form>
    </div>
  )
}
