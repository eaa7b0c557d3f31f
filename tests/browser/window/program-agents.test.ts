import { expect } from 'vitest'
import { createAgentDirectory, createAgentSource, yieldText } from '../../support/agent-files'
import { browserTest, openWindow } from '../../support/window'
import { getAgentRow, getButton, getField, selectAgentMenuItem } from './helpers'

browserTest(
  'an agent file shows its error until it is fixed, and a command can be added, edited and removed',
  async () => {
    const { directory, path, save } = createAgentDirectory({ 'shout.ts': createAgentSource('const = 1') })
    const { page, context, host } = await openWindow()
    const form = page.getByRole('dialog')
    await getButton(page, 'New agent').click()
    await form.getByRole('radio', { name: 'Agent file' }).click()
    await getField(form, 'File').fill(path)
    await getButton(form, 'Create agent').click()
    const errorNotice = page.getByRole('alert').filter({ hasText: 'shout.ts:5: SyntaxError' })
    await errorNotice.waitFor()
    await getAgentRow(page, 'shout.ts').getByText('Error').waitFor()
    save('shout.ts', createAgentSource(yieldText('text')))
    await errorNotice.waitFor({ state: 'detached' })
    await page.getByText('Returns the message in upper case.').first().waitFor()

    await getButton(page, 'New agent').click()
    await form.getByRole('radio', { name: 'Command' }).click()
    await getField(form, 'Name').fill('Upper')
    await getField(form, 'Command').fill('tr a-z A-Z')
    await getField(form, 'Working directory').fill(directory)
    await getButton(form, 'Create agent').click()
    await getAgentRow(page, 'Upper').getByText('Running').waitFor()
    await selectAgentMenuItem(page, 'Upper', 'Edit…')
    expect(await getField(form, 'Command').inputValue()).toBe('tr a-z A-Z')
    await getField(form, 'Description').fill('Converts to capitals.')
    await getButton(form, 'Save').click()
    await page.getByText('Converts to capitals.').first().waitFor()

    await selectAgentMenuItem(page, 'Upper', 'Edit…')
    const otherPage = await context.newPage()
    await otherPage.goto(host.url)
    await selectAgentMenuItem(otherPage, 'Upper', 'Remove')
    await getButton(otherPage, 'Remove').click()
    await getAgentRow(otherPage, 'Upper').waitFor({ state: 'detached' })
    await page.getByRole('dialog', { name: 'The agent was removed' }).waitFor()
  },
)
