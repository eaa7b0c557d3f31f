import { useState, type ReactNode } from 'react'
import type { JsonObject } from '../../../../core/common/json'
import type { LocalizedText } from '../../../../core/common/localized-text'
import { getProblemText } from '../../../../core/common/problem'
import { getEdgeKey, type FlowEdge } from '../../../../core/trace/format/flow-schema'
import { Disclosure, Field, TextArea } from '../../../components'
import { metadataFields, parseMetadataText, type MetadataFieldName } from '../../../components/parts/composer-draft'
import { usePartsText } from '../../../components/parts/messages'
import { useLocalize } from '../../../i18n/i18n'
import { useDraft } from '../../../state/drafts/draft-store'
import { useEditorStore } from '../../../state/flows/editor-store'
import type { EdgeSettings } from '../model/flow-edits'
import { useCanvasStore } from '../model/flow-view-store'

interface EdgeMetadataProps {
  edge: FlowEdge
  updateEdgeSettings(change: EdgeSettings, field?: string): void
}

/** The text applies while the edge has `savedText`, so that an undo or another window's edit replaces it. */
interface MetadataDraft {
  text: string
  savedText: string
}

const formatMetadata = (metadata: JsonObject | undefined): string => (metadata ? JSON.stringify(metadata, null, 2) : '')

function tryParseMetadata(text: string, field: MetadataFieldName): { metadata?: JsonObject; problem?: LocalizedText } {
  try {
    return { metadata: parseMetadataText(text, field) }
  } catch (error) {
    return { problem: getProblemText(error) }
  }
}

function MetadataField({
  edge,
  field,
  updateEdgeSettings,
}: EdgeMetadataProps & { field: MetadataFieldName }): ReactNode {
  const t = usePartsText()
  const localize = useLocalize()
  const flowId = useEditorStore((editor) => editor.flowId)
  const readOnly = useCanvasStore((canvasState) => canvasState.readOnly)
  const [draft, setDraft] = useDraft<MetadataDraft | undefined>(['flow', flowId, field, getEdgeKey(edge)], undefined)
  const savedText = formatMetadata(edge[field])
  const text = !readOnly && draft?.savedText === savedText ? draft.text : savedText
  const { problem } = tryParseMetadata(text, field)

  function updateText(nextText: string): void {
    const result = tryParseMetadata(nextText, field)
    setDraft({ text: nextText, savedText: result.problem ? savedText : formatMetadata(result.metadata) })
    if (!result.problem) updateEdgeSettings({ [field]: result.metadata }, field)
  }

  return (
    <Field label={t(`${field}Field`)} error={problem && `${localize(problem)} ${t('metadataNotApplied')}`}>
      <TextArea mono rows={2} placeholder={'{ "key": "value" }'} value={text} onValue={updateText} />
    </Field>
  )
}

export function EdgeMetadata(props: EdgeMetadataProps): ReactNode {
  const t = usePartsText()
  const [isInitiallyOpen] = useState(() => metadataFields.some((field) => props.edge[field]))
  return (
    <Disclosure title={t('metadata')} open={isInitiallyOpen}>
      {metadataFields.map((field) => (
        <MetadataField key={field} field={field} {...props} />
      ))}
    </Disclosure>
  )
}
