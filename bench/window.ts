// Drives the window in Chromium. Durations and frame rates are measured in the page, to exclude Playwright's latency.
import type { Locator, Page } from 'playwright-core'
import { launchChromium } from '../tests/support/chromium'
import { registerCleanup, serveBaton } from './processes'

export async function createPage(): Promise<Page> {
  const browser = await launchChromium()
  registerCleanup(() => browser.close())
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, locale: 'en-US' })
  page.setDefaultTimeout(120_000)
  // tsx wraps each named function in a call to `__name`, including the functions that are evaluated in the page.
  await page.addInitScript('globalThis.__name = (named) => named')
  await page.goto('about:blank')
  return page
}

export async function openWindow(dataDir: string): Promise<Page> {
  const [page, { url }] = await Promise.all([createPage(), serveBaton(dataDir)])
  await page.goto(url)
  return page
}

export const getButton = (page: Page, name: string): Locator => page.getByRole('button', { name, exact: true })

export async function openFlow(page: Page, name: string, input: string): Promise<void> {
  await page.getByRole('region', { name: 'Flows' }).getByRole('button', { name, exact: true }).click()
  await page.getByRole('textbox', { name: 'Flow input' }).fill(input)
}

/** Maps a selector to the pattern that the element's text must match. */
export type ExpectedText = Record<string, string>

export interface RenderTiming {
  durationMs: number
  /** From `Date.now()`, so it is comparable between processes. */
  timestampMs: number
  /** The longest task on the main thread, or 0 if none took 50 ms. */
  longestTaskMs: number
}

/** Measures from the `event` that `action` causes until the first frame that shows `expectedText`. */
export async function measureUntilRendered(
  page: Page,
  event: 'click' | 'change' | 'input',
  action: () => Promise<unknown>,
  expectedText: ExpectedText,
): Promise<RenderTiming> {
  const observation = await page.evaluateHandle(
    ([type, expected]) => {
      const isRendered = ([selector, pattern]: [string, string]): boolean =>
        new RegExp(pattern, 's').test(document.querySelector(selector)?.textContent ?? '')
      async function waitUntilRendered(): Promise<RenderTiming> {
        const startMs = performance.now()
        const tasks: PerformanceEntry[] = []
        const observer = new PerformanceObserver((list) => tasks.push(...list.getEntries()))
        observer.observe({ type: 'longtask' })
        do await new Promise(requestAnimationFrame)
        while (!Object.entries(expected).every(isRendered) && performance.now() - startMs < 120_000)
        await new Promise((resolve) => setTimeout(resolve))
        if (!Object.entries(expected).every(isRendered))
          throw new Error(`The window did not show ${JSON.stringify(expected)} within 120 s.`)
        const durations = [...tasks, ...observer.takeRecords()].map(({ duration }) => duration)
        observer.disconnect()
        return {
          durationMs: performance.now() - startMs,
          timestampMs: Date.now(),
          longestTaskMs: Math.max(0, ...durations),
        }
      }
      return {
        result: new Promise((resolve) => addEventListener(type, resolve, { capture: true, once: true })).then(
          waitUntilRendered,
        ),
      }
    },
    [event, expectedText] as const,
  )
  await action()
  return observation.evaluate(({ result }) => result)
}

/** Returns the frames per second while `action` runs. */
export async function measureFrameRate(page: Page, action: () => Promise<unknown>): Promise<number> {
  const frames = await page.evaluateHandle(() => {
    const frameLog = { times: [] as number[], stopped: false }
    function recordFrame(time: number): void {
      frameLog.times.push(time)
      if (!frameLog.stopped) requestAnimationFrame(recordFrame)
    }
    requestAnimationFrame(recordFrame)
    return frameLog
  })
  await action()
  return frames.evaluate((frameLog) => {
    frameLog.stopped = true
    return (1000 * (frameLog.times.length - 1)) / (frameLog.times.at(-1)! - frameLog.times[0]!)
  })
}

/** Runs `action` while the page's main thread is `slowdown` times slower. */
export async function withThrottledCpu<Result>(
  page: Page,
  slowdown: number,
  action: () => Promise<Result>,
): Promise<Result> {
  const session = await page.context().newCDPSession(page)
  await session.send('Emulation.setCPUThrottlingRate', { rate: slowdown })
  try {
    return await action()
  } finally {
    await session.send('Emulation.setCPUThrottlingRate', { rate: 1 })
    await session.detach()
  }
}
