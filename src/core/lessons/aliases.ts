// An alias is a name in a lesson that stands for an agent which the learner selects, because ids differ between machines.
import type { LocalizedText } from '../common/localized-text'
import type { Flow } from '../trace/format/flow-schema'
import type { Lesson, LessonStep } from './lesson'
import { isShareableUrl, type AgentAlias } from './plan'

/** The id of the selected agent, by alias. */
export type AliasBindings = Record<string, string>

/** The fields of an entry in the agent list that an alias needs. */
interface ListedAgent {
  id: string
  kind: string
  name: LocalizedText
  url: string
  providedCard?: unknown
}

export const listFlowAgents = (flow: Flow | undefined): string[] =>
  flow?.nodes.flatMap((node) => (node.type === 'agent' ? [node.agent.toLowerCase()] : [])) ?? []

export function listStepAgents({ agents = [], faults, see }: LessonStep): string[] {
  const matchedParties = Object.values(see).flatMap(({ from, to }) => [from, to].filter((id) => id !== undefined))
  return [...agents, ...Object.keys(faults), ...matchedParties]
}

/** Returns the lesson's aliases, and one more for each of `agents` that has one of `ids`. */
export function addAliases(lesson: Lesson, ids: string[], agents: readonly ListedAgent[]): Record<string, AgentAlias> {
  const entries = agents
    .filter(({ id }) => ids.includes(id))
    .map(({ id, kind, name, url, providedCard }): [string, AgentAlias] => {
      // A hosted agent's port is of no use on another machine, and the endpoint of a provided card serves no card.
      const hasCardUrl = kind === 'remote' && !providedCard && isShareableUrl(url)
      return [id, { name, url: hasCardUrl ? url : undefined }]
    })
  return { ...Object.fromEntries(entries), ...lesson.aliases }
}

/** Returns `lesson` with each alias in `bindings` replaced by its agent's id. */
export function bindAliases(lesson: Lesson, bindings: AliasBindings): Lesson {
  const idByAlias = new Map(Object.entries(bindings))
  const resolveName = (name: string): string => idByAlias.get(name.toLowerCase()) ?? name
  const steps = lesson.steps.map((step) => {
    const faultEntries = Object.entries(step.faults).map(([name, faults]) => [resolveName(name), faults])
    const matcherEntries = Object.entries(step.see).map(([name, matcher]) => {
      const boundMatcher = { ...matcher }
      if (matcher.from) boundMatcher.from = resolveName(matcher.from)
      if (matcher.to) boundMatcher.to = resolveName(matcher.to)
      return [name, boundMatcher]
    })
    const agents = step.agents?.map(resolveName)
    return { ...step, agents, faults: Object.fromEntries(faultEntries), see: Object.fromEntries(matcherEntries) }
  })
  const flow = lesson.flow && {
    ...lesson.flow,
    nodes: lesson.flow.nodes.map((node) =>
      node.type === 'agent' ? { ...node, agent: resolveName(node.agent) } : node,
    ),
  }
  return { ...lesson, steps, flow }
}
