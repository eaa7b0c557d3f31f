import { useImperativeHandle, useMemo, useRef, type CSSProperties, type ReactNode, type Ref } from 'react'
import type { TextRange } from '../../../core/protocol/card/card-text'
import type { Tone } from '../../components'
import { useCardEditorText } from './messages'

export interface CardTextAreaHandle {
  selectRange(range: TextRange): void
}

interface CardTextAreaProps {
  text: string
  onText(text: string): void
  /** The lines to highlight. */
  markers: { line: number; tone: Tone }[]
  ref: Ref<CardTextAreaHandle>
}

/** A text area with line numbers. It is as large as its text, so that one container scrolls both. */
export function CardTextArea({ text, onText, markers, ref }: CardTextAreaProps): ReactNode {
  const t = useCardEditorText()
  const containerRef = useRef<HTMLDivElement>(null)
  const textAreaRef = useRef<HTMLTextAreaElement>(null)
  const lineCount = text.split('\n').length
  const lineNumbers = useMemo(() => Array.from({ length: lineCount }, (_, index) => index + 1).join('\n'), [lineCount])
  useImperativeHandle(ref, () => ({
    selectRange({ offset, length, line }) {
      const container = containerRef.current
      const textArea = textAreaRef.current
      if (!container || !textArea) return
      textArea.setSelectionRange(offset, offset + length)
      textArea.focus({ preventScroll: true })
      const lineHeight = Number.parseFloat(getComputedStyle(textArea).lineHeight)
      container.scrollTo({ top: line * lineHeight - container.clientHeight / 2 })
    },
  }))
  return (
    <div className="card-text" ref={containerRef}>
      <div className="card-text-content">
        {markers.map(({ line, tone }, index) => (
          <span key={index} className="card-text-marker" data-tone={tone} style={{ '--line': line } as CSSProperties} />
        ))}
        <div className="card-text-gutter" aria-hidden>
          {lineNumbers}
        </div>
        <textarea
          ref={textAreaRef}
          aria-label={t('cardJson')}
          value={text}
          wrap="off"
          spellCheck={false}
          onChange={(event) => onText(event.target.value)}
        />
      </div>
    </div>
  )
}
