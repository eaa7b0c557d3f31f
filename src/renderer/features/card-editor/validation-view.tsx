import type { ReactNode } from 'react'
import type { CardValidation, TextRange } from '../../../core/protocol/card/card-text'
import type { CardLayout, ConversionLoss } from '../../../core/protocol/codecs/json/convert-card'
import { Button, Notice } from '../../components'
import { useLocalize } from '../../i18n/i18n'
import { FindingList } from '../../widgets/findings/finding-list'
import { useCardEditorText } from './messages'

interface ValidationViewProps {
  validation: CardValidation
  onSelectRange(range: TextRange): void
}

export function ValidationView({ validation, onSelectRange }: ValidationViewProps): ReactNode {
  const t = useCardEditorText()
  const localize = useLocalize()
  if (validation.kind === 'syntax-error') {
    const { range, text } = validation
    const showButton = (
      <Button size="small" onClick={() => onSelectRange(range)}>
        {t('showError')}
      </Button>
    )
    return (
      <Notice tone="danger" title={t('position', { line: range.line, column: range.column })} action={showButton}>
        {localize(text)}
      </Notice>
    )
  }
  if (validation.findings.length === 0) return <Notice tone="success">{t('noFindings')}</Notice>
  const findings = validation.findings.map((finding) => ({
    ...finding,
    path: finding.path && `${t('line', { line: finding.range.line })}: ${finding.path}`,
  }))
  function showField(path: string): void {
    const finding = findings.find((candidate) => candidate.path === path)
    if (finding) onSelectRange(finding.range)
  }
  return <FindingList findings={findings} onShowField={showField} />
}

interface ConversionNoticeProps {
  layout: CardLayout
  losses: ConversionLoss[]
  onUndo(): void
}

export function ConversionNotice({ layout, losses, onUndo }: ConversionNoticeProps): ReactNode {
  const t = useCardEditorText()
  const localize = useLocalize()
  const undoButton = (
    <Button size="small" onClick={onUndo}>
      {t('undoConversion')}
    </Button>
  )
  return (
    <Notice tone={losses.length > 0 ? 'warning' : 'neutral'} title={t('converted', { layout })} action={undoButton}>
      <p>{t('agentUnchanged', { layout })}</p>
      <p>{t(losses.length > 0 ? 'lost' : 'nothingLost')}</p>
      {losses.map(({ path, text }) => (
        <p key={path} className="conversion-loss">
          <code>{path}</code> {localize(text)}
        </p>
      ))}
    </Notice>
  )
}
