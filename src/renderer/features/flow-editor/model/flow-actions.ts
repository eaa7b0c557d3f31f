// Creates, imports, exports, removes and publishes flows.
import { FLOW_VERSION, type Flow } from '../../../../core/trace/format/flow-schema'
import { maskFlowCredentials } from '../../../../core/flow/agent-urls'
import { parseFlow, serializeFlow } from '../../../../core/flow/flow-file'
import { localizeFlow } from '../../../../core/flow/localize'
import type { FlowEntry } from '../../../../core/host-api/contract'
import { confirmAction, saveFile, showToast, showErrorToast } from '../../../components'
import { callHost, useHostStore } from '../../../host-client/host'
import { describeAgentDependents } from '../../../state/agents/agent-dependents'
import { removeFlowRuns } from '../../../state/flows/run-store'
import { setSelection } from '../../../state/workspace/active-view'
import { getCurrentLanguage } from '../../../i18n/i18n'
import { useCanvasText } from '../common/messages'
import { openFlow } from '../../../state/flows/flow-sync'

const t = useCanvasText.translate

export const localizeToCurrentLanguage = (flow: Flow): Flow => localizeFlow(flow, getCurrentLanguage())

async function addFlow(flow: Flow): Promise<void> {
  openFlow((await callHost('flows.save', { flow })).id)
}

export const createBlankFlow = (): Promise<void> =>
  addFlow({
    version: FLOW_VERSION,
    name: t('untitled'),
    nodes: [
      { id: 'in', type: 'input', position: { x: 0, y: 0 } },
      { id: 'out', type: 'output', position: { x: 632, y: 0 } },
    ],
    edges: [],
  })

export const duplicateFlow = (flow: Flow): Promise<void> =>
  addFlow({ ...localizeToCurrentLanguage(flow), name: t('copyOf', { name: localizeToCurrentLanguage(flow).name }) })

export const exportFlow = (flow: Flow): void =>
  saveFile(`${localizeToCurrentLanguage(flow).name}.json`, serializeFlow(maskFlowCredentials(flow)), 'application/json')

export function importFlow(): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', accept: '.json,application/json' })
  input.onchange = () => input.files?.[0]?.text().then(parseFlow).then(addFlow).catch(showErrorToast)
  input.click()
}

function describeFlowDeletion(flowId: string): string {
  const publisher = useHostStore.getState().agents.find((agent) => agent.flowId === flowId)
  if (!publisher) return t('deleteWarning')
  return t('deletePublishedWarning', { url: publisher.url }) + describeAgentDependents(publisher)
}

/** After confirmation, resets a starter flow to its original, or deletes any other flow. */
export async function removeFlow({ id, flow, starter }: FlowEntry): Promise<void> {
  const verb = starter ? 'reset' : 'delete'
  const title = t(`${verb}Title`, { name: localizeToCurrentLanguage(flow).name })
  if (
    !(await confirmAction({
      title,
      description: starter ? t('resetWarning') : describeFlowDeletion(id),
      action: t(verb),
    }))
  )
    return
  await callHost('flows.remove', { id })
  if (!starter) removeFlowRuns(id)
}

export async function publishFlow(flowId: string): Promise<void> {
  const { id } = await callHost('agents.publish', { flowId })
  const url = useHostStore.getState().agents.find((agent) => agent.id === id)?.url
  setSelection({ kind: 'agent', id })
  showToast(() => t('published', { url }), { tone: 'success' })
}
