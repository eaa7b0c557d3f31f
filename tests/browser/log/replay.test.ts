import { expect } from 'vitest'
import { createExchangeRecorder } from '../../../src/core/trace/recording/exchange-recorder'
import { createRecordedTrace } from '../../support/trace-fixtures'
import { browserTest, openWindow } from '../../support/window'
import {
  exportAs,
  importFile,
  getRows,
  getRowWithText,
  serializeTrace,
  showView,
  createStreamTraceFile,
} from './helpers'

browserTest('a replay steps, scrubs and plays after the host has stopped', async () => {
  const { page, host } = await openWindow()
  await importFile(page, createStreamTraceFile(['one ', 'two ', 'three']))
  await showView(page, 'Tasks')
  await getRows(page, 'Tasks').click()
  await host.stop()
  const inspector = page.getByRole('complementary')
  const stepReplay = (direction) => page.getByRole('button', { name: `Step ${direction} one event` }).click()

  await stepReplay('back')
  await inspector.getByText('one two three').waitFor()
  await getRowWithText(page, 'Submitted', 'Tasks').waitFor()
  await stepReplay('back')
  await inspector.getByText('one two', { exact: true }).waitFor()
  await page.getByRole('slider', { name: 'Position in the replay' }).press('Home')
  await page.getByText('No tasks yet').waitFor()
  for (let event = 0; event < 4; event++) await stepReplay('forward')
  await inspector.getByText('one', { exact: true }).waitFor()

  await page.getByRole('button', { name: 'Play the replay' }).click()
  await getRowWithText(page, 'Completed', 'Tasks').waitFor()
})

browserTest(
  'a truncated trace opens with a notice, and the replay keys step it while the slider has the focus',
  async () => {
    const { page } = await openWindow()
    const trace = createRecordedTrace((sink) => {
      const request = { protocol: 'http', from: 'client', to: 'peer', method: 'GET', url: 'http://peer/', headers: [] }
      const recorder = createExchangeRecorder(sink, request)
      recorder.response(200, [['content-type', 'application/json']])
      recorder.data('{"forecast":"sunny"}')
      recorder.end()
    })
    await importFile(page, `${serializeTrace(trace)}{"type":"requ`)
    await page.getByText('recorded.baton: The file is truncated').first().waitFor()
    await getRows(page).first().click()
    const responseSide = page.getByRole('complementary').getByText('Response', { exact: true })
    await responseSide.waitFor()

    const slider = page.getByRole('slider', { name: 'Position in the replay' })
    await slider.press('Home')
    await slider.press('.')
    await getRowWithText(page, 'Open').waitFor()
    expect([await slider.inputValue(), await responseSide.count()]).toEqual(['0', 0])
    await slider.press('.')
    await getRowWithText(page, 'HTTP 200').first().waitFor()
    await slider.press(',')
    await expect.poll(() => slider.inputValue()).toBe('0')
  },
)

browserTest('a first run and presenter mode are paced, until the user chooses a pace', async () => {
  const { page } = await openWindow()
  const pace = page.getByRole('combobox', { name: 'Pace' })
  await page.getByRole('button', { name: /^Run the flow/ }).click()
  await expect.poll(() => pace.inputValue()).toBe('brisk')
  await getRowWithText(page, /Writer.*SendStreamingMessage.*Completed/s).waitFor()
  await page.getByRole('button', { name: 'Run', exact: true }).click()
  await expect.poll(() => pace.inputValue()).toBe('off')

  await page.getByRole('button', { name: 'Present', exact: true }).click()
  await expect.poll(() => pace.inputValue()).toBe('steady')
  await pace.selectOption('slow')
  await page.getByRole('button', { name: 'Stop presenting' }).click()
  expect(await pace.inputValue()).toBe('slow')
})

browserTest('a pace delays the display while the run itself finishes', async () => {
  const { page } = await openWindow()
  // With performance.now frozen, no pace delay can elapse.
  await page.getByRole('combobox', { name: 'Pace' }).selectOption('slow')
  await page.evaluate(() => {
    const frozen = performance.now()
    performance.now = () => frozen
  })
  await page.getByRole('button', { name: 'Run', exact: true }).click()
  await page.getByRole('button', { name: 'Pause the replay' }).waitFor()
  await expect.poll(() => exportAs(page, 'Baton trace')).toContain('"type":"run-end"')
  expect(await getRows(page).count()).toBe(0)

  await page.getByRole('button', { name: 'Jump to the present' }).click()
  await getRowWithText(page, /Writer.*SendStreamingMessage.*Completed/s).waitFor()
})
