import type { ReactNode } from 'react'
import { severities, type Finding } from '../../../../core/protocol/rules/finding'
import { Badge, severityTones, toneIcons } from '../../../components'
import { useLocalize } from '../../../i18n/i18n'
import { useLogText } from './messages'

const MAX_TOOLTIP_FINDINGS = 10

/** Uses the colour and icon of the highest severity. */
export function FindingCountBadge({ findings }: { findings: Finding[] }): ReactNode {
  const t = useLogText()
  const localize = useLocalize()
  const highestSeverity = severities.find((severity) => findings.some((finding) => finding.severity === severity))
  if (!highestSeverity) return null
  const tone = severityTones[highestSeverity]
  return (
    <Badge
      tone={tone}
      icon={toneIcons[tone]}
      role="img"
      aria-label={t('findingCount', { count: findings.length })}
      title={findings
        .slice(0, MAX_TOOLTIP_FINDINGS)
        .map((finding) => localize(finding.text))
        .join('\n')}
    >
      {findings.length}
    </Badge>
  )
}
