import { useState, type ReactNode } from 'react'
import { Notice } from '../../components'
import { getDraft, type DraftKey } from '../../state/drafts/draft-store'
import { useDraftText } from './messages'

/** Displayed in a dialog that opens with a draft, whose values could be mistaken for the saved ones. */
export function RestoredDraftNotice({ draftKey }: { draftKey: DraftKey }): ReactNode {
  const t = useDraftText()
  const [wasRestored] = useState(() => getDraft(draftKey) !== undefined)
  return wasRestored && <Notice>{t('restored')}</Notice>
}
