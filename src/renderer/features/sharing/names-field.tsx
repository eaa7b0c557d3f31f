import type { ReactNode } from 'react'
import { parseStudentNames } from '../../../core/host-api/sharing'
import { Field, TextArea } from '../../components'
import type { DraftKey } from '../../state/drafts/draft-store'
import { useSharingText } from './messages'

/** The draft is kept after sharing starts, because the next lesson usually has the same class. */
export const namesDraftKey: DraftKey = ['app', 'sharing', 'names']

interface NamesFieldProps {
  rows: number
  value: string
  onValue(text: string): void
}

export function NamesField(props: NamesFieldProps): ReactNode {
  const t = useSharingText()
  const count = parseStudentNames(props.value).length
  return (
    <Field label={t('names')} hint={count > 0 ? t('nameCount', { count }) : t('namesHint')}>
      <TextArea {...props} />
    </Field>
  )
}
