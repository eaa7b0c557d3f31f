// Benchmarks of flow runs in the window.
import assert from 'node:assert/strict'
import type { Page } from 'playwright-core'
import { build, type Rolldown } from 'vite'
import { writeFlow } from './inputs'
import { createTempDirectory, startPeer } from './processes'
import { requireSpeedup, formatNumber, requireBelow, type BenchmarkResult, type ScalingResult } from './table'
import { getMedian, measureScaling, measureDuration } from './timing'
import { createPrompt, getLastWord, generateTokens } from './tokens'
import {
  getButton,
  measureFrameRate,
  createPage,
  openFlow,
  openWindow,
  measureUntilRendered,
  withThrottledCpu,
  type ExpectedText,
  type RenderTiming,
} from './window'

const stripNonAlphanumeric = (text: string | null): string | undefined => text?.replace(/[^\p{L}\d]/gu, '')
const DRAFT_SELECTOR = '.inspector .markdown'
export const RUN_COMPLETED_TEXT = { '[aria-label="State of the run"]': 'Completed' }

/** Both durations end when the draft and the log show every chunk. */
interface BurstTiming {
  fromResponseMs: number
  fromClickMs: number
  longestTaskMs: number
}

async function timePerTokenRender(tokens: string[]): Promise<number> {
  const [{ output }] = (await build({
    configFile: false,
    logLevel: 'error',
    define: { 'process.env.NODE_ENV': '"production"' },
    build: { write: false, lib: { entry: 'bench/peers/per-token.ts', name: 'perToken', formats: ['iife'] } },
  })) as [Rolldown.RolldownOutput]
  const page = await createPage()
  await page.addScriptTag({ content: output[0].code })
  return measureDuration(
    () => page.evaluate<string>(`perToken.renderPerToken(${JSON.stringify(tokens)}); document.body.textContent`),
    (renderedText) => assert.equal(stripNonAlphanumeric(renderedText), stripNonAlphanumeric(tokens.join(''))),
  )
}

async function runFlow(page: Page, flow: string, prompt: string, expectedText: ExpectedText): Promise<RenderTiming> {
  await openFlow(page, flow, prompt)
  return measureUntilRendered(page, 'click', () => getButton(page, 'Run').click(), {
    [DRAFT_SELECTOR]: getLastWord(prompt),
    ...expectedText,
  })
}

/** Like `runFlow`, and asserts that the draft has every chunk. */
export async function runBurst(
  page: Page,
  flow: string,
  prompt: string,
  expectedText: ExpectedText,
): Promise<RenderTiming> {
  const timing = await runFlow(page, flow, prompt, expectedText)
  assert.equal(
    stripNonAlphanumeric(await page.locator(DRAFT_SELECTOR).textContent()),
    stripNonAlphanumeric(generateTokens(prompt).join('')),
  )
  return timing
}

