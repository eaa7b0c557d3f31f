// Builds a node's input from the payloads of its incoming edges.
import { getPartsText, textPart, type Artifact, type Part } from '../protocol/model'
import type { JsonObject } from '../common/json'
import { limits } from '../common/limits'
import { Problem } from '../common/problem'
import type { Flow, FlowEdge } from '../trace/format/flow-schema'
import { getFlowGraph } from './graph'
import { createStepInputTooLargeProblem } from './input-limits'
import { getStepOutput } from './run-snapshot'
import type { RunProgress, RunStep } from './run-progress'
import { getNodeSteps, getPredecessorSteps } from './step-index'

/** Matches any placeholder. Only `{{input}}`, `{{text}}` and `{{steps.ID}}` are valid. */
export const TEMPLATE_FIELD = /\{\{([^{}]*)\}\}/g

export const parseStepReference = (field: string): string | undefined => /^steps\.(.+)$/is.exec(field.trim())?.[1]

/** Called before `texts` are joined, which could exceed the maximum length of a string. */
function assertWithinInputLimit(texts: string[]): void {
  const totalLength = texts.reduce((length, text) => length + text.length, 0)
  if (totalLength > limits.stepInputBytes) throw createStepInputTooLargeProblem()
}

/** Substitutes in one pass, so that braces in an agent's output are not treated as placeholders. */
function renderTemplate(template: string, run: RunProgress, text: string): string {
  function getFieldValue(field: string): string {
    const node = parseStepReference(field)
    if (node === undefined) return field.trim().toLowerCase() === 'input' ? getPartsText(run.input) : text
    const step = getNodeSteps(run, node).findLast(({ state }) => state === 'completed')
    return step ? getStepOutput(step).text : ''
  }
  // `split` puts the captured field names at the odd indexes.
  const segments = template
    .split(TEMPLATE_FIELD)
    .map((segment, index) => (index % 2 ? getFieldValue(segment) : segment))
  assertWithinInputLimit(segments)
  return segments.join('')
}

/** A condition, approval or join forwards the artifacts of the agents that precede it. */
function collectArtifacts(run: RunProgress, step: RunStep): Artifact[] {
  const sourceSteps = new Set([step])
  for (const sourceStep of sourceSteps)
    if (!sourceStep.task) for (const predecessor of getPredecessorSteps(run, sourceStep)) sourceSteps.add(predecessor)
  return [...sourceSteps].flatMap((sourceStep) => getStepOutput(sourceStep).artifacts)
}

/** Returns the edge's payload, or undefined if `edge.from` has not run. */
function getEdgeParts(run: RunProgress, edge: FlowEdge): Part[] | undefined {
  const step = run.current.get(edge.from)
  if (!step) return undefined
  const { text, parts } = getStepOutput(step)
  const { carries } = edge
  const { nodes } = getFlowGraph(run.flow)
  if (carries?.kind === 'parts') return parts
  if (carries?.kind === 'template') return [textPart(renderTemplate(carries.template, run, text))]
  if (carries?.kind === 'artifact') {
    const requested = carries.artifact
    const artifacts = collectArtifacts(run, step)
    const artifact =
      artifacts.find(({ artifactId }) => artifactId === requested) ?? artifacts.find(({ name }) => name === requested)
    if (artifact) return artifact.parts
    const availableNames = artifacts.map(({ name, artifactId }) => name ?? artifactId).join(', ')
    throw new Problem({
      en: `"${edge.from}" produced no artifact named "${requested}". Its artifacts: ${availableNames || 'none'}.`,
      zh: `“${edge.from}”没有生成名为“${requested}”的产物。它生成的是：${availableNames || '无'}。`,
    })
  }
  if (!text) return parts
  // By default, only a handoff to an agent drops the other parts: a condition needs the data parts, and the user's
  // attachments must reach the first agent.
  const isTextOnly = carries || (nodes.get(edge.to)?.type === 'agent' && nodes.get(edge.from)?.type !== 'input')
  return [textPart(text), ...(isTextOnly ? [] : parts.filter((part) => part.kind !== 'text'))]
}

/** A later object's key replaces that of an earlier one. Returns undefined if no object has a key. */
function mergeMetadata(objects: (JsonObject | undefined)[]): JsonObject | undefined {
  const entries = objects.flatMap((object) => Object.entries(object ?? {}))
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}

const addPartMetadata = (part: Part, metadata: JsonObject | undefined): Part =>
  metadata ? { ...part, metadata: mergeMetadata([part.metadata, metadata]) } : part

const isEdgeToAgent = (flow: Flow, { to }: FlowEdge): boolean => getFlowGraph(flow).nodes.get(to)?.type === 'agent'

/** The metadata of the message that an agent receives through `edges`. */
export const buildMessageMetadata = (flow: Flow, edges: FlowEdge[]): JsonObject | undefined =>
  mergeMetadata(edges.filter((edge) => isEdgeToAgent(flow, edge)).map(({ metadata }) => metadata))

/** Concatenates the payloads of `edges` in order. The texts of several edges become paragraphs of one text part. */
export function buildNodeInput(run: RunProgress, edges: FlowEdge[]): Part[] {
  const payloads = edges.map((edge) => {
    const metadata = isEdgeToAgent(run.flow, edge) ? edge.partMetadata : undefined
    const parts = (getEdgeParts(run, edge) ?? []).map((part) => addPartMetadata(part, metadata))
    return { parts, metadata }
  })
  const allParts = payloads.flatMap(({ parts }) => parts)
  if (payloads.length === 1) return allParts

  const textPayloads = payloads.filter(({ parts }) => getPartsText(parts))
  const nonTextParts = allParts.filter((part) => part.kind !== 'text')
  if (textPayloads.length === 0) return nonTextParts
  const texts = textPayloads.map(({ parts }) => getPartsText(parts))
  assertWithinInputLimit(texts)
  const textMetadata = mergeMetadata(textPayloads.map(({ metadata }) => metadata))
  return [addPartMetadata(textPart(texts.join('\n\n')), textMetadata), ...nonTextParts]
}
