// The draft of a message. Its files are a separate draft, so that a keystroke does not save them again.
import { useShallow } from 'zustand/react/shallow'
import type { FilePart } from '../../../core/protocol/model'
import { emptyDraft, type ComposerDraft, type ComposerDraftState } from '../../components/parts/composer-draft'
import { checkConnection } from '../../host-client/check-connection'
import { getDraft, setDraft, useDraftStore, type DraftKey } from './draft-store'

export const getMessageDraft = (key: DraftKey): ComposerDraft => ({
  text: getDraft<string>([...key, 'text']) ?? '',
  data: getDraft<string>([...key, 'data']),
  metadata: getDraft<string>([...key, 'metadata']),
  textMetadata: getDraft<string>([...key, 'part-metadata']),
  dataMetadata: getDraft<string>([...key, 'data-metadata']),
  fileMetadata: getDraft<string[]>([...key, 'file-metadata']),
  files: getDraft<FilePart[]>([...key, 'files']) ?? emptyDraft.files,
})

export function setMessageDraft(key: DraftKey, draft: ComposerDraft): void {
  const { text, data, metadata, files } = draft
  setDraft([...key, 'text'], text || undefined)
  setDraft([...key, 'data'], data)
  setDraft([...key, 'metadata'], metadata)
  setDraft([...key, 'part-metadata'], draft.textMetadata)
  setDraft([...key, 'data-metadata'], draft.dataMetadata)
  setDraft([...key, 'file-metadata'], draft.fileMetadata)
  setDraft([...key, 'files'], files.length > 0 ? files : undefined)
}

export function useMessageDraft(key: DraftKey): ComposerDraftState {
  const draft = useDraftStore(useShallow(() => getMessageDraft(key)))
  return [
    draft,
    (update) => {
      const nextDraft = update(getMessageDraft(key))
      // A message that has been sent is cleared even if the connection was lost since.
      if (nextDraft === emptyDraft || checkConnection()) setMessageDraft(key, nextDraft)
    },
  ]
}
