// Sets up the window for one step of a lesson.
import { FLOW_VERSION, type Flow } from '../../../core/trace/format/flow-schema'
import type { AgentEntry } from '../../../core/host-api/agent-entry'
import type { Lesson, LessonStep } from '../../../core/lessons/lesson'
import { hasGoal } from '../../../core/lessons/plan'
import { Problem } from '../../../core/common/problem'
import { showPanel } from '../../state/workspace/panel-layout'
import { clearSingleSelection } from '../../state/flows/clear-selection'
import { layoutFlow } from '../../state/flows/node-layout'
import { openFlow } from '../../state/flows/flow-sync'
import {
  updateConversation,
  getConversation,
  openConversation,
  resetConversation,
} from '../../state/conversations/conversation-store'
import { useHostStore } from '../../host-client/host'
import { createTrace, releaseTrace } from '../../host-client/trace-cache'
import { emptyDraft } from '../../components/parts/composer'
import { getPrompt, getRunController, setPrompt, useRunStore } from '../../state/flows/run-store'
import { inspectAgent } from '../../state/workspace/inspect-agent'
import { showTrace, getActiveView } from '../../state/workspace/active-view'
import type { ContentFormat } from '../../state/trace-view/trace-view-store'
import { localizeText } from '../../i18n/i18n'
import { saveLessonConnection, applyLessonFaults, getHostSnapshot, saveLessonFlow } from './host-state-snapshot'
import { findDefiningStep, getBoundLesson, getCurrentStep, isReplyStep, type LessonSession } from './lesson-session'
import { cancelConversationTasks, replaceUserConversation } from './saved-workspace'
import { hasUnboundAlias } from './step-aliases'
import { useLessonText } from './messages'
import { showAgentTab } from '../../state/workspace/workspace-store'

/** `resume` follows a reload and keeps what the learner has changed. `reset` also discards the step's attempts. */
export type SetupMode = 'enter' | 'resume' | 'reset'

function createChainFlow({ title }: Lesson, agents: string[]): Flow {
  const nodes: Flow['nodes'] = [
    { id: 'in', type: 'input' },
    ...agents.map((agent, index) => ({ id: `${agent}-${index}`, type: 'agent' as const, agent })),
    { id: 'out', type: 'output' },
  ]
  const edges = nodes.slice(1).map(({ id }, index) => ({ from: nodes[index]!.id, to: id }))
  // Without positions, the editor would keep those of the previous step's nodes and put a new agent below them.
  return layoutFlow({ version: FLOW_VERSION, name: title.en, zh: { name: title.zh }, nodes, edges })
}

function requireAgent(id = ''): AgentEntry {
  const entry = useHostStore.getState().agents.find((agent) => agent.id === id)
  if (entry) return entry
  throw new Problem({
    en: `lesson.json names the agent “${id}”, which is neither the id of a listed agent nor a key of "aliases".`,
    zh: `lesson.json 用到了智能体“${id}”，但它既不是列表中智能体的 id，也不在 "aliases" 中。`,
  })
}

function assertHostedAgent(id: string): void {
  const { kind, name } = requireAgent(id)
  if (kind === 'remote')
    throw new Problem({
      en: `This step turns on fault switches of “${name.en}”, which works only for an agent that Baton hosts.`,
      zh: `这一步要打开“${name.zh}”的故障开关，但这只适用于由 Baton 托管的智能体。`,
    })
}

/** The ids of the step's agents on the canvas. The lesson's connection, if it has one, replaces the first. */
export function getStepAgentIds(session: LessonSession): string[] {
  const { agents = [], connection } = findDefiningStep(session, 'agents') ?? {}
  return connection ? agents.with(0, getHostSnapshot()?.connectionId ?? '') : agents
}

export function cancelLessonRun(): void {
  const runs = useRunStore.getState()
  getRunController(runs, runs.latest[getHostSnapshot()?.flowId ?? '']?.trace)?.cancel()
}

async function saveStepConnection(session: LessonSession, clearCredential = false): Promise<void> {
  const { agents, connection } = findDefiningStep(session, 'agents') ?? {}
  if (!connection) return
  const entry = requireAgent(agents?.[0])
  const name = useLessonText.translate('connection', { name: localizeText(entry.name) })
  await saveLessonConnection(entry, name, connection, { clearCredential })
}

