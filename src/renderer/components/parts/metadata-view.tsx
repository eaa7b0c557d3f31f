import type { ReactNode } from 'react'
import type { Message } from '../../../core/protocol/model'
import { JsonView } from '..'
import { usePartsText } from './messages'

/** Displays the metadata of a message and of its parts. It renders nothing if there is none. */
export function MetadataView({ metadata, parts }: Pick<Message, 'metadata' | 'parts'>): ReactNode {
  const t = usePartsText()
  const partEntries = parts.flatMap((part, index) => (part.metadata ? [[`parts[${index}]`, part.metadata]] : []))
  const entries = [...(metadata ? [['message', metadata]] : []), ...partEntries]
  if (entries.length === 0) return null
  return (
    <div className="field">
      <span className="field-label">{t('metadata')}</span>
      <JsonView value={Object.fromEntries(entries)} />
    </div>
  )
}
