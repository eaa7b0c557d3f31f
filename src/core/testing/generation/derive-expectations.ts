import { isObject, type JsonObject } from '../../common/json'
import { isJsonNumber } from '../../common/json-number'
import { findDataValue } from '../../flow/condition'
import type { Part } from '../../protocol/model'
import { readToolPart } from '../../protocol/tool-parts'
import { expectedStates } from '../format/test-schema'
import type { TurnOutcome } from '../turn-outcome'
import { isStableText, selectStableFragments, type StabilityContext } from './stable-text'

const MAX_DATA_FIELDS = 4
const MAX_EXAMINED_KEYS = 100
const MAX_ARTIFACTS = 3
const SIMPLE_KEY = /^[\p{L}_][\p{L}_-]*$/u
/** Matches a word of a key in snake case. */
const VARIABLE_KEY = /(?:^|[_-])(?:ids?|uuid|token|nonce|key|hash|time|timestamp|date|day|at|cached?)(?:$|[_-])/i

const toListOrItem = <Item>(items: Item[]): Item | Item[] | undefined => (items.length > 1 ? items : items[0])

function isStableField(key: string, value: unknown, context: StabilityContext): boolean {
  if (!SIMPLE_KEY.test(key) || VARIABLE_KEY.test(key.replaceAll(/(?<=[a-z])(?=[A-Z])/g, '_'))) return false
  if (typeof value === 'string') return isStableText(value, context)
  if (isJsonNumber(value)) return isStableText(JSON.stringify(value).replace('-', ''), context)
  return typeof value === 'boolean'
}

function selectStableData(parts: Part[], context: StabilityContext): JsonObject | undefined {
  const keys = parts.flatMap((part) =>
    part.kind === 'data' && isObject(part.data) && !readToolPart(part) ? Object.keys(part.data) : [],
  )
  const fields = [...new Set(keys)]
    .slice(0, MAX_EXAMINED_KEYS)
    .map((key) => [key, findDataValue(parts, key)] as const)
    .filter(([key, value]) => isStableField(key, value, context))
  return fields.length > 0 ? Object.fromEntries(fields.slice(0, MAX_DATA_FIELDS)) : undefined
}

/** Whether the turn ended in a way that a test can expect. */
export const isReproducible = ({ state, noAnswerCause }: TurnOutcome): boolean =>
  !noAnswerCause && expectedStates.some((expectedState) => expectedState === state)

/** Returns the `expect` field of a turn. It checks the answer's content only if `isContentStable`. */
export function deriveExpectations(
  outcome: TurnOutcome,
  context: StabilityContext,
  isContentStable: boolean,
): JsonObject {
  const { state, text, parts, artifacts, findings } = outcome
  const artifactNames = artifacts
    .filter((artifact) => artifact.parts.length > 0)
    .flatMap(({ name }) => (name && isStableText(name, context) ? [name] : []))
  const content = isContentStable && {
    contains: toListOrItem(selectStableFragments(text, context)),
    data: selectStableData(parts, context),
    artifact: toListOrItem([...new Set(artifactNames)].slice(0, MAX_ARTIFACTS)),
  }
  // A warning can depend on timing, so only the absence of errors is expected.
  const hasError = findings.some(({ severity }) => severity === 'error')
  return { state, ...content, maxSeverity: hasError ? undefined : 'warning' }
}
