import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect } from 'vitest'
import { createTempDirectory } from '../../support/cli'
import { recordInvoiceSystem } from '../../support/system-trace'
import { createRecordedTrace } from '../../support/trace-fixtures'
import { browserTest, openWindow } from '../../support/window'
import { exportAs, getSelectedRow, importFile, serializeTrace } from './helpers'

browserTest('a dropped field is found from the map, by keyboard, in a replay and in the HTML export', async () => {
  const { page } = await openWindow()
  const getMapButton = (name) => page.locator('.system-map').getByRole('button', { name })
  await importFile(page, serializeTrace(createRecordedTrace(recordInvoiceSystem)))
  await getMapButton(/^Auditor → MCP tools: Error/).waitFor()

  await getMapButton('Desk, Agent').focus()
  for (const key of ['ArrowRight', 'ArrowRight', 'Enter']) await page.keyboard.press(key)
  await getMapButton('Extractor, Agent').and(page.locator('[aria-pressed=true]')).waitFor()
  const reply = page.getByRole('group', { name: 'Reply to Desk' })
  const notice = page.locator('.map-panel').getByRole('status')
  const expectedLines = ['Reply to Desk', 'Differs from the reply from Model', 'Dropped currency: EUR']
  expect(await notice.textContent()).toBe(expectedLines.join(''))
  expect(await page.locator('.json-line[data-marked=true]').textContent()).toContain('"currency": "EUR"')

  await reply.getByRole('button', { name: 'Show in the log' }).click()
  expect(await getSelectedRow(page).count()).toBe(1)
  await page.getByRole('button', { name: 'Back', exact: true }).click()
  await reply.waitFor()

  const getPosition = () => getMapButton('Desk, Agent').boundingBox()
  const position = await getPosition()
  await page.getByRole('slider').press('Home')
  await getMapButton('Auditor, Agent').waitFor({ state: 'hidden' })
  await page.getByRole('slider').press('ArrowRight')
  expect(await getPosition()).toEqual(position)
  await page.getByRole('slider').press('End')

  await page.getByRole('button', { name: 'Show the flow' }).click()
  await page.getByRole('button', { name: 'Run', exact: true }).waitFor()
  await page.getByRole('button', { name: 'System map' }).click()
  await getMapButton('Auditor, Agent').waitFor()

  const path = join(createTempDirectory(), 'trace.html')
  writeFileSync(path, await exportAs(page, 'Web page'))
  await page.goto(pathToFileURL(path).href)
  await getMapButton(/^Desk → Extractor: Completed · 1 call/).click()
  expect(await notice.textContent()).toBe(expectedLines.join(''))
})
