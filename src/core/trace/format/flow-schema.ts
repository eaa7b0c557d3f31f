// The flow file: docs/flows.md.
import * as z from 'zod'
import { isJsonNumber, roundToDouble, type JsonNumber } from '../../common/json-number'
import { metadataSchema } from '../../protocol/metadata-schema'
import { taskStates } from '../../protocol/model'
import { normalizeKeyword, createKeywordSchema } from '../../common/keyword'
import { limits } from '../../common/limits'

export const FLOW_VERSION = 1

const normalizeDiscriminator = <T extends z.ZodType>(discriminator: string, union: T) =>
  z.preprocess((value) => {
    const fields = value as Record<string, unknown> | null
    return typeof fields?.[discriminator] === 'string'
      ? { ...fields, [discriminator]: normalizeKeyword(fields[discriminator]) }
      : value
  }, union)

const idSchema = z.lazy(() => z.string().trim().min(1).max(200))

export const comparisonOperators = ['contains', 'equals', 'starts-with', 'greater-than', 'less-than', 'exists'] as const

const conditionSchema = z.lazy(() => {
  const comparisonFields = {
    op: createKeywordSchema(comparisonOperators),
    value: z.union([z.string(), z.custom<JsonNumber>(isJsonNumber), z.boolean()]).optional(),
  }
  return normalizeDiscriminator(
    'on',
    z.discriminatedUnion('on', [
      z.strictObject({ on: z.literal('state'), is: createKeywordSchema(taskStates) }),
      z.strictObject({ on: z.literal('text'), ...comparisonFields }),
      z.strictObject({ on: z.literal('data'), path: z.string().trim().min(1), ...comparisonFields }),
    ]),
  )
})

const nodeSchema = z.lazy(() => {
  const coordinateSchema = z.preprocess(roundToDouble, z.number())
  const nodeFields = {
    id: idSchema,
    label: z.string().optional(),
    position: z.object({ x: coordinateSchema, y: coordinateSchema }).optional(),
  }
  return normalizeDiscriminator(
    'type',
    z.discriminatedUnion('type', [
      z.strictObject({ ...nodeFields, type: z.literal('input') }),
      z.strictObject({ ...nodeFields, type: z.literal('agent'), agent: z.string().trim().min(1) }),
      z.strictObject({ ...nodeFields, type: z.literal('condition'), when: conditionSchema }),
      z.strictObject({ ...nodeFields, type: z.literal('approval'), question: z.string().optional() }),
      z.strictObject({ ...nodeFields, type: z.literal('join') }),
      z.strictObject({ ...nodeFields, type: z.literal('output') }),
    ]),
  )
})

const edgePayloadSchema = z.lazy(() =>
  normalizeDiscriminator(
    'kind',
    z.discriminatedUnion('kind', [
      z.strictObject({ kind: z.literal('text') }),
      z.strictObject({ kind: z.literal('parts') }),
      /** `artifact` is a name or an id. */
      z.strictObject({ kind: z.literal('artifact'), artifact: z.string().trim().min(1) }),
      /** `{{input}}` is the flow's input, `{{text}}` the source node's text, `{{steps.ID}}` a node's text. */
      z.strictObject({ kind: z.literal('template'), template: z.string() }),
    ]),
  ),
)

const edgeSchema = z.lazy(() =>
  z.strictObject({
    from: idSchema,
    to: idSchema,
    /** Only for an edge from a condition or an approval. The default is `yes`. */
    branch: createKeywordSchema(['yes', 'no']).optional(),
    /** The default is the source node's text. */
    carries: edgePayloadSchema.optional(),
    /** The metadata of the message to the agent at `to`. */
    metadata: metadataSchema.optional(),
    /** Added to the metadata of each part that the edge carries to the agent at `to`. */
    partMetadata: metadataSchema.optional(),
    breakpoint: z.boolean().optional(),
    /** Marks the edge that closes a loop, and limits how many times a run may take it. */
    maxLoops: z.int().min(1).max(1000).optional(),
  }),
)

/** The Chinese texts of a starter flow. A user's flow has its texts in one language. */
const translationSchema = z.lazy(() =>
  z.strictObject({
    name: z.string().optional(),
    description: z.string().optional(),
    example: z.string().optional(),
    labels: z.record(z.string(), z.string()).optional(),
  }),
)

export const flowSchema = z.lazy(() =>
  z.strictObject({
    version: z.literal(FLOW_VERSION),
    name: z.string().trim().min(1),
    description: z.string().optional(),
    /** A suggested input. */
    example: z.string().optional(),
    zh: translationSchema.optional(),
    nodes: z.array(nodeSchema).max(limits.flowNodes),
    edges: z.array(edgeSchema).max(limits.flowNodes * 20),
  }),
)

export type Flow = z.output<typeof flowSchema>
export type FlowNode = Flow['nodes'][number]
export type FlowEdge = Flow['edges'][number]
export type Condition = z.output<typeof conditionSchema>
export type EdgePayload = z.output<typeof edgePayloadSchema>

export const getEdgeKey = ({ from, to, branch }: FlowEdge): string => JSON.stringify([from, to, branch ?? 'yes'])
