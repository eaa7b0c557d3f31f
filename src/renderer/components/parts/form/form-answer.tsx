import { Braces, ListChecks } from 'lucide-react'
import { Component, lazy, Suspense, useState, type ReactNode } from 'react'
import { tryParseJson } from '../../../../core/common/json'
import type { LocalizedText } from '../../../../core/common/localized-text'
import { getProblemText } from '../../../../core/common/problem'
import type { Part } from '../../../../core/protocol/model'
import { Button, Disclosure, Field, JsonView, Notice, TextArea } from '../..'
import { useLocalize } from '../../../i18n/i18n'
import { parseDataPart } from '../composer-draft'
import { useFormText } from './messages'

const SchemaForm = lazy(() => import('./schema-form'))

class FormErrorBoundary extends Component<{ onError(error: unknown): void; children: ReactNode }> {
  state = { hasFailed: false }

  static getDerivedStateFromError = (): FormErrorBoundary['state'] => ({ hasFailed: true })

  componentDidCatch(error: unknown): void {
    this.props.onError(error)
  }

  render(): ReactNode {
    return this.state.hasFailed ? null : this.props.children
  }
}

interface FormAnswerProps {
  schema: unknown
  /** The answer as JSON. The form and the JSON editor both edit it. */
  json: string
  onJson(json: string): void
  disabled?: boolean
  onSend(parts: Part[]): void
}

/** Edits an answer in a form, or as JSON if the user chooses that or the form cannot be drawn. */
export function FormAnswer({ schema, json, onJson, disabled, onSend }: FormAnswerProps): ReactNode {
  const t = useFormText()
  const localize = useLocalize()
  const isValidJson = tryParseJson(json) !== undefined
  const [isEditingJson, setEditingJson] = useState(!isValidJson)
  const [formProblem, setFormProblem] = useState<LocalizedText>()
  const [jsonProblem, setJsonProblem] = useState<LocalizedText>()

  function handleFormError(error: unknown): void {
    setFormProblem(getProblemText(error))
    setEditingJson(true)
  }

  function toggleEditor(): void {
    setFormProblem(undefined)
    setEditingJson(!isEditingJson)
  }

  function updateJson(text: string): void {
    setJsonProblem(undefined)
    onJson(text)
  }

  function sendJson(): void {
    try {
      onSend([parseDataPart(json)])
    } catch (error) {
      setJsonProblem(getProblemText(error))
    }
  }

  const buttons = (
    <div className="row">
      <Button type="submit" variant="primary" disabled={disabled} onClick={isEditingJson ? sendJson : undefined}>
        {t('send')}
      </Button>
      <Button variant="ghost" icon={isEditingJson ? ListChecks : Braces} disabled={!isValidJson} onClick={toggleEditor}>
        {t(isEditingJson ? 'editAsForm' : 'editAsJson')}
      </Button>
    </div>
  )
  if (isEditingJson)
    return (
      <div className="stack">
        {formProblem && (
          <Notice tone="warning" title={t('notDrawn')}>
            <p>{localize(formProblem)}</p>
            <p>{t('notDrawnHint')}</p>
          </Notice>
        )}
        <Disclosure title={t('schema')}>
          <JsonView value={schema} />
        </Disclosure>
        <Field label={t('json')} error={jsonProblem && localize(jsonProblem)}>
          <TextArea mono rows={4} value={json} onValue={updateJson} />
        </Field>
        {buttons}
      </div>
    )
  return (
    <FormErrorBoundary onError={handleFormError}>
      <Suspense fallback={<p className="muted">{t('loading')}</p>}>
        <SchemaForm schema={schema} json={json} onJson={onJson} onSubmit={(data) => onSend([{ kind: 'data', data }])}>
          {buttons}
        </SchemaForm>
      </Suspense>
    </FormErrorBoundary>
  )
}
