// What the generator reads from a trace, before it is written as a test.
import type { Part } from '../../protocol/model'
import type { Exchange } from '../../trace/exchange'
import type { TestFields, TurnFields } from '../format/test-schema'
import type { TurnOutcome } from '../turn-outcome'

export interface RecordedTurn extends Pick<TurnFields, 'metadata' | 'requestMetadata' | 'stream' | 'newTask' | 'node'> {
  parts: Part[]
  /** Undefined if the turn has no result that can be repeated, for example because the user canceled it. */
  outcome?: TurnOutcome
  /** True if the text of the answer can differ in the next run: it came from a model, or from an edited run. */
  isContentVariable: boolean
}

export interface RecordedTest extends Pick<TestFields, 'agent' | 'flow' | 'inlineFlow' | 'language'> {
  turns: RecordedTurn[]
}

export const usesModelOrSearch = ({ request, children }: Exchange): boolean =>
  request.protocol === 'model' || request.protocol === 'search' || children.some(usesModelOrSearch)