async function prepareFlow(session: LessonSession, setupMode: SetupMode): Promise<void> {
  const agentIds = getStepAgentIds(session)
  const flow = agentIds.length > 0 ? createChainFlow(session.lesson, agentIds) : getBoundLesson(session).flow
  if (!flow) return
  const savedFlow = useHostStore.getState().flows.find(({ id }) => id === getHostSnapshot()?.flowId)
  if (setupMode === 'resume' && savedFlow) return openFlow(savedFlow.id)
  const step = getCurrentStep(session)
  // A `pick` step examines the previous step's run. For any other step, an unfinished run would disable Run.
  if (hasGoal(step) && !step.pick) cancelLessonRun()
  openFlow(await saveLessonFlow(flow))
  const { input } = setupMode === 'reset' ? (findDefiningStep(session, 'input') ?? step) : step
  if (input && step.tab !== 'conversation') setPrompt(localizeText(input))
}

async function prepareConversation(agentId: string, step: LessonStep, setupMode: SetupMode): Promise<void> {
  replaceUserConversation(agentId)
  if (setupMode === 'resume') return openConversation(agentId)
  if (setupMode === 'reset' && !isReplyStep(step)) {
    await cancelConversationTasks(agentId)
    resetConversation(agentId)
  }
  if (setupMode === 'reset') updateConversation(agentId, { draft: emptyDraft })
  updateConversation(agentId, { sendSettings: { mode: step.mode, push: false, extensions: [] } })
  openConversation(agentId, step.input && localizeText(step.input))
}

export async function prepareStep(session: LessonSession, setupMode: SetupMode): Promise<void> {
  const step = getCurrentStep(session)
  const { agents = [] } = findDefiningStep(session, 'agents') ?? {}
  if (hasUnboundAlias(session)) return
  agents.forEach((id) => requireAgent(id))
  Object.keys(step.faults).forEach(assertHostedAgent)
  await applyLessonFaults(step.faults)
  await saveStepConnection(session, setupMode === 'reset' && step.connection !== undefined)
  await prepareFlow(session, setupMode)
  clearSingleSelection()
  const [agentId] = getStepAgentIds(session)
  if (agentId && step.tab === 'conversation') {
    await prepareConversation(agentId, step, setupMode)
  } else if (agentId && step.tab) {
    showAgentTab(agentId, step.tab)
    inspectAgent(agentId)
  }
  showLog()
}

/** Translates the connection's name, and the prompt or the message unless the learner has edited it. */
export async function translateStepSetup(session: LessonSession): Promise<void> {
  if (hasUnboundAlias(session)) return
  const translateInput = (text: string): string => {
    const stepWithInput = session.lesson.steps.find(({ input }) => input && Object.values(input).includes(text))
    return stepWithInput?.input ? localizeText(stepWithInput.input) : text
  }
  const flowEntry = useHostStore.getState().flows.find(({ id }) => id === getHostSnapshot()?.flowId)
  const prompt = flowEntry && getPrompt(flowEntry.id, flowEntry.flow)
  if (prompt && translateInput(prompt) !== prompt) setPrompt(translateInput(prompt), flowEntry.id)
  const [agentId] = getStepAgentIds(session)
  if (agentId && getCurrentStep(session).tab === 'conversation') {
    const { draft } = getConversation(agentId)
    updateConversation(agentId, { draft: { ...draft, text: translateInput(draft.text) } })
  }
  await saveStepConnection(session)
}

export function showLog(contentFormat: ContentFormat = 'body'): void {
  const view = getActiveView()
  view.clearFilter()
  view.setOptions({ tab: 'log', contentFormat })
  showPanel('trace')
  showPanel('inspector')
}

export const getPostBody = ({ input }: LessonStep): string => JSON.stringify({ message: input && localizeText(input) })

export function sendStepRequest(session: LessonSession): void {
  const step = getCurrentStep(session)
  const { id, url } = requireAgent(findDefiningStep(session, 'agents')?.agents?.[0])
  const transport = createTrace('check', `POST ${step.post}`)
  showTrace(transport.trace)
  const headers: [string, string][] = [['Content-Type', 'application/json']]
  const requestUrl = url.replace(/\/?(?:\?.*)?$/, '') + step.post
  transport.open({ protocol: 'http', to: id, method: 'POST', url: requestUrl, headers, body: getPostBody(step) })
  releaseTrace(transport.trace)
}
