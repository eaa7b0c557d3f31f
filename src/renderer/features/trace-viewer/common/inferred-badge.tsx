import { CircleQuestionMark } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Exchange } from '../../../../core/trace/exchange'
import { isCauseInferred } from '../../../../core/trace/exchange-summary'
import { parties } from '../../../../core/trace/format/record'
import { useLogText } from './messages'

function getHintKey({ caller, isCallerInferred }: Exchange): `inferred${'Ancestor' | 'Caller' | 'Parent'}Hint` {
  if (caller === parties.unknown) return 'inferredAncestorHint'
  return isCallerInferred ? 'inferredCallerHint' : 'inferredParentHint'
}

/** Marks an exchange whose caller or parent is not a recorded fact. */
export function InferredBadge({ exchange }: { exchange: Exchange }): ReactNode {
  const t = useLogText()
  if (!isCauseInferred(exchange)) return null
  return (
    <span className="log-count log-inferred" title={t(getHintKey(exchange))}>
      <CircleQuestionMark />
      {t('inferred')}
    </span>
  )
}
