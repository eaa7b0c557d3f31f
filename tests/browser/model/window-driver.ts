// The real system of the model-based test: a host, its window in Chromium, and the recording agents.
import { join } from 'node:path'
import { expect } from 'vitest'
import { createFlow } from '../../integration/flow/helpers'
import { createTempDirectory, serveBaton } from '../../support/cli'
import { readAllFiles, startHost } from '../../support/host'
import { startRecordingAgent } from '../../support/recording-agent'
import { openWindow } from '../../support/window'
import { createCanvasPage } from '../canvas/helpers'
import { selectTab } from '../inspector/helpers'
import { getAgentRow, getField } from '../window/helpers'
import { AGENT_IDS, NODE_IDS } from './window-model'

const FLOW_NAME = 'Model'

async function createDataDirectory(agents) {
  const dataDir = createTempDirectory()
  const host = await startHost({ dataDir })
  const nodes = Object.fromEntries(NODE_IDS.map((id) => [id, { type: 'agent', agent: agents[id].origin, label: id }]))
  const flow = { ...createFlow('in>A A>B A>C', { nodes }), name: FLOW_NAME, example: 'example' }
  await host.call('flows.save', { flow })
  await host.call('agents.saveRemote', { url: agents.Chat.origin, name: 'Chat' })
  await host.close()
  return dataDir
}

export async function startWindowDriver() {
  const agents = {}
  for (const id of AGENT_IDS) agents[id] = await startRecordingAgent(id)
  const env = { BATON_DATA_DIR: await createDataDirectory(agents) }
  let host = await serveBaton(env)
  const { page, context } = await openWindow({ host, reducedMotion: 'reduce' })
  const ui = createCanvasPage(page)

  async function showView(view) {
    if (view === 'flow') await ui.openFlow(FLOW_NAME)
    else if (view === 'other-flow')
      await page.getByRole('region', { name: 'Flows' }).getByRole('listitem').first().click()
    else {
      await getAgentRow(page, 'Chat').click()
      // A click on the selected tab does not display the conversation's trace.
      await selectTab(ui.inspector, 'Check')
      await selectTab(ui.inspector, 'Conversation')
    }
  }

  await showView('flow')
  return {
    page,
    ui,
    agents,
    showView,
    messageField: getField(ui.inspector, 'Message'),
    getAnswerField: (id) => getField(ui.getNode(id), 'Your answer'),
    selectNode: (id) => ui.selectElement(ui.getNode(id)),
    selectEdge: (id) => ui.selectElement(ui.getEdge(id === 'A' ? 'Input' : 'A', id)),
    /** Unloads the page, and kills the host once it has stored `lastTypedText`. The new host has another origin. */
    async restartHost(lastTypedText) {
      await page.goto('about:blank')
      await expect.poll(() => readAllFiles(join(env.BATON_DATA_DIR, 'drafts'))).toContain(lastTypedText)
      await host.stop('SIGKILL')
      host = await serveBaton(env)
      await page.goto(host.url)
    },
    async stop() {
      await context.browser().close()
      await host.stop()
    },
  }
}
