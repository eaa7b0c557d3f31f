// Benchmarks of large traces and long histories in the window.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from 'playwright-core'
import { writeTrace } from './inputs'
import { createTempDirectory } from './processes'
import { formatNumber, smoothFrameRate, requireWithinFactor, type BenchmarkResult, type ScalingResult } from './table'
import { measureMedians, measureScaling, measureDuration } from './timing'
import { createSeed } from './tokens'
import { getButton, measureFrameRate, openWindow, measureUntilRendered } from './window'

const READY_LOG_SELECTOR = '.tree-list[aria-busy=false]'

const showHistory = (page: Page): Promise<void> => page.getByRole('radio', { name: 'History' }).click()

/** A plain reload restores the open trace, whose rows would end the next measurement early. */
async function reloadWithNoTrace(page: Page): Promise<void> {
  await page.evaluate(() => {
    for (const key of Object.keys(sessionStorage)) if (key !== 'token') sessionStorage.removeItem(key)
  })
  await page.reload()
}

/** Moves the log's scroll position, or the replay's slider, once a frame for two seconds. */
function animateLog(page: Page, gesture: 'scroll' | 'scrub'): Promise<void> {
  return page.evaluate(async (kind) => {
    const list = document.querySelector('[role=tree]')!
    const slider = document.querySelector<HTMLInputElement>('input[type=range]')!
    const setValue = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value')!.set!
    for (let remaining = 120; remaining >= 0; remaining--) {
      if (kind === 'scroll') list.scrollTop = (list.scrollHeight * remaining) / 120
      else setValue.call(slider, Number(slider.max) * (0.55 + 0.45 * Math.cos(remaining / 12)))
      if (kind === 'scrub') slider.dispatchEvent(new Event('input', { bubbles: true }))
      await new Promise(requestAnimationFrame)
    }
  }, gesture)
}

export async function* benchmarkTrace(
  eventCount: number,
  roundCount: number,
  thresholdKind: 'target' | 'goal',
): AsyncGenerator<BenchmarkResult> {
  const dataDir = createTempDirectory()
  const searchTerm = `needle${createSeed()}`
  const file = writeTrace(join(dataDir, 'traces'), eventCount, searchTerm)
  const page = await openWindow(dataDir)
  const readyText = { [READY_LOG_SELECTOR]: 'SendStreamingMessage' }
  const timeParse = (): Promise<number> =>
    measureDuration(
      () =>
        readFileSync(file, 'utf8')
          .trimEnd()
          .split('\n')
          .map((line) => JSON.parse(line)),
      (records) => assert.equal(records.filter(({ type }) => type === 'chunk').length, eventCount),
    )
  async function timeOpen(): Promise<number> {
    await reloadWithNoTrace(page)
    await showHistory(page)
    const entry = page.getByRole('button', { name: /^Stored/ }).first()
    return (await measureUntilRendered(page, 'click', () => entry.click(), readyText)).durationMs
  }
  async function timeImport(): Promise<number> {
    // `timeOpen` displayed the history, which starts to index the stored traces. A search waits for that to end.
    await page.getByRole('searchbox', { name: 'Search history' }).fill(searchTerm)
    await page.getByText(/\d found/).waitFor({ timeout: 600_000 })
    await reloadWithNoTrace(page)
    const chooser = page.waitForEvent('filechooser')
    await getButton(page, 'More actions').click()
    await page.getByRole('menuitem', { name: /^Import a trace/ }).click()
    // The file input is detached from the document, so its event is dispatched again on `window`.
    const picker = await chooser
    await picker
      .element()
      .evaluate((input) => input.addEventListener('input', () => dispatchEvent(new Event('change'))))
    return (await measureUntilRendered(page, 'change', () => picker.setFiles(file), readyText)).durationMs
  }
  const [parseMs, openMs, importMs] = await measureMedians(roundCount, timeParse, timeOpen, timeImport)
  const label = `A trace of ${formatNumber(eventCount)} events`
  for (const [description, baton] of [
    ['opens from the history', openMs],
    ['is imported and opens', importMs],
  ] as const)
    yield {
      label: `${label} ${description}`,
      unit: 'ms',
      baton,
      baseline: ['reading and parsing', parseMs],
      [thresholdKind]: requireWithinFactor(8),
    }

  const searchBox = page.locator('.log-search input')
  async function searchLog(): Promise<void> {
    await searchBox.pressSequentially(searchTerm, { delay: 80 })
    await page.waitForFunction(
      ([list, word]) => document.querySelector(list!)?.textContent.includes(word!),
      [READY_LOG_SELECTOR, searchTerm],
    )
  }
  const actions = {
    scroll: () => animateLog(page, 'scroll'),
    scrub: () => animateLog(page, 'scrub'),
    search: searchLog,
  }
  for (const [name, action] of Object.entries(actions)) {
    const [baton] = await measureMedians(roundCount, async () => {
      await searchBox.fill('')
      await page.waitForSelector(READY_LOG_SELECTOR)
      return measureFrameRate(page, action)
    })
    yield { label: `${label}: ${name}`, unit: 'fps', baton, [thresholdKind]: smoothFrameRate }
  }
}

export async function* benchmarkHistory(): AsyncGenerator<ScalingResult> {
  const pages = new Map<number, Page>()
  for (const size of [100, 1000]) {
    const dataDir = createTempDirectory()
    for (let run = 0; run < size; run++) writeTrace(join(dataDir, 'traces'), 500, `needle${run}x`)
    pages.set(size, await openWindow(dataDir))
  }
  yield measureScaling('History list, by runs of 500 events', 100, async (size) => {
    const page = pages.get(size)!
    await page.reload()
    return (
      await measureUntilRendered(page, 'click', () => showHistory(page), { body: `${formatNumber(size)} traces` })
    ).durationMs
  })
  yield measureScaling('History search, with its 200 ms debounce', 100, async (size) => {
    const page = pages.get(size)!
    const searchBox = page.getByRole('searchbox', { name: 'Search history' })
    await measureUntilRendered(page, 'input', () => searchBox.fill('Stored'), { body: `${formatNumber(size)} found` })
    return (
      await measureUntilRendered(page, 'input', () => searchBox.fill(`needle${createSeed() % size}x`), {
        body: '1 found',
      })
    ).durationMs
  })
}
