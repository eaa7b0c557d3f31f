import { expect } from 'vitest'
import { createTempDirectory } from '../../support/cli'
import { startFakeModel } from '../../support/fake-model'
import { browserTest, openWindow } from '../../support/window'
import { createCanvasPage, expectText } from '../canvas/helpers'
import { getButton, selectAgentMenuItem, selectMenuItem } from './helpers'

browserTest(
  'a run that was recorded with a model is given again from marked mocks, with an agent stopped',
  async () => {
    const model = await startFakeModel()
    const { page } = await openWindow({ env: { ...model.env, BATON_DATA_DIR: createTempDirectory() } })
    const { getNode, getAgentRow, inspector, prompt, runFlow, waitForRunState } = createCanvasPage(page)
    const dialog = page.getByRole('dialog')
    await prompt.fill('智能体协议')
    await runFlow()
    await waitForRunState('Completed')
    await selectMenuItem(page, 'More actions', 'Mock this agent')
    expect(await dialog.getByRole('switch', { checked: true }).count()).toBe(2)
    await getButton(dialog, 'Use the mock').click()
    await expectText(getAgentRow('writer'), 'Mock on')
    await expectText(getNode('Researcher'), 'Mock on')
    await selectAgentMenuItem(page, 'Writer', 'Stop')
    await expectText(getAgentRow('writer'), 'Stopped')

    const modelRequestCount = model.requests.length
    await runFlow()
    await getNode('Writer').getByText('Mock', { exact: true }).waitFor()
    await waitForRunState('Completed')
    await expectText(getNode('Writer'), 'A draft by the fake model')
    await page.locator('.log-row').getByText('Mock', { exact: true }).first().waitFor()
    expect(model.requests.length).toBe(modelRequestCount)
    await page.getByRole('tab', { name: 'Sequence' }).click()
    await page.locator('.sequence-row').getByText('Mock', { exact: true }).first().waitFor()
    await getButton(page, 'System map').click()
    await page.locator('.map-node', { hasText: 'Writer' }).getByText('Mock', { exact: true }).waitFor()
    await getButton(page, 'System map').click()

    await getAgentRow('writer').click()
    await inspector.getByRole('tab', { name: 'Conversation' }).click()
    await inspector.getByRole('textbox').first().fill('Something else')
    await page.keyboard.press('Enter')
    await expectText(inspector, 'The nearest recording is')
    await inspector.getByRole('switch', { name: 'Use the mock' }).click()
    await expect.poll(() => getAgentRow('writer').textContent()).not.toContain('Mock on')

    await getButton(inspector, 'Mock settings').click()
    await dialog.getByRole('option', { name: /智能体协议/ }).waitFor({ state: 'attached' })
    await getButton(dialog, 'Delete the mock').click()
    await getButton(page.getByRole('dialog', { name: /^Delete the mock/ }), 'Delete the mock').click()
    await inspector.getByRole('switch', { name: 'Use the mock' }).waitFor({ state: 'detached' })

    await selectAgentMenuItem(page, 'Hello', 'Mock this agent…')
    await dialog.getByText('with a placeholder').waitFor()
    await getButton(dialog, 'Use the mock').click()
    await expectText(getAgentRow('hello'), 'Mock on')
  },
)
