import { ChevronRight, CornerDownRight, Wrench } from 'lucide-react'
import { memo, useState, type ReactNode } from 'react'
import type { ToolPart } from '../../../core/protocol/tool-parts'
import { Button, JsonView } from '..'
import { usePartsText } from './messages'
import './parts.css'

const MAX_PREVIEW_LENGTH = 200
const INITIAL_TOOL_PART_COUNT = 12

interface ToolPartViewProps {
  toolPart: ToolPart
  isInitiallyOpen?: boolean
}

/** One line that expands to the arguments of a call or the response of a result. */
export const ToolPartView = memo(function ToolPartView(props: ToolPartViewProps): ReactNode {
  const { kind, name, value } = props.toolPart
  const t = usePartsText()
  const [isOpen, setOpen] = useState(props.isInitiallyOpen ?? false)
  return (
    <details className="part tool-part" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="row">
        {kind === 'call' ? <Wrench /> : <CornerDownRight />}
        <span className="muted">{t(kind === 'call' ? 'toolCall' : 'toolResult')}</span>
        <code className="truncate">{name}</code>
        <code className="muted truncate grow">{!isOpen && JSON.stringify(value).slice(0, MAX_PREVIEW_LENGTH)}</code>
        <ChevronRight />
      </summary>
      {isOpen && (
        <div className="part-body" tabIndex={0}>
          <JsonView value={value} />
        </div>
      )}
    </details>
  )
})

/** Displays the latest of `toolParts`, and the earlier ones on request. */
export function ToolPartList({ toolParts }: { toolParts: ToolPart[] }): ReactNode {
  const t = usePartsText()
  const [visibleCount, setVisibleCount] = useState(INITIAL_TOOL_PART_COUNT)
  const hiddenCount = Math.max(0, toolParts.length - visibleCount)
  return (
    <div className="tool-parts" role="group" aria-label={t('toolParts')}>
      {hiddenCount > 0 && (
        <Button size="small" onClick={() => setVisibleCount(visibleCount * 3)}>
          {t('moreParts', { count: hiddenCount })}
        </Button>
      )}
      {toolParts.slice(hiddenCount).map((toolPart, index) => (
        <ToolPartView key={hiddenCount + index} toolPart={toolPart} />
      ))}
    </div>
  )
}
