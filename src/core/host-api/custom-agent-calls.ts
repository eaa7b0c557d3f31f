// The calls of the no-code form, and of the import and export of its agents.
import type { LocalizedText } from '../common/localized-text'
import type { ToolSecrets, ToolServer } from './custom-agent'

export interface TablePreview {
  columns: string[]
  rowCount: number
  firstRows: string[][]
}

export interface NotesPreview {
  noteCount: number
  firstNames: string[]
  /** Names the files that will not be searched. */
  warning?: LocalizedText
}

/** `id` is the agent that is being edited. A preview is refused while that agent has unapproved permissions. */
export interface CustomAgentCalls {
  'customAgents.previewTable'(request: { id?: string; path: string }): TablePreview
  'customAgents.previewNotes'(request: { id?: string; path: string }): NotesPreview
  /** Connects to the server, lists its tools and disconnects. `secrets` override the stored values. */
  'customAgents.previewServer'(request: { id?: string; previewId: string; server: ToolServer; secrets: ToolSecrets }): {
    name: string
    description: string
  }[]
  'customAgents.cancelPreview'(request: { previewId: string }): void
  /** Returns the names that have a stored value, by the result of `getSecretScope`. */
  'customAgents.listSecretNames'(agent: { id: string }): Record<string, string[]>
  /** `maskedCount` is the number of secret-looking values that were masked. */
  'customAgents.export'(request: { id: string; includesFiles: boolean; keepContent?: boolean }): {
    text: string
    maskedCount: number
  }
  /** Saves the agent under a new id, and approves none of its permissions. */
  'customAgents.import'(file: { fileName: string; text: string }): { id: string }
}
