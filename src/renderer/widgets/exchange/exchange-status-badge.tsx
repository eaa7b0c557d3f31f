import { CircleCheck, CircleSlash, CircleX, LoaderCircle, Unplug, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ExchangeStatus } from '../../../core/trace/exchange-status'
import { Badge, StateBadge, stateStyles, useStateName, type Tone } from '../../components'
import { useLocalize } from '../../i18n/i18n'
import { useExchangeStatusText } from './messages'
import './exchange-status.css'

export interface StatusAppearance {
  tone: Tone
  icon: LucideIcon
  label: string
}

export function useStatusAppearance(status: ExchangeStatus): StatusAppearance {
  const t = useExchangeStatusText()
  const getStateName = useStateName()
  switch (status.kind) {
    case 'state':
      return { ...stateStyles[status.state], label: getStateName(status.state) }
    case 'status': {
      const { label } = status
      return status.status >= 400
        ? { tone: 'danger', icon: CircleX, label }
        : { tone: 'success', icon: CircleCheck, label }
    }
    case 'failure':
      if (status.cause === 'aborted') return { tone: 'neutral', icon: CircleSlash, label: t('aborted') }
      return { tone: 'danger', icon: Unplug, label: t(status.hasResponse ? 'interrupted' : 'noResponse') }
    case 'error':
      return { tone: 'danger', icon: CircleX, label: t('error') }
    case 'open':
      return { tone: 'accent', icon: LoaderCircle, label: t('open') }
  }
}

export function ExchangeStatusBadge({ outcome, isStatic }: { outcome: ExchangeStatus; isStatic?: boolean }): ReactNode {
  const localize = useLocalize()
  const { tone, icon, label } = useStatusAppearance(outcome)
  if (outcome.kind === 'state') return <StateBadge state={outcome.state} isStatic={isStatic} />
  if (outcome.kind === 'status' && outcome.status < 400) return <code className="http-status">{label}</code>
  return (
    <Badge tone={tone} icon={icon} title={outcome.kind === 'failure' ? localize(outcome.text) : undefined}>
      {label}
    </Badge>
  )
}
