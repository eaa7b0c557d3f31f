// The list is kept after it has been graded, as it was pasted, so that a teacher can correct a line or add one.
import type { DraftKey } from '../../state/drafts/draft-store'

export const rosterDraftKey: DraftKey = ['app', 'grading', 'list']

export const testFileDraftKey: DraftKey = ['app', 'grading', 'test-file']
