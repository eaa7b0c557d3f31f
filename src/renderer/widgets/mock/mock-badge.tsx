import { Drama } from 'lucide-react'
import type { ReactNode } from 'react'
import { Badge } from '../../components'
import { useMockBadgeText } from './messages'

/** `enabled` marks an agent whose mock is switched on, and `answered` a response that came from a mock. */
export function MockBadge({ kind }: { kind: 'enabled' | 'answered' }): ReactNode {
  const t = useMockBadgeText()
  return (
    <Badge tone="warning" icon={Drama} title={t(`${kind}Hint`)}>
      {t(kind)}
    </Badge>
  )
}
