// What an agent file may export and yield.
import * as z from 'zod'
import { isObject, type JsonObject } from '../../core/common/json'
import { toLocalizedText, type LocalizedText } from '../../core/common/localized-text'
import { createInvalidProblem } from '../../core/common/problem'
import { parseWithSchema } from '../../core/common/schema'
import type { AgentDefinition, AgentOutput } from '../shared/agent-definition'
import { createDefaultCard } from '../shared/default-card'

/** The fields of a definition that are data. */
export type DefinitionFields = Pick<
  AgentDefinition,
  'title' | 'port' | 'rpcPath' | 'card' | 'chineseCard' | 'tutorialDialect'
>

/** These need the server's own objects or a synchronous result, and neither can cross a thread boundary. */
const BUILT_IN_FIELDS = ['reply', 'routes', 'start', 'cancelWaiting']

const requiredText = z.string().trim().min(1)
const strings = z.array(z.string())
const skillTexts = { name: requiredText, description: requiredText, examples: strings.optional() }

const definitionSchema = z.object({
  title: z
    .union([requiredText.transform(toLocalizedText), z.object({ en: requiredText, zh: requiredText })])
    .optional(),
  port: z.int().min(0).max(65_535).default(0),
  rpcPath: z
    .string()
    .regex(/^(\/[\w.~-]+)+$|^\/$/)
    .optional(),
  tutorialDialect: z.boolean().optional(),
  card: z.strictObject({
    name: requiredText,
    description: requiredText.optional(),
    streaming: z.boolean().optional(),
    skills: z.array(z.strictObject({ id: requiredText, ...skillTexts, tags: strings.default(['custom']) })).optional(),
    inputModes: strings.min(1).optional(),
    outputModes: strings.min(1).optional(),
  }),
  chineseCard: z
    .strictObject({
      name: requiredText.optional(),
      description: requiredText,
      skills: z.record(z.string(), z.strictObject(skillTexts)).default({}),
    })
    .optional(),
})

const jsonObject = z.record(z.string(), z.unknown()) satisfies z.ZodType<JsonObject>
const partFields = { mediaType: z.string().optional(), metadata: jsonObject.optional() }
const parts = z.array(
  z.discriminatedUnion('kind', [
    z.strictObject({ kind: z.literal('text'), text: z.string(), ...partFields }),
    z.strictObject({ kind: z.literal('data'), data: z.unknown().nonoptional(), ...partFields }),
    z
      .strictObject({
        kind: z.literal('file'),
        bytes: z.base64().optional(),
        url: z.string().optional(),
        filename: z.string().optional(),
        ...partFields,
      })
      .refine(({ bytes, url }) => (bytes === undefined) !== (url === undefined), 'must have either "bytes" or "url"'),
  ]),
)

// resources/agent-worker.ts relies on any string being a valid `text`, and any JSON value a valid `data`.
const outputSchema: z.ZodType<AgentOutput> = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('progress'), text: z.string().optional() }),
  z.strictObject({
    kind: z.literal('artifact'),
    id: z.string().min(1),
    parts,
    name: z.string().optional(),
    metadata: jsonObject.optional(),
    last: z.boolean().optional(),
    replace: z.boolean().optional(),
  }),
  z.strictObject({
    kind: z.literal('ask'),
    parts: parts.min(1),
    state: z.enum(['input-required', 'auth-required']).optional(),
  }),
  z.strictObject({ kind: z.literal('reject'), text: z.string() }),
  z.strictObject({ kind: z.literal('cancel'), text: z.string() }),
  z.strictObject({ kind: z.literal('remember'), memory: jsonObject }),
])

/** Returns the fields of a file's default export, with their defaults. Throws a `Problem` that names the field. */
export function parseDefinitionFields(exported: unknown): DefinitionFields {
  if (!isObject(exported))
    throw createInvalidProblem(
      'The default export must be an object with "card" and "answer".',
      '默认导出必须是包含“card”和“answer”的对象。',
    )
  const builtInField = BUILT_IN_FIELDS.find((field) => field in exported)
  if (builtInField)
    throw createInvalidProblem(
      `"${builtInField}" is available only to built-in agents.`,
      `“${builtInField}”仅适用于内置智能体。`,
    )
  const { title, card, ...fields } = parseWithSchema(definitionSchema, exported)
  const { name } = card
  return {
    ...fields,
    title: title ?? { en: name, zh: fields.chineseCard?.name ?? name },
    card: { ...createDefaultCard(name, card.description), ...card },
  }
}

const OUTPUT_EXAMPLE = "{ kind: 'artifact', id: 'reply', parts: [{ kind: 'text', text }], last: true }"

export const yieldAdvice: LocalizedText = {
  en: `To reply with text, yield ${OUTPUT_EXAMPLE}.`,
  zh: `要回复文本，请 yield ${OUTPUT_EXAMPLE}。`,
}

const compiledOutputSchema = z.compile(outputSchema)

/** Throws a `Problem` that names the invalid field. */
export const parseOutput = (value: unknown): AgentOutput =>
  parseWithSchema(compiledOutputSchema, value, ({ path, text }) => {
    const advice = path.length > 0 ? { en: '', zh: '' } : { en: ` ${yieldAdvice.en}`, zh: yieldAdvice.zh }
    return {
      en: `"answer" yielded an invalid value. ${text.en}${advice.en}`,
      zh: `“answer”产出了无效的值。${text.zh}${advice.zh}`,
    }
  })
