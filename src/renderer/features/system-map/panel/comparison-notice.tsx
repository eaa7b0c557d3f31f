// Lists the fields that a message's sender dropped, renamed or changed.
import type { ReactNode } from 'react'
import { formatExcerpt } from '../../../../core/common/json-fields'
import type { MessageComparison } from '../../../../core/trace/system-map/call-messages'
import type { FieldDifference } from '../../../../core/trace/system-map/field-comparison'
import { Notice, usePartyName } from '../../../components'
import { useMapText } from '../common/messages'

const MAX_LISTED_DIFFERENCES = 8

function DifferenceItem({ path, value, newValue, newPath }: FieldDifference): ReactNode {
  const t = useMapText()
  if (newPath)
    return (
      <li>
        {t('renamed')}{' '}
        <code>
          {path} → {newPath}
        </code>
      </li>
    )
  return (
    <li>
      {t(newValue === undefined ? 'dropped' : 'changed')}{' '}
      <code>
        {path}: {formatExcerpt(value)}
        {newValue !== undefined && ` → ${formatExcerpt(newValue)}`}
      </code>
    </li>
  )
}

/** `title` names the message that was compared. */
export function ComparisonNotice({ title, comparison }: { title: string; comparison?: MessageComparison }): ReactNode {
  const t = useMapText()
  const getPartyName = usePartyName()
  if (!comparison?.differences.length) return null
  const { source, differences } = comparison
  const name = getPartyName(source.side === 'request' ? source.exchange.caller : source.exchange.callee)
  return (
    <Notice tone="warning" title={title}>
      <p>{t(`differs-${source.side}`, { name })}</p>
      <ul className="map-differences">
        {differences.slice(0, MAX_LISTED_DIFFERENCES).map((difference) => (
          <DifferenceItem key={difference.path} {...difference} />
        ))}
      </ul>
      {differences.length > MAX_LISTED_DIFFERENCES &&
        t('moreFields', { count: differences.length - MAX_LISTED_DIFFERENCES })}
    </Notice>
  )
}
