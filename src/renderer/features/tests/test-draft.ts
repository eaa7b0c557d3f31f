import { useState } from 'react'
import { createMask } from '../../../core/trace/masking/mask'
import { useDraft, type DraftKey } from '../../state/drafts/draft-store'

export interface TestDraft {
  text: string
  /** The stored text that the edit started from. */
  baseText: string
}

export const getTestDraftKey = (fileName: string): DraftKey => ['app', 'test-file', fileName]

/** The value of an `agent` field, in YAML or JSON. The text of a draft may not parse. */
const AGENT_FIELD = /(\bagent["']?\s*:\s*["']?)([^\s"']+)/g

const mask = createMask()

/** Other URLs are content, which stays exact. */
export const maskAgentFields = (text: string): string =>
  text.replaceAll(AGENT_FIELD, (_field, prefix: string, agent: string) => prefix + mask.maskTitle(agent))

/** A credential in an agent's URL exists only in the component's state. The stored draft has a placeholder. */
export function useTestDraft(fileName: string, storedText: string): [TestDraft, (text: string) => void] {
  const [draft, setDraft] = useDraft<TestDraft>(getTestDraftKey(fileName), { text: storedText, baseText: storedText })
  const [lastEdit, setLastEdit] = useState<{ text: string; maskedText: string }>()
  function setText(text: string): void {
    const maskedText = text === storedText ? text : maskAgentFields(text)
    setLastEdit({ text, maskedText })
    setDraft({ ...draft, text: maskedText })
  }
  // They differ if another window has edited the draft since, or if it was discarded.
  return [lastEdit?.maskedText === draft.text ? { ...draft, text: lastEdit.text } : draft, setText]
}
