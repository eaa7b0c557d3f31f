import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { formatTestFile, startAnsweringAgent } from '../../integration/testing/helpers'
import { createTempDirectory } from '../../support/cli'
import { readAllFiles } from '../../support/host'
import { startStubAgent, wireEvents } from '../../support/stub-agent'
import { browserTest, openWindow } from '../../support/window'
import { getButton, getField, selectMenuItem, waitForAppReady } from './helpers'

browserTest('a run is saved as a test, which is edited, fails with its line, and opens its trace', async () => {
  const dataDir = createTempDirectory()
  const { page } = await openWindow({ env: { BATON_DATA_DIR: dataDir } })
  const dialog = page.getByRole('dialog')
  await waitForAppReady(page)
  expect(await page.getByRole('radio', { name: 'Tests' }).count()).toBe(0)
  await getButton(page, 'Run').click()
  await page.getByText('No model was used').first().waitFor()
  await page.locator('.react-flow [data-state=completed]').nth(1).waitFor()

  await getButton(page, 'Save as test').click()
  await getField(dialog, 'Name').fill('调研 / draft')
  await getButton(dialog, 'Save').click()
  const editor = getField(dialog, 'Test file')
  const text = await editor.inputValue()
  expect(text).toContain('flow: research-and-write')
  await getButton(dialog, 'Save and run').click()
  await dialog.getByText('1 passed, 0 failed').waitFor()
  await page.keyboard.press('Escape')

  await selectMenuItem(page, 'Actions for 调研-draft', 'Edit')
  await editor.fill(text.replace('state: completed', 'stat: failed'))
  await getButton(dialog, 'Save').click()
  await dialog.getByText('调研-draft.test.yaml:9: The field "stat" is unknown').waitFor()
  expect(readFileSync(join(dataDir, 'tests/调研-draft.test.yaml'), 'utf8')).toBe(text)
  await page.reload()
  await page.getByRole('radio', { name: 'Tests' }).click()
  await page.getByText('Unsaved changes').click()
  await editor.fill((await editor.inputValue()).replace('stat:', 'state:'))
  await getButton(dialog, 'Save and run').click()
  await dialog.getByText('The state is completed.').waitFor()
  await getButton(dialog, 'Edit line 9').click()
  expect(
    await editor.evaluate(({ value, selectionStart, selectionEnd }) => value.slice(selectionStart, selectionEnd)),
  ).toBe('state: failed')
  await getButton(dialog, 'Cancel').click()

  await getButton(page, 'Show results').click()
  await getButton(dialog, 'Open trace').click()
  await dialog.waitFor({ state: 'detached' })
  await page.getByRole('radio', { name: 'History' }).click()
  await page.locator('[aria-current=true]', { hasText: 'flow research-and-write:' }).waitFor()
})

browserTest(
  'an imported test contacts nobody until it runs, can be canceled, and runs against several agents',
  async () => {
    const agent = await startStubAgent({
      'message/stream': (reply) => reply.open([wireEvents.task('working')]),
      'tasks/cancel': (reply) => reply.result(wireEvents.task('canceled')),
    })
    const { page } = await openWindow()
    const dialog = page.getByRole('dialog')
    await waitForAppReady(page)
    await page.keyboard.press('ControlOrMeta+k')
    const fileChooser = page.waitForEvent('filechooser')
    await page.getByRole('option', { name: 'Import a test file' }).click()
    const text = formatTestFile(`agent: ${agent.origin}`, 'send: world, expect: { contains: hello from }')
    await (
      await fileChooser
    ).setFiles({ name: 'greeting.test.yaml', mimeType: 'text/plain', buffer: Buffer.from(text) })
    await selectMenuItem(page, 'Actions for greeting', 'Edit')
    expect([await getField(dialog, 'Test file').inputValue(), agent.requests]).toEqual([text, []])

    await getButton(dialog, 'Save and run').click()
    await expect.poll(agent.methods, { timeout: 20_000 }).toContain('message/stream')
    await page.reload()
    await getButton(page, 'Show results').click()
    await dialog.getByText('Run 1 of 1').waitFor()
    await getButton(dialog, 'Cancel').click()
    await dialog.getByText('Canceled: 0 passed, 0 failed').waitFor()
    expect(agent.methods()).toContain('tasks/cancel')
    await page.keyboard.press('Escape')

    await getButton(page, 'Run all tests with options').click()
    await dialog.getByRole('checkbox', { name: 'Hello' }).check()
    await dialog.getByRole('checkbox', { name: 'After-sales' }).check()
    await getField(dialog, 'Runs of each test').fill('2')
    await getButton(dialog, 'Run').click()
    await dialog.getByText('1 passed, 1 failed').waitFor()
    expect(await dialog.getByRole('cell').allInnerTexts()).toEqual(['Failed 2/2', 'Passed 2/2'])
  },
)

browserTest(
  'a failed test opens its comparison, passes against a marked mock, and its draft has no credential',
  async () => {
    let answer = 'Sunny in Oslo'
    const agent = await startAnsweringAgent(() => answer)
    const dataDir = createTempDirectory()
    const { page } = await openWindow({ env: { BATON_DATA_DIR: dataDir } })
    const dialog = page.getByRole('dialog')
    await waitForAppReady(page)
    await getButton(page, 'Connect by URL').click()
    await getField(dialog, 'Address').fill(agent.origin)
    await page.keyboard.press('Enter')
    await getButton(dialog, 'Add agent').click()
    const inspector = page.getByRole('complementary')
    await inspector.getByRole('tab', { name: 'Conversation' }).click()
    await inspector.getByRole('textbox').fill('Oslo')
    await page.keyboard.press('Enter')
    await inspector.getByText(answer).waitFor()
    await getButton(page, 'Save as test').click()
    await getButton(dialog, 'Save').click()

    answer = 'Sunny in Bergen'
    await getButton(dialog, 'Save and run').click()
    await getButton(dialog, 'Compare').click()
    const comparison = page.locator('.comparison')
    await comparison.locator('ins').waitFor()
    expect(await comparison.locator('del, ins').allInnerTexts()).toEqual(['Oslo', 'Bergen'])
    await page.keyboard.press('Escape')
    await comparison.waitFor({ state: 'detached' })
    await dialog.getByText('0 passed, 1 failed').waitFor()
    await page.keyboard.press('Escape')

    await selectMenuItem(page, 'More actions', 'Mock this agent')
    await getButton(dialog, 'Use the mock').click()
    await selectMenuItem(page, 'Actions for Oslo', 'Run')
    await dialog.getByText('1 passed, 0 failed').waitFor()
    await dialog.getByText('Mock', { exact: true }).waitFor()
    await page.keyboard.press('Escape')

    await selectMenuItem(page, 'Actions for Oslo', 'Edit')
    const editor = getField(dialog, 'Test file')
    const text = (await editor.inputValue()).replace(agent.origin, `${agent.origin}/?api_key=k3y9k3y9k3y9`)
    await editor.fill(text)
    await expect.poll(() => readAllFiles(dataDir)).toContain('?api_key=MASKED_')
    expect(readAllFiles(dataDir)).not.toContain('k3y9')
    expect(await editor.inputValue()).toBe(text)
  },
)
