import { useMemo, useState, type CSSProperties, type ReactNode } from 'react'
import { isContainer } from '../../core/common/json'
import { Button } from './button'
import { useComponentText } from './messages'

const INITIAL_LINE_COUNT = 400
const INITIAL_CHARACTER_COUNT = 2000

interface JsonLine {
  depth: number
  /** In the format of a finding's path: `skills[0].tags`. A closing bracket has the path of its container. */
  path: string
  isClosing?: boolean
  name?: string
  value?: unknown
  punctuation: string
}

function* generateLines(value: unknown, depth: number, path: string, name?: string, comma = ''): Generator<JsonLine> {
  if (!isContainer(value)) return yield { depth, path, name, value, punctuation: comma }
  const isArray = Array.isArray(value)
  const [open, close] = isArray ? ['[', ']'] : ['{', '}']
  const entries = Object.entries(value).filter(([, child]) => child !== undefined)
  if (entries.length === 0) return yield { depth, path, name, punctuation: open + close + comma }
  yield { depth, path, name, punctuation: open }
  for (const [index, [key, child]] of entries.entries()) {
    const childPath = isArray ? `${path}[${key}]` : path ? `${path}.${key}` : key
    yield* generateLines(child, depth + 1, childPath, isArray ? undefined : key, index < entries.length - 1 ? ',' : '')
  }
  yield { depth, path, isClosing: true, punctuation: close + comma }
}

function JsonScalar({ value }: { value: unknown }): ReactNode {
  const t = useComponentText()
  const [visibleCount, setVisibleCount] = useState(INITIAL_CHARACTER_COUNT)
  if (typeof value !== 'string') return <span className="json-literal">{JSON.stringify(value)}</span>
  if (value.length <= visibleCount) return <span className="json-string">{JSON.stringify(value)}</span>
  return (
    <span className="json-string">
      {JSON.stringify(value.slice(0, visibleCount)).slice(0, -1)}
      <Button size="small" variant="ghost" onClick={() => setVisibleCount(visibleCount * 10)}>
        {t('moreCharacters', { count: value.length - visibleCount })}
      </Button>
      "
    </span>
  )
}

/** Array indexes in `path` are ignored. */
const isWithinField = (path: string, field: string): boolean =>
  `.${path.replaceAll(/\[\d+\]/g, '')}.`.includes(`.${field}.`)

interface JsonViewProps {
  value: unknown
  /** Paths to highlight, such as those of findings. */
  highlightedPaths?: readonly (string | undefined)[]
  /** Selects each field whose path ends with these names, such as `status.state`, and its descendants. */
  selectedField?: string
  /** Wraps a field's name, for example to attach an explanation. */
  renderName?(label: ReactNode, field: { name: string; path: string }): ReactNode
}

/** Renders JSON with syntax highlighting. A large value is paginated. */
export function JsonView({
  value,
  highlightedPaths,
  selectedField,
  renderName = (label) => label,
}: JsonViewProps): ReactNode {
  const t = useComponentText()
  const [visibleCount, setVisibleCount] = useState(INITIAL_LINE_COUNT)
  const lines = useMemo(
    () =>
      generateLines(value, 0, '')
        .take(visibleCount + 1)
        .toArray(),
    [value, visibleCount],
  )
  return (
    <div className="json-view mono">
      {lines.slice(0, visibleCount).map(({ depth, path, isClosing, name, value: scalar, punctuation }, index) => (
        <div
          key={index}
          className="json-line"
          data-marked={!isClosing && highlightedPaths?.includes(path)}
          data-selected={selectedField !== undefined && isWithinField(path, selectedField)}
          style={{ '--hanging-indent': `${Math.min(depth, 8) * 2 + 2}ch` } as CSSProperties}
        >
          {'  '.repeat(depth)}
          {name !== undefined && (
            <>{renderName(<span className="json-key">{JSON.stringify(name)}</span>, { name, path })}: </>
          )}
          {scalar !== undefined && <JsonScalar value={scalar} />}
          {punctuation}
        </div>
      ))}
      {lines.length > visibleCount && (
        <Button size="small" onClick={() => setVisibleCount(visibleCount * 4)}>
          {t('showMore')}
        </Button>
      )}
    </div>
  )
}
