import { readFileSync } from 'node:fs'
import { strFromU8, unzipSync } from 'fflate'
import { expect } from 'vitest'
import { createTempDirectory, serveBaton } from '../../support/cli'
import { HOMEWORK_TEST, startStudentAgent } from '../../support/student-agents'
import { browserTest, openWindow } from '../../support/window'
import { getButton, getField, selectMenuItem } from './helpers'

async function exportFile(page, menuItem) {
  const download = page.waitForEvent('download')
  await selectMenuItem(page, 'Export', menuItem, page.getByRole('dialog'))
  return readFileSync(await (await download).path())
}

browserTest('a pasted class is previewed, graded, canceled, continued after a restart and exported', async () => {
  const env = { BATON_DATA_DIR: createTempDirectory() }
  let lateAnswer = new Promise(() => {})
  const agents = await Promise.all([
    startStudentAgent(),
    startStudentAgent(() => '<b>Bye</b>'),
    startStudentAgent(() => lateAnswer),
  ])
  const list = `姓名\t地址\nAnn\t${agents[0].origin}\n\n张三：${agents[1].origin}\n${agents[2].origin}，=Late\nNobody`
  const { page, host } = await openWindow({ env })
  const getStatus = (text) => page.getByRole('dialog').getByRole('status').filter({ hasText: text })

  await selectMenuItem(page, 'More actions', 'Grade a class…')
  await getField(page, 'Students').fill(list)
  await getStatus('Line 6 could not be read').waitFor()
  const chooser = page.waitForEvent('filechooser')
  await getButton(page, 'Import…').click()
  await (await chooser).setFiles({ name: 'week1.test.yaml', mimeType: 'text/yaml', buffer: Buffer.from(HOMEWORK_TEST) })
  await expect.poll(() => getField(page, 'Test file').inputValue(), { timeout: 20_000 }).toBe('week1.test.yaml')
  expect(agents.flatMap(({ requests }) => requests)).toEqual([])
  await getButton(page, 'Grade 3 students').click()
  await getStatus('2 of 3 graded').waitFor()

  await page.reload()
  await page.getByRole('button', { name: /^Class results/ }).click()
  await getButton(page, 'Cancel').click()
  await getButton(page, 'Grade the remaining 1').waitFor()

  await host.stop()
  lateAnswer = 'Hello'
  await page.goto((await serveBaton(env)).url)
  await selectMenuItem(page, 'More actions', 'Grade a class…')
  await getButton(page, 'Grade the remaining 1').click()
  await getStatus('2 of 3 passed').waitFor()
  await getButton(page, '张三, greets: Failed. Open the trace').click()
  await page.getByText('This conversation is read-only').waitFor()
  await getButton(page.getByRole('region', { name: 'Trace panel' }), 'Back to the class results').click()
  await getButton(page, 'Feedback for 张三').click()
  await page.getByText('Actual: "<b>Bye</b>"').waitFor()
  await getButton(page.getByRole('dialog'), 'Back to the class results').click()

  expect(String(await exportFile(page, 'Results as CSV'))).toContain(`"'=Late","${agents[2].origin}/","Passed"`)
  const files = unzipSync(await exportFile(page, 'Feedback in Chinese (ZIP)'))
  expect(Object.keys(files)).toEqual(['Ann-反馈.txt', '张三-反馈.txt', '=Late-反馈.txt'])
  expect(strFromU8(files['张三-反馈.txt'])).toContain('预期：包含 "Hello"')

  await getButton(page, 'Edit the list').click()
  expect(await getField(page, 'Students').inputValue()).toBe(list)
})
