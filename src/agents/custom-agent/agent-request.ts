import type { Language } from '../../core/common/localized-text'
import type { Part } from '../../core/protocol/model'

/** What the user asks of the agent in the current task. */
export interface AgentRequest {
  /** The task's first message as Markdown, followed by the answer to a scripted question if one was asked. */
  text: string
  /** What a delegate receives in this turn. */
  parts: Part[]
  language: Language
  /** Whether the task has already asked a question. */
  isResumed: boolean
}
