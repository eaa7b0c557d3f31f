// Builds a recording from a card alone: each example of a skill completes a task with a placeholder artifact.
import { randomUUID } from 'node:crypto'
import { rpcCodec } from '../../../agents/server/card/served-codecs'
import { detectLanguage } from '../../../agents/shared/text/language'
import type { JsonObject } from '../../../core/common/json'
import { readCard, type Card, type Skill } from '../../../core/protocol/card/card'
import { textPart, type Part, type Task } from '../../../core/protocol/model'
import { createExchangeId, parties, type TraceRecord } from '../../../core/trace/format/record'
import { RECORDED_AGENT } from './recording'

/** `skill` is undefined for a card without examples, whose one response is used for every message. */
function createPlaceholderPart(card: Card, skill: Skill | undefined, example: string): Part {
  const name = skill?.name || card.name
  const text = {
    en: `This is a placeholder response from the mock of “${name}”.`,
    zh: `这是“${name}”的模拟给出的占位回复。`,
  }[detectLanguage(example || card.description)]
  const outputModes = skill?.outputModes?.length ? skill.outputModes : card.outputModes
  const isJsonOnly = outputModes.length > 0 && outputModes.every((mode) => /[/+]json\b/i.test(mode))
  return isJsonOnly ? { kind: 'data', data: { text }, mediaType: outputModes[0] } : textPart(text)
}

function createExchangeRecords(example: string, responsePart: Part): TraceRecord[] {
  const message = { messageId: randomUUID(), role: 'user' as const, parts: [textPart(example)] }
  const task: Task = {
    id: randomUUID(),
    contextId: randomUUID(),
    status: { state: 'completed', timestamp: new Date().toISOString() },
    artifacts: [{ artifactId: randomUUID(), parts: [responsePart] }],
    history: [],
  }
  const call = { operation: 'send', rpcId: 1 } as const
  const request = rpcCodec.encodeRequest({ operation: 'send', message }, { endpoint: 'http://localhost/' }, call.rpcId)
  const fields = { t: 0, id: createExchangeId() }
  return [
    { type: 'request', ...fields, protocol: 'a2a', from: parties.client, to: RECORDED_AGENT, ...request },
    { type: 'response', ...fields, status: 200, headers: [['Content-Type', 'application/json']] },
    { type: 'chunk', ...fields, text: JSON.stringify(rpcCodec.encodeEvent({ kind: 'task', task }, call)) },
    { type: 'end', ...fields },
  ]
}

/** If the card has no examples, `isCatchAll` is set and `records` has the one response to every message. */
export function createExampleRecords(cardJson: JsonObject): { records: TraceRecord[]; isCatchAll: boolean } {
  const { card } = readCard(cardJson)
  const records = card.skills.flatMap((skill) =>
    skill.examples.flatMap((example) => createExchangeRecords(example, createPlaceholderPart(card, skill, example))),
  )
  if (records.length > 0) return { records, isCatchAll: false }
  return { records: createExchangeRecords('', createPlaceholderPart(card, undefined, '')), isCatchAll: true }
}