export async function* benchmarkBurst(): AsyncGenerator<BenchmarkResult> {
  const bareUrl = await startPeer('bare')
  const dataDir = createTempDirectory()
  for (const streamCount of [1, 10])
    writeFlow(dataDir, `streams-${streamCount}`, Array(streamCount).fill(bareUrl), streamCount)
  const page = await openWindow(dataDir)

  async function measureBursts(chunkCount: number, streamCount: number): Promise<BurstTiming> {
    const samples: BurstTiming[] = []
    for (let round = 0; round < 7; round++) {
      const prompt = createPrompt(chunkCount)
      const expectedText = {
        '[role=tree]': `${formatNumber(chunkCount)} events.*Completed`,
        ...(streamCount > 1 && RUN_COMPLETED_TEXT),
      }
      const timing = await runBurst(page, `streams-${streamCount}`, prompt, expectedText)
      const response = await fetch(`${bareUrl}/response-start`)
      const responseStartMs = Number(await response.text())
      samples.push({
        fromResponseMs: timing.timestampMs - responseStartMs,
        fromClickMs: timing.durationMs,
        longestTaskMs: timing.longestTaskMs,
      })
    }
    return {
      fromResponseMs: getMedian(samples.map((sample) => sample.fromResponseMs)),
      fromClickMs: getMedian(samples.map((sample) => sample.fromClickMs)),
      longestTaskMs: getMedian(samples.map((sample) => sample.longestTaskMs)),
    }
  }

  const shortBurst = await measureBursts(2000, 1)
  const longBurst = await measureBursts(20_000, 1)
  const parallelBursts = await measureBursts(2000, 10)
  const throttledBurst = await withThrottledCpu(page, 4, () => measureBursts(2000, 1))
  const throttledParallelBursts = await withThrottledCpu(page, 4, () => measureBursts(2000, 10))
  const baseline: BenchmarkResult['baseline'] = [
    'react-markdown per token',
    await timePerTokenRender(generateTokens(createPrompt(2000))),
  ]
  const unit = 'ms'
  const createLongestTaskRow = (work: string, baton: number): BenchmarkResult => ({
    label: `Longest task over 50 ms in ${work}`,
    unit,
    baton,
    target: requireBelow(50, unit),
  })
  const throttledTaskRow = { label: '… with the CPU throttled 4x', unit, goal: requireBelow(50, unit) } as const
  yield {
    label: 'A burst of 2,000 chunks, until draft and log show all',
    unit,
    baton: shortBurst.fromResponseMs,
    baseline,
    target: requireSpeedup(40),
  }
  yield { label: '… counted from the click on Run', unit, baton: shortBurst.fromClickMs, baseline }
  yield createLongestTaskRow('a burst of 2,000 chunks', shortBurst.longestTaskMs)
  yield { ...throttledTaskRow, baton: throttledBurst.longestTaskMs }
  yield { label: 'A burst of 20,000 chunks', unit, baton: longBurst.fromResponseMs }
  yield createLongestTaskRow('a burst of 20,000 chunks', longBurst.longestTaskMs)
  yield { label: '10 bursts of 2,000 at once, from Run to the run’s end', unit, baton: parallelBursts.fromClickMs }
  yield createLongestTaskRow('10 bursts at once', parallelBursts.longestTaskMs)
  yield { ...throttledTaskRow, baton: throttledParallelBursts.longestTaskMs }
}

export async function* benchmarkCanvas(): AsyncGenerator<ScalingResult> {
  const bareUrl = await startPeer('bare')
  const dataDir = createTempDirectory()
  const sizes = [20, 200]
  for (const size of sizes) {
    writeFlow(dataDir, `chain-${size}`, Array(size - 2).fill(bareUrl), 1)
    writeFlow(dataDir, `wide-${size}`, [...Array(5).fill(bareUrl), ...Array(size - 7).fill('hello')], 10)
  }
  const page = await openWindow(dataDir)
  yield measureScaling(
    'A chain run in the window, by nodes',
    20,
    async (size) => (await runFlow(page, `chain-${size}`, createPrompt(20), RUN_COMPLETED_TEXT)).durationMs,
  )

  const values = []
  for (const size of sizes) {
    await openFlow(page, `wide-${size}`, createPrompt(100_000, 20))
    await getButton(page, 'Run').click()
    await page.waitForTimeout(3000)
    const node = page.locator('.react-flow__node').nth(2)
    const styleBeforeDrag = await node.getAttribute('style')
    const { x, y, width, height } = (await node.boundingBox())!
    await page.mouse.move(x + width / 2, y + height / 8)
    await page.mouse.down()
    values.push(await measureFrameRate(page, () => page.mouse.move(x + 200, y + 30, { steps: 60 })))
    await page.mouse.up()
    assert.notEqual(await node.getAttribute('style'), styleBeforeDrag, 'The node did not move.')
    await getButton(page, 'Cancel').click()
  }
  yield { label: 'Dragging a node while 5 agents stream, by nodes', unit: 'fps', sizes, values }
}
