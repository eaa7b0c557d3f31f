// Writes the conversations or the runs of a trace as a test file.
import type { Node } from 'yaml'
import type { JsonObject } from '../../common/json'
import type { Language, LocalizedText } from '../../common/localized-text'
import { createInvalidProblem } from '../../common/problem'
import { isJsonEqual } from '../../common/three-way-merge'
import { toStandardBase64 } from '../../common/bytes'
import { getPartsText, textPart, type Part } from '../../protocol/model'
import { readDecision } from '../../protocol/tool-confirmation'
import { isMasked } from '../../trace/masking/placeholder'
import type { Trace } from '../../trace/trace'
import { TEST_FILE_VERSION } from '../format/test-schema'
import type { KnownAgent } from './agent-reference'
import { deriveExpectations } from './derive-expectations'
import { readConversations } from './read-conversations'
import { readRuns, type KnownFlow } from './read-runs'
import type { RecordedTest, RecordedTurn } from './recorded-test'
import { shortenFragment } from './stable-text'
import { createYamlDocument, stringifyYaml } from './write-yaml'

export interface TestFileOptions {
  /** The language of the comments. */
  language: Language
  agents: readonly KnownAgent[]
  flows?: readonly KnownFlow[]
}

const comments = {
  noResult: {
    en: 'This turn had no result when it was recorded. Check the expected state.',
    zh: '录制时这一轮没有结果。请检查预期的状态。',
  },
  variable: {
    en: 'The answer can vary between runs, so its text is not checked. Add "contains" for what it must say.',
    zh: '每次运行的回答可能不同，因此不检查文本。可用 "contains" 写明必须出现的内容。',
  },
  masked: {
    en: 'A secret-looking value was masked in this turn. Replace it with a value for testing.',
    zh: '这一轮中疑似密钥的值已被遮盖。请换成测试用的值。',
  },
} satisfies Record<string, LocalizedText>

function toPartFields(part: Part): JsonObject {
  const { kind: _kind, ...fields } = part
  if (part.kind !== 'file' || part.bytes === undefined) return fields
  const { filename, mediaType, metadata } = part
  const base64 = toStandardBase64(part.bytes).replaceAll(/\s/g, '')
  return { filename, mediaType, metadata, raw: base64.padEnd(Math.ceil(base64.length / 4) * 4, '=') }
}

/** Uses `send` and `data` for the leading parts that need no other field, so the parts keep their order. */
function toMessageFields(recordedParts: Part[]): JsonObject {
  const [firstDecision, ...otherDecisions] = recordedParts.map(readDecision)
  const isDecision = firstDecision !== undefined && otherDecisions.every((decision) => decision === firstDecision)
  const parts = isDecision ? [textPart(firstDecision ? 'yes' : 'no')] : [...recordedParts]
  const isPlain = ({ mediaType, metadata }: Part): boolean => mediaType === undefined && metadata === undefined
  const fields: JsonObject = {}
  if (parts[0]?.kind === 'text' && parts[0].text && isPlain(parts[0])) {
    fields.send = parts[0].text
    parts.shift()
  }
  if (parts[0]?.kind === 'data' && isPlain(parts[0])) {
    fields.data = parts[0].data
    parts.shift()
  }
  return { ...fields, parts: parts.length > 0 ? parts.map(toPartFields) : undefined }
}

function toTurnFields({ turns }: RecordedTest, ids: string[]): JsonObject[] {
  const sentParts = turns.flatMap(({ parts }) => parts)
  const sentData = sentParts.flatMap((part) => (part.kind === 'data' ? [JSON.stringify(part.data)] : []))
  const sentText = [...turns.map(({ parts }) => getPartsText(parts)), ...sentData].join('\n')
  return turns.map(({ parts, outcome, isContentVariable, ...options }) => ({
    ...toMessageFields(parts),
    ...options,
    expect: outcome ? deriveExpectations(outcome, { sentText, ids }, !isContentVariable) : { state: 'completed' },
  }))
}

function selectComment({ outcome, isContentVariable, ...message }: RecordedTurn): LocalizedText | undefined {
  if (isMasked(JSON.stringify(message))) return comments.masked
  if (!outcome) return comments.noResult
  return isContentVariable ? comments.variable : undefined
}

/** Names each test after its first message. */
function createTestNames(tests: RecordedTest[]): string[] {
  const names = new Set<string>()
  for (const { turns } of tests) {
    const text = shortenFragment(getPartsText(turns[0]?.parts ?? []))
    const baseName =
      text
        .toWellFormed()
        .replaceAll(/[\s\p{Cc}]+/gu, ' ')
        .trim() || 'test'
    let name = baseName
    for (let ordinal = names.size + 1; names.has(name); ordinal++) name = `${baseName} (${ordinal})`
    names.add(name)
  }
  return [...names]
}

/** `trace` must have been masked for export. Throws an `invalid` Problem if it has no message. */
export function writeTestFile(trace: Trace, { language, agents, flows = [] }: TestFileOptions): string {
  const runs = readRuns(trace, flows)
  const tests = runs.length > 0 ? runs : readConversations(trace, agents)
  if (tests.length === 0)
    throw createInvalidProblem(
      'The trace has no message to an agent, so there is nothing to test.',
      '这条追踪记录中没有发给智能体的消息，因此无法生成测试。',
    )
  const ids = trace.tasks.flatMap(({ id, contextId }) => [id ?? [], contextId ?? []].flat())
  const names = createTestNames(tests)
  const settings = tests.map(({ turns: _turns, ...fields }) => fields)
  const sharedSettings = settings.every((fields) => isJsonEqual(fields, settings[0])) ? settings[0] : undefined
  const document = createYamlDocument({
    version: TEST_FILE_VERSION,
    ...sharedSettings,
    tests: tests.map((test, index) => ({
      name: names[index],
      ...(sharedSettings ? {} : settings[index]),
      turns: toTurnFields(test, ids),
    })),
  })
  for (const [testIndex, { turns }] of tests.entries())
    for (const [turnIndex, turn] of turns.entries()) {
      const comment = selectComment(turn)
      const node = document.getIn(['tests', testIndex, 'turns', turnIndex]) as Node
      if (comment) node.commentBefore = ` ${comment[language]}`
    }
  return stringifyYaml(document)
}
