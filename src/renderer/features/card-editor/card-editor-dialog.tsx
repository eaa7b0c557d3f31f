import { ArrowLeftRight, Download } from 'lucide-react'
import { useDeferredValue, useMemo, useRef, useState, type ReactNode } from 'react'
import { validateCardText } from '../../../core/protocol/card/card-text'
import {
  cardLayouts,
  convertCard,
  detectCardLayout,
  type CardLayout,
  type ConversionLoss,
} from '../../../core/protocol/codecs/json/convert-card'
import { Button, Dialog, Notice, ProblemNotice, saveFile, severityTones, useAsyncAction } from '../../components'
import { formatCardText, type CardEditorProps } from '../../state/workspace/agent-source'
import { getDraft, useDraft } from '../../state/drafts/draft-store'
import { CardTextArea, type CardTextAreaHandle } from './card-text-area'
import { useCardEditorText } from './messages'
import { ConversionNotice, ValidationView } from './validation-view'
import './card-editor.css'

const templateText = formatCardText({
  name: 'My agent',
  description: 'What it does.',
  version: '1.0.0',
  supportedInterfaces: [{ url: 'http://localhost:9999/', protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
  capabilities: { streaming: false },
  defaultInputModes: ['text/plain'],
  defaultOutputModes: ['text/plain'],
  skills: [{ id: 'answer', name: 'Answer', description: 'Answers a question.', tags: ['example'] }],
})

interface AppliedConversion {
  layout: CardLayout
  losses: ConversionLoss[]
  originalText: string
  convertedText: string
}

export function CardEditorDialog({ source, onCard, onClose }: CardEditorProps): ReactNode {
  const { draftKey, fileName } = source
  const t = useCardEditorText()
  // A text area's offsets count each line break as one character.
  const initialText = useMemo(() => source.text?.replaceAll(/\r\n?/g, '\n') ?? templateText, [source.text])
  const [text, setText] = useDraft(draftKey, initialText)
  const [restoredText] = useState(() => getDraft<string>(draftKey))
  const [conversion, setConversion] = useState<AppliedConversion>()
  const connectAction = useAsyncAction()
  const textAreaRef = useRef<CardTextAreaHandle>(null)
  const validatedText = useDeferredValue(text)
  const validation = useMemo(() => validateCardText(validatedText), [validatedText])
  const json = validation.kind === 'card' ? validation.json : undefined
  const markers =
    validation.kind === 'card'
      ? validation.findings.map(({ range, severity }) => ({ line: range.line, tone: severityTones[severity] }))
      : [{ line: validation.range.line, tone: 'danger' as const }]

  function convertText(layout: CardLayout): void {
    if (!json) return
    const { card, losses } = convertCard(json, layout)
    const convertedText = formatCardText(card)
    setText(convertedText)
    setConversion({ layout, losses, originalText: text, convertedText })
  }

  const discardButton = (
    <Button size="small" onClick={() => setText(initialText)}>
      {t('discard')}
    </Button>
  )
  const footer = (
    <>
      <ProblemNotice problem={connectAction.problem} />
      <div className="row grow">
        {cardLayouts.map((layout) => (
          <Button
            key={layout}
            icon={ArrowLeftRight}
            disabled={!json || detectCardLayout(json) === layout}
            onClick={() => convertText(layout)}
          >
            {t('convert', { layout })}
          </Button>
        ))}
      </div>
      <Button icon={Download} onClick={() => saveFile(fileName ?? 'agent-card.json', text, 'application/json')}>
        {t('saveFile')}
      </Button>
      <Button type="submit" variant="primary" disabled={!json}>
        {t('useCard')}
      </Button>
    </>
  )
  return (
    <Dialog
      className="card-editor"
      title={fileName ?? t('title')}
      description={t('description')}
      footer={footer}
      onClose={onClose}
      onSubmit={() => connectAction.start(async () => json && onCard(json))}
    >
      <CardTextArea ref={textAreaRef} text={text} onText={setText} markers={markers} />
      <section className="card-validation" aria-label={t('validation')}>
        {text === restoredText && text !== initialText && <Notice action={discardButton}>{t('restored')}</Notice>}
        {conversion?.convertedText === text && (
          <ConversionNotice {...conversion} onUndo={() => setText(conversion.originalText)} />
        )}
        <ValidationView validation={validation} onSelectRange={(range) => textAreaRef.current?.selectRange(range)} />
      </section>
    </Dialog>
  )
}
