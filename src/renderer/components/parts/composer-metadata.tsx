import type { ReactNode } from 'react'
import { Field, TextArea } from '..'
import type { ComposerDraft } from './composer-draft'
import { usePartsText } from './messages'

interface ComposerMetadataProps {
  draft: ComposerDraft
  readOnly: boolean
  onChange(change: Partial<ComposerDraft>): void
}

/** One field for the message's metadata, and one for that of each part. */
export function ComposerMetadata({ draft, readOnly, onChange }: ComposerMetadataProps): ReactNode {
  const t = usePartsText()
  const { text, data, files } = draft
  const hasOnlyOtherParts = !text.trim() && (data !== undefined || files.length > 0)
  const fileMetadata = files.map((_, index) => draft.fileMetadata?.[index] ?? '')
  const renderField = (
    key: string,
    label: string,
    value: string | undefined,
    onValue: (json: string) => void,
  ): ReactNode => (
    <Field key={key} label={label}>
      <TextArea mono placeholder={'{ "key": "value" }'} readOnly={readOnly} value={value ?? ''} onValue={onValue} />
    </Field>
  )
  return (
    <div className="stack composer-metadata">
      {renderField('message', t('metadataField'), draft.metadata, (metadata) => onChange({ metadata }))}
      {!hasOnlyOtherParts &&
        renderField('text', t('textMetadataField'), draft.textMetadata, (textMetadata) => onChange({ textMetadata }))}
      {data !== undefined &&
        renderField('data', t('dataMetadataField'), draft.dataMetadata, (dataMetadata) => onChange({ dataMetadata }))}
      {files.map(({ filename }, index) =>
        renderField(`file ${index}`, t('fileMetadataField', { name: filename }), fileMetadata[index], (json) =>
          onChange({ fileMetadata: fileMetadata.with(index, json) }),
        ),
      )}
    </div>
  )
}
