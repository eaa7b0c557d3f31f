// What the card editor and the registry browser exchange with the Connect dialog, which is another feature.
import { requireCardEndpoint } from '../../../core/client/discovery/provided-card'
import type { AgentAddress } from '../../../core/client/connection/agent-address'
import type { JsonObject } from '../../../core/common/json'
import type { DraftKey } from '../../../core/host-api/drafts'

export type AgentSource = Pick<AgentAddress, 'url' | 'providedCard'>

export const toAgentSource = (agent: string | JsonObject): AgentSource =>
  typeof agent === 'string' ? { url: agent } : { url: requireCardEndpoint(agent), providedCard: agent }

/** The text that the card editor starts from. Without `text`, it starts from a template. */
export interface CardSource {
  draftKey: DraftKey
  text?: string
  fileName?: string
}

export interface CardEditorProps {
  source: CardSource
  /** The editor displays an error that this throws, and stays open. */
  onCard(card: JsonObject): void
  onClose(): void
}

export interface RegistryBrowserProps {
  /** Called with an agent's own address, or with a card that the registry holds. */
  onSelect(agent: string | JsonObject): void
  onClose(): void
}

export const newCardSource: CardSource = { draftKey: ['app', 'card-editor'] }

export const createFileCardSource = (fileName: string, text: string): CardSource => ({
  draftKey: ['app', 'card-editor', fileName],
  text,
  fileName,
})

export const formatCardText = (card: JsonObject): string => `${JSON.stringify(card, null, 2)}\n`
