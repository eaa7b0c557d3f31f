import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { createTempDirectory } from '../../support/cli'
import { ORDERS_CSV, TOOL_SERVER_COMMAND, writeTempFiles } from '../../support/custom-agent'
import { browserTest, openWindow } from '../../support/window'
import { getInspector, selectTab, sendMessage, waitForTurnState } from '../inspector/helpers'
import { getAgentRow, getButton, getField, selectAgentMenuItem } from './helpers'

browserTest('an agent with a reply, a table and a server is built, exported, imported and approved', async () => {
  const directory = writeTempFiles({ 'orders.csv': ORDERS_CSV, 'notes/returns.md': '# Returns\n\nFive days.\n' })
  const { page } = await openWindow()
  const form = page.getByRole('dialog')
  await getButton(page, 'New agent').click()
  await getField(form, 'Name').fill('Shop')
  await getField(form, 'Skill').fill('Tracks orders')
  await getButton(form, 'Add a reply').click()
  await getField(form, 'Follow-up question').fill('Which order?')
  await getButton(form, 'Add a table').click()
  await getField(form, 'Table file').fill(join(directory, 'orders.csv'))
  await form.getByRole('cell', { name: '蓝牙耳机' }).waitFor()
  await getButton(form, 'Add notes').click()
  await getField(form, 'Notes directory').fill(join(directory, 'notes'))
  await form.getByText('1 note: returns.md').waitFor()
  await getButton(form, 'Add an MCP server').click()
  await getField(form, 'URL or command').fill(TOOL_SERVER_COMMAND)
  await getButton(form, 'Add an environment variable').click()
  await getField(form, 'Variable name').fill('SHOP_KEY')
  await form.getByLabel('Secret value').fill('shop-9fK2xQ7mZp41')

  await page.reload()
  await getButton(page, 'New agent').click()
  expect(await getField(form, 'URL or command').inputValue()).toBe(TOOL_SERVER_COMMAND)
  expect(await form.getByLabel('Secret value').inputValue()).toBe('')
  await form.getByLabel('Secret value').fill('shop-9fK2xQ7mZp41')
  await getButton(form, 'List tools').click()
  await form.getByRole('cell', { name: 'Returns the weather in a city.' }).waitFor()
  await getButton(form, 'Create agent').click()
  await getAgentRow(page, 'Shop').getByText('Running').waitFor()

  const panel = getInspector(page)
  await selectTab(panel, 'Conversation')
  await sendMessage(panel, 'Where is my parcel?')
  await waitForTurnState(panel, 'input-required')
  await sendMessage(panel, 'A1001')
  await panel.getByRole('cell', { name: 'Desk lamp' }).waitFor()

  await selectAgentMenuItem(page, 'Shop', 'Export…')
  await form.getByRole('switch', { name: 'Include copies of its tables and notes' }).click()
  const [download] = await Promise.all([page.waitForEvent('download'), getButton(form, 'Export').click()])
  const exportPath = join(createTempDirectory(), 'shop.json')
  await download.saveAs(exportPath)
  expect(readFileSync(exportPath, 'utf8')).not.toContain('9fK2xQ7mZp41')

  await getButton(page, 'New agent').click()
  const [fileChooser] = await Promise.all([page.waitForEvent('filechooser'), getButton(form, 'Import…').click()])
  await fileChooser.setFiles(exportPath)
  const importedRow = page.getByRole('list', { name: 'Agents' }).getByRole('listitem').last()
  await importedRow.getByText('Needs approval').waitFor()
  await getButton(page, 'Review…').click()
  await form.getByText(TOOL_SERVER_COMMAND).waitFor()
  await getButton(form, 'Approve').click()
  await importedRow.getByText('Running').waitFor()
})
