// The map, the comparison, tests and the first history search in the window. Each is measured once for each size.
import type { Locator, Page } from 'playwright-core'
import { serveBaton } from '../processes'
import type { ScalingResult } from '../table'
import { createPage, getButton, measureUntilRendered, type ExpectedText } from '../window'
import { createHistory, writeTestFile, writeTracePair } from './inputs'

const baseSizes = { traces: 100, calls: 150, tests: 20 }

/** The label of a row, its size and its duration. */
type Sample = [label: string, size: number, durationMs: number]

async function* measureWindow(page: Page, factor: number): AsyncGenerator<Sample> {
  const [traceCount, callCount, testCount] = [
    baseSizes.traces * factor,
    baseSizes.calls * factor,
    baseSizes.tests * factor,
  ]
  const dataDir = createHistory(traceCount)
  writeTracePair(dataDir, callCount)
  writeTestFile(dataDir, testCount)
  const { url, stop } = await serveBaton(dataDir)
  await page.goto(url)
  const timeClick = async (target: Locator, expectedText: ExpectedText): Promise<number> => {
    await target.waitFor({ state: 'attached' })
    return (await measureUntilRendered(page, 'click', () => target.dispatchEvent('click'), expectedText)).durationMs
  }

  const searchBox = page.getByRole('searchbox', { name: 'Search history' })
  async function searchHistory(): Promise<void> {
    await page.getByRole('radio', { name: 'History' }).click()
    await searchBox.fill(`Order ${traceCount}`)
  }
  const search = await measureUntilRendered(page, 'click', searchHistory, { body: '\\D1 found' })
  yield ['From opening the history to its first search result, by traces', traceCount, search.durationMs]

  await searchBox.fill('')
  const entry = page.getByRole('button', { name: /^Before/ })
  yield ['A stored trace opens with its map, by calls', callCount, await timeClick(entry, { '.system-map': 'worker0' })]
  // The label of an edge is hidden while the map is zoomed out.
  const edge = page.locator('.system-map [aria-label*="→ desk:"]')
  yield ['Selecting the busiest edge of the map, by calls', callCount, await timeClick(edge, { '.map-panel': '订单' })]

  await getButton(page, 'Actions for Before').click()
  await page.getByRole('menuitem', { name: 'Compare with…' }).click()
  const other = page.getByRole('list', { name: 'Stored traces' }).getByRole('button', { name: /^After/ })
  const comparisonMs = await timeClick(other, { '[role=dialog]': 'Difference 1 of' })
  yield ['A comparison in the window, by calls in each trace', callCount, comparisonMs]
  await page.keyboard.press('Escape')

  await page.getByRole('radio', { name: 'Tests' }).click()
  const testsMs = await timeClick(getButton(page, 'Run all tests'), { body: `${testCount} passed, 0 failed` })
  yield ['Tests in the window, by tests', testCount, testsMs]
  await page.goto('about:blank')
  await stop()
}

export async function* benchmarkFeatureWindow(): AsyncGenerator<ScalingResult> {
  const page = await createPage()
  const usualSamples = await Array.fromAsync(measureWindow(page, 1))
  const largeSamples = await Array.fromAsync(measureWindow(page, 10))
  for (const [index, [label, size, durationMs]] of usualSamples.entries()) {
    const [, largeSize, largeDurationMs] = largeSamples[index]!
    yield { label, unit: 'ms', sizes: [size, largeSize], values: [durationMs, largeDurationMs] }
  }
}
