// The form library's usual validator is Ajv, whose generated code the Content-Security-Policy forbids.
import { validate, type OutputUnit, type Schema } from '@cfworker/json-schema'
import { ErrorSchemaBuilder, type RJSFSchema, type ValidatorType } from '@rjsf/utils'
import { readObject } from '../../../../core/common/json-fields'
import { compileFormPattern } from './form-pattern'
import { useFormText } from './messages'

/** An error of one of these keywords only says that a child has an error. */
const PARENT_KEYWORDS = new Set(['properties', 'items', 'additionalProperties'])
const BRANCH_LOCATION = /\/(?:anyOf|oneOf)\/\d/
const LIMIT_KEYWORDS = ['minimum', 'maximum', 'minLength', 'maxLength', 'minItems', 'maxItems'] as const

function listErrors(schema: RJSFSchema, formData: unknown): OutputUnit[] {
  // The form represents an empty field as undefined, which is not a JSON value.
  const instance: unknown = JSON.parse(JSON.stringify(formData ?? null))
  return validate(instance, schema as Schema, { shortCircuit: false, regExp: compileFormPattern }).errors
}

function parsePointer(pointer: string): string[] {
  const tokens = pointer.split('/').slice(1)
  return tokens.map((token) => decodeURIComponent(token).replaceAll('~1', '/').replaceAll('~0', '~'))
}

const getKeywordValue = (schema: RJSFSchema, keywordLocation: string): unknown =>
  parsePointer(keywordLocation).reduce<unknown>((parent, name) => readObject(parent)?.[name], schema)

function getFieldPath({ instanceLocation, params }: OutputUnit): string[] {
  const path = parsePointer(instanceLocation)
  return params?.missingProperty === undefined ? path : [...path, params.missingProperty]
}

function describeError({ keyword, keywordLocation, params }: OutputUnit, schema: RJSFSchema): string {
  if (keyword === 'required') return useFormText.translate('required')
  if (keyword === 'pattern')
    return useFormText.translate('pattern', { pattern: getKeywordValue(schema, keywordLocation) })
  const limitKeyword = LIMIT_KEYWORDS.find((name) => name === keyword)
  if (limitKeyword) return useFormText.translate(limitKeyword, { limit: params?.limit })
  const ruleValue = params?.format ?? params?.expectedType ?? params?.limit ?? params?.multipleOf
  return useFormText.translate('invalid', { rule: ruleValue === undefined ? keyword : `${keyword}: ${ruleValue}` })
}

export const formValidator: ValidatorType = {
  isValid: (schema, formData) => listErrors(schema, formData).length === 0,
  rawValidation: <Result>(schema: RJSFSchema, formData: unknown) => ({
    errors: listErrors(schema, formData) as Result[],
  }),
  validateFormData(formData, schema) {
    const builder = new ErrorSchemaBuilder()
    const errors = listErrors(schema, formData)
      .filter(({ keyword, keywordLocation }) => !PARENT_KEYWORDS.has(keyword) && !BRANCH_LOCATION.test(keywordLocation))
      .map((error) => {
        const path = getFieldPath(error)
        const message = describeError(error, schema)
        builder.addErrors(message, path)
        return { property: `.${path.join('.')}`, message, stack: message }
      })
    return { errors, errorSchema: builder.ErrorSchema }
  },
}
