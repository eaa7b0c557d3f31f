// The field of the selected record that a link, such as one in a lesson, refers to.
import { useEffect, useRef, type RefObject } from 'react'
import { useTraceViewStore } from '../../../state/trace-view/trace-view-context'
import type { RecordField } from '../../../state/trace-view/trace-view-store'

const useSelectedField = (): RecordField | undefined =>
  useTraceViewStore(({ selection }) => (selection?.kind === 'record' ? selection.field : undefined))

export function useSelectedFieldName(format: RecordField['format']): string | undefined {
  const field = useSelectedField()
  return field?.format === format ? field.name : undefined
}

/** Returns the ref of the element in which to scroll to the `data-selected` lines, each time that a field is selected. */
export function useScrollToSelectedField(): RefObject<HTMLDivElement | null> {
  const contentRef = useRef<HTMLDivElement>(null)
  const field = useSelectedField()
  useEffect(() => {
    const content = contentRef.current
    if (!field || !content) return
    const lines = [...content.querySelectorAll('[data-selected=true]')]
    // This scrolls no further than needed to show every line, or else as many as fit from the first one.
    lines.at(-1)?.scrollIntoView({ block: 'nearest' })
    lines[0]?.scrollIntoView({ block: 'nearest' })
    return () => content.closest('.inspector-scroll')?.scrollTo({ top: 0 })
  }, [field])
  return contentRef
}
