// The window's responsiveness while 50 students stream from a shared agent, on loopback.
import assert from 'node:assert/strict'
import { once, setMaxListeners } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { setTimeout } from 'node:timers/promises'
import type { Page } from 'playwright-core'
import { closeServer } from '../src/agents/shared/system/loopback'
import { registerCleanup, serveBaton } from './processes'
import { requireBelow, smoothFrameRate, type BenchmarkResult } from './table'
import { getMedian } from './timing'
import { createPage, getButton, measureFrameRate, measureUntilRendered } from './window'

const STUDENT_COUNT = 50
/** 25 tokens a second for each student, as from a hosted model. */
const TOKEN_INTERVAL_MS = 40
const NAME_PATTERN = /Student\d+/g

/** A model that repeats the name in the prompt until `signal` aborts. Returns its base URL. */
async function startModel(signal: AbortSignal): Promise<string> {
  const server = createServer(async (request, response) => {
    const [name] = (await text(request)).match(NAME_PATTERN)!
    const writeChunk = (content: string, finishReason: string | null): boolean =>
      response.write(
        `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content }, finish_reason: finishReason }] })}\n\n`,
      )
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    const timer = setInterval(() => writeChunk(`${name} `, null), TOKEN_INTERVAL_MS)
    response.once('close', () => clearInterval(timer))
    await once(signal, 'abort')
    clearInterval(timer)
    writeChunk('', 'stop')
    response.end('data: [DONE]\n\n')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  registerCleanup(() => closeServer(server))
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`
}

/** Returns the join link. */
async function shareWriter(page: Page, names: string[]): Promise<string> {
  await page.getByRole('list', { name: 'Agents' }).getByRole('button', { name: 'Actions for Writer' }).click()
  await page.getByRole('menuitem', { name: 'Share with a class…' }).click()
  await page.getByLabel('Network').selectOption('127.0.0.1')
  await page.getByLabel('Students’ names').fill(names.join('\n'))
  await getButton(page, 'Start sharing').click()
  return (await page.locator('.sharing-link code').textContent())!
}

/** Returns the students' tokens. */
async function admitStudents(page: Page, joinUrl: string, names: string[]): Promise<string[]> {
  const tokens = []
  for (const name of names) {
    const response = await fetch(joinUrl, { method: 'POST', body: new URLSearchParams({ name }), redirect: 'manual' })
    tokens.push(/=([^;]+)/.exec(response.headers.get('set-cookie')!)![1]!)
  }
  for (const name of names) await page.locator(`[aria-label^="Admit ${name},"]`).dispatchEvent('click')
  await page.getByText(`${names.length} of ${names.length} joined`).waitFor()
  await page.keyboard.press('Escape')
  return tokens
}

function callWriter(joinUrl: string, token: string, method: string, params: object): Promise<Response> {
  return fetch(new URL('/agents/writer', joinUrl), {
    method: 'POST',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json', 'a2a-version': '1.0' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
  })
}

async function measureTabSwitches(page: Page): Promise<{ durationMs: number; longestTaskMs: number }> {
  const timings = []
  for (const name of ['Sequence', 'Tasks', 'Log', 'Sequence', 'Tasks', 'Log']) {
    // A tab is selected on mousedown, so the measured event is dispatched in the same task.
    const selectTab = (): Promise<void> =>
      page.getByRole('tab', { name }).evaluate((tab) => {
        for (const type of ['click', 'mousedown']) tab.dispatchEvent(new MouseEvent(type, { bubbles: true }))
      })
    const expectedText = { '[data-panel-name=trace] [role=tab][aria-selected=true]': name }
    timings.push(await measureUntilRendered(page, 'click', selectTab, expectedText))
  }
  return {
    durationMs: getMedian(timings.map((timing) => timing.durationMs)),
    longestTaskMs: Math.max(...timings.map((timing) => timing.longestTaskMs)),
  }
}

export async function* benchmarkSharing(): AsyncGenerator<BenchmarkResult> {
  const modelController = new AbortController()
  setMaxListeners(STUDENT_COUNT, modelController.signal)
  const env = { LLM_BASE_URL: await startModel(modelController.signal), LLM_MODEL: 'bench' }
  const [page, { url }] = await Promise.all([createPage(), serveBaton(undefined, env)])
  await page.goto(url)
  const names = Array.from({ length: STUDENT_COUNT }, (_, index) => `Student${index + 1}`)
  const joinUrl = await shareWriter(page, names)
  const tokens = await admitStudents(page, joinUrl, names)
  const idleFrameRate = await measureFrameRate(page, () => setTimeout(3000))

  const streams = names.map(async (name, index) => {
    const message = { messageId: name, contextId: 'class', role: 'ROLE_USER', parts: [{ text: `Write about ${name}` }] }
    return (await callWriter(joinUrl, tokens[index]!, 'SendStreamingMessage', { message })).text()
  })
  await page
    .getByRole('tree')
    .getByText(/^Student/)
    .first()
    .waitFor()
  await setTimeout(2000)
  const frameRate = await measureFrameRate(page, () => setTimeout(5000))
  const tabSwitch = await measureTabSwitches(page)
  const listDurations = []
  for (const [index, token] of tokens.entries()) {
    const startMs = performance.now()
    const listing = await (await callWriter(joinUrl, token, 'ListTasks', { contextId: 'class' })).text()
    listDurations.push(performance.now() - startMs)
    assert.deepEqual(new Set(listing.match(NAME_PATTERN)), new Set([names[index]]))
    assert.match(listing, /TASK_STATE_WORKING/)
  }
  modelController.abort()
  for (const [index, body] of (await Promise.all(streams)).entries()) {
    assert.deepEqual(new Set(body.match(NAME_PATTERN)), new Set([names[index]]))
    assert.match(body, /TASK_STATE_COMPLETED/)
    assert.ok(body.match(NAME_PATTERN)!.length > 100, 'The stream had fewer than 100 tokens.')
  }

  const label = `The live log while ${STUDENT_COUNT} students stream ${1000 / TOKEN_INTERVAL_MS} tokens a second each`
  yield { label, unit: 'fps', baton: frameRate, baseline: ['idle', idleFrameRate], goal: smoothFrameRate }
  yield { label: '… switching its tab', unit: 'ms', baton: tabSwitch.durationMs, target: requireBelow(200, 'ms') }
  yield { label: '… the longest task over 50 ms in those switches', unit: 'ms', baton: tabSwitch.longestTaskMs }
  yield { label: '… a student’s ListTasks', unit: 'ms', baton: getMedian(listDurations) }
}
