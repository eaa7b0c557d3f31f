import { expect } from 'vitest'
import { createTaskReply, openSend } from '../../support/system-trace'
import { createAnswerEvents, createRecordedTrace, recordStream } from '../../support/trace-fixtures'
import { browserTest, openWindow } from '../../support/window'
import { selectMenuItem } from '../window/helpers'
import { getRowWithText, getSelectedRow, importFile, serializeTrace } from './helpers'

function createTraceFile(title, city, total) {
  const trace = createRecordedTrace((sink) => {
    recordStream(sink, createAnswerEvents('Hello'), { text: 'Hi' })
    recordStream(sink, createAnswerEvents(`明天${city}`, '下雨'), { text: 'Forecast' })
    openSend(sink, 'client', 'shop', {}).reply(createTaskReply('completed', { total: JSON.rawJSON(total) }))
  }, title)
  return serializeTrace(trace)
}

browserTest('two traces are compared, stepped through, swapped, restored and followed to a record', async () => {
  const { page } = await openWindow()
  await importFile(page, createTraceFile('Good', '北京', '9007199254740993'))
  await getRowWithText(page, 'Hello').first().waitFor()
  await selectMenuItem(page, 'More actions', 'Compare with…')
  await page.getByText('No other trace').waitFor()
  async function chooseFile(text) {
    const chooser = page.waitForEvent('filechooser')
    await page.getByRole('button', { name: 'Choose a file…' }).click()
    await (await chooser).setFiles({ name: 'bad.baton', mimeType: 'text/plain', buffer: Buffer.from(text) })
  }
  await chooseFile('not a trace')
  await page.getByRole('dialog').getByRole('alert').waitFor()
  await chooseFile(createTraceFile('Bad', '上海', '9007199254740995'))

  const dialog = page.getByRole('dialog', { name: 'Comparison' })
  const currentChange = dialog.locator('[aria-current=true]')
  await dialog.getByText('Difference 1 of 2').waitFor()
  expect(await currentChange.getByRole('deletion').innerText()).toBe('北京')
  expect(await currentChange.getByRole('insertion').innerText()).toBe('上海')
  await dialog.getByRole('button', { name: 'Swap sides' }).click()
  await currentChange.getByRole('deletion').getByText('上海').waitFor()
  await dialog.getByRole('button', { name: 'Next difference' }).click()
  await page.reload()
  await dialog.getByText('Difference 2 of 2').waitFor()
  expect(await currentChange.innerText()).toMatch(/data\.total\s+9007199254740995\s+9007199254740993/)
  await page.keyboard.press('p')
  await dialog.getByText('Difference 1 of 2').waitFor()

  await currentChange.getByRole('button', { name: 'Show the record in A' }).click()
  await dialog.getByRole('region', { name: 'Record in A' }).getByText('明天上海').first().waitFor()
  await dialog.getByRole('button', { name: 'Open in the log' }).click()
  await getSelectedRow(page).getByText('明天上海').waitFor()

  await page.getByRole('radio', { name: 'History' }).click()
  await page.getByRole('button', { name: 'Actions for Good' }).click()
  await page.getByRole('menuitem', { name: 'Compare with…' }).click()
  await page.getByRole('list', { name: 'Stored traces' }).getByRole('button', { name: /^Bad/ }).click()
  await currentChange.getByRole('deletion').getByText('北京').waitFor()
})

browserTest('a step to a difference on another page of a long comparison scrolls it into view', async () => {
  const createLongTraceFile = (title, city) =>
    serializeTrace(
      createRecordedTrace((sink) => {
        for (let index = 1; index <= 250; index++)
          recordStream(sink, createAnswerEvents(`${city}${index}`), { text: `Forecast ${index}` })
      }, title),
    )
  const { page } = await openWindow()
  await importFile(page, createLongTraceFile('Good', 'Oslo'))
  await getRowWithText(page, 'Forecast').first().waitFor()
  await selectMenuItem(page, 'More actions', 'Compare with…')
  const chooser = page.waitForEvent('filechooser')
  await page.getByRole('button', { name: 'Choose a file…' }).click()
  const buffer = Buffer.from(createLongTraceFile('Bad', 'Lima'))
  await (await chooser).setFiles({ name: 'bad.baton', mimeType: 'text/plain', buffer })

  const dialog = page.locator('.comparison')
  const currentChange = dialog.locator('[aria-current=true]')
  const isCurrentChangeUncovered = () =>
    currentChange.evaluate((change) => {
      const { x, y, width, height } = change.getBoundingClientRect()
      return change.contains(document.elementFromPoint(x + width / 2, y + height / 2))
    })
  await dialog.getByText('Difference 1 of 250').waitFor()
  // Keys that are pressed before the page has been rendered each count as a step.
  for (const key of 'ppp') await page.keyboard.press(key)
  await dialog.getByText('Difference 248 of 250').waitFor()
  expect(await currentChange.textContent()).toMatch(/Oslo248.*Lima248/)
  await expect.poll(isCurrentChangeUncovered).toBe(true)

  for (const key of 'nnn') await page.keyboard.press(key)
  await dialog.getByText('Difference 1 of 250').waitFor()
  await expect.poll(isCurrentChangeUncovered).toBe(true)
})
