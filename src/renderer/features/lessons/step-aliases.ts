// The aliases that the current step uses, and the agents that the learner has selected for them.
import { addAliases, listFlowAgents, listStepAgents } from '../../../core/lessons/aliases'
import type { Lesson } from '../../../core/lessons/lesson'
import type { AgentAlias } from '../../../core/lessons/plan'
import type { AgentEntry } from '../../../core/host-api/agent-entry'
import { useHostStore } from '../../host-client/host'
import type { LessonSession } from './lesson-session'

export interface StepAlias {
  aliasName: string
  alias: AgentAlias
  /** Undefined until the learner selects an agent, and after that agent is removed. */
  boundId?: string
}

/** A step that names a connected agent by its id gets an alias too, so that opening the step sends it no request. */
export function addConnectedAgentAliases(lesson: Lesson): Lesson {
  const connectedAgents = useHostStore.getState().agents.filter(({ kind }) => kind === 'remote')
  const ids = lesson.steps.flatMap(({ agents = [] }) => agents)
  return { ...lesson, aliases: addAliases(lesson, ids, connectedAgents) }
}

export function listStepAliases({ lesson, index, bindings = {} }: LessonSession, agents: AgentEntry[]): StepAlias[] {
  const steps = lesson.steps.slice(0, index + 1)
  const canvasAgents = steps.findLast((step) => step.agents)?.agents ?? listFlowAgents(lesson.flow)
  const names = [...canvasAgents, ...steps.slice(-1).flatMap(listStepAgents)]
  return Object.entries(lesson.aliases ?? {})
    .filter(([aliasName]) => names.includes(aliasName))
    .map(([aliasName, alias]) => ({
      aliasName,
      alias,
      boundId: agents.find(({ id }) => id === bindings[aliasName])?.id,
    }))
}

export const hasUnboundAlias = (session: LessonSession): boolean =>
  listStepAliases(session, useHostStore.getState().agents).some(({ boundId }) => !boundId)
