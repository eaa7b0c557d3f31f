import { useMemo, useState, type KeyboardEvent, type ReactNode } from 'react'
import { explainField, explainValue } from '../../../core/explain/glossary/glossary'
import { JsonView } from '../../components'
import { TermDescription } from './explanation'
import { useExplainText } from './messages'

const getValueAtPath = (root: unknown, path: string): unknown =>
  path
    .split(/[.[\]]+/)
    .filter(Boolean)
    .reduce((value, key) => (value as Record<string, unknown> | undefined)?.[key], root)

function FieldExplanation({ root, path }: { root: unknown; path: string }): ReactNode {
  const t = useExplainText()
  const field = explainField(path)
  if (!field) return t('notInProtocol')
  const valueTerm = explainValue(field.name, getValueAtPath(root, path))
  return (
    <>
      <code>{field.name}</code> <TermDescription term={field.term} />{' '}
      {valueTerm && <TermDescription term={valueTerm} />}
    </>
  )
}

const focusOffsets: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 }

/** The whole view is one tab stop, and the arrow keys move the focus between field names. */
function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const offset = focusOffsets[event.key]
  if (!offset) return
  event.preventDefault()
  const nameElements = [...event.currentTarget.querySelectorAll<HTMLElement>('.explained-name')]
  nameElements[nameElements.indexOf(event.target as HTMLElement) + offset]?.focus()
}

/** Displays A2A JSON with an explanation of the hovered or focused field. */
export function ExplainedJson({
  value,
  highlightedPaths,
  selectedField,
}: {
  value: unknown
  highlightedPaths?: readonly (string | undefined)[]
  selectedField?: string
}): ReactNode {
  const t = useExplainText()
  const [path, setPath] = useState<string>()
  const json = useMemo(() => {
    const renderName = (label: ReactNode, field: { path: string }): ReactNode => (
      <span
        className="explained-name"
        tabIndex={-1}
        onPointerEnter={() => setPath(field.path)}
        onFocus={() => setPath(field.path)}
      >
        {label}
      </span>
    )
    return (
      <JsonView
        value={value}
        highlightedPaths={highlightedPaths}
        selectedField={selectedField}
        renderName={renderName}
      />
    )
  }, [value, highlightedPaths, selectedField])
  return (
    <div className="explained-json" role="group" aria-label={t('json')} tabIndex={0} onKeyDown={moveFocus}>
      {json}
      <p className={path ? undefined : 'muted'} aria-live="polite">
        {path ? <FieldExplanation root={value} path={path} /> : t('pointAtField')}
      </p>
    </div>
  )
}
