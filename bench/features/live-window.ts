// gRPC and `baton watch` in the window, which displays their calls as they arrive.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { Page } from 'playwright-core'
import { RUN_COMPLETED_TEXT, runBurst } from '../canvas'
import { writeFlow } from '../inputs'
import { createTempDirectory, registerCleanup, runBaton, serveBaton, startPeer } from '../processes'
import { formatNumber, requireBelow, requireWithinFactor, type BenchmarkResult } from '../table'
import { getMedian, measureDuration, measureMedians } from '../timing'
import { createPrompt } from '../tokens'
import { createPage, getButton, measureUntilRendered, openWindow, type RenderTiming } from '../window'

const ROUND_COUNT = 3

const createLongestTaskRow = (timings: RenderTiming[]): BenchmarkResult => ({
  label: '… its longest task over 50 ms',
  unit: 'ms',
  baton: getMedian(timings.map(({ longestTaskMs }) => longestTaskMs)),
  goal: requireBelow(50, 'ms'),
})

/** Serves the card of the agent at `agentUrl` with only its interfaces of `binding`, and returns the card's URL. */
async function serveCardForBinding(agentUrl: string, binding: string): Promise<string> {
  const response = await fetch(`${agentUrl}/.well-known/agent-card.json`, { headers: { 'a2a-version': '1.0' } })
  const card = (await response.json()) as { supportedInterfaces: { protocolBinding: string }[] }
  const supportedInterfaces = card.supportedInterfaces.filter(({ protocolBinding }) => protocolBinding === binding)
  assert(supportedInterfaces.length > 0, `The card of ${agentUrl} has no ${binding} interface.`)
  const server = createServer((_request, reply) =>
    reply.setHeader('content-type', 'application/json').end(JSON.stringify({ ...card, supportedInterfaces })),
  )
  registerCleanup(() => server.close())
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`
}

export async function* benchmarkGrpcWindow(): AsyncGenerator<BenchmarkResult> {
  const agentUrl = await startPeer('hosted', '--grpc')
  const dataDir = createTempDirectory()
  for (const binding of ['GRPC', 'JSONRPC'])
    writeFlow(dataDir, binding, [await serveCardForBinding(agentUrl, binding)], 1)
  const page = await openWindow(dataDir)
  for (const chunkCount of [2000, 20_000]) {
    const grpcTimings: RenderTiming[] = []
    const runFlow = (binding: string): Promise<RenderTiming> =>
      runBurst(page, binding, createPrompt(chunkCount), RUN_COMPLETED_TEXT)
    async function timeGrpc(): Promise<number> {
      const timing = await runFlow('GRPC')
      grpcTimings.push(timing)
      return timing.durationMs
    }
    const [baton, jsonRpcMs] = await measureMedians(
      ROUND_COUNT,
      timeGrpc,
      async () => (await runFlow('JSONRPC')).durationMs,
    )
    const label = `A run in the window over gRPC, ${formatNumber(chunkCount)} chunks`
    yield { label, unit: 'ms', baton, baseline: ['JSON-RPC', jsonRpcMs], goal: requireWithinFactor(1.5) }
    yield createLongestTaskRow(grpcTimings)
  }
}

/** Measures from the start of `runCommand` until the window shows that it has ended, and its last call. */
async function measureWatch(page: Page, runCommand: () => Promise<unknown>, callCount: number): Promise<RenderTiming> {
  const expectedText = { body: 'baton watch has ended', '[role=tree]': `10 ${callCount} 0.*status-update` }
  async function startCommand(): Promise<void> {
    await page.evaluate(() => dispatchEvent(new Event('change')))
    await runCommand()
  }
  await getButton(page, 'Tap an agent').waitFor()
  const timing = await measureUntilRendered(page, 'change', startCommand, expectedText)
  await page
    .locator('.system-map')
    .getByRole('button', { name: `${callCount} calls` })
    .waitFor()
  return timing
}

export async function* benchmarkWatchWindow(): AsyncGenerator<BenchmarkResult> {
  const [agentUrl, page] = await Promise.all([startPeer('bare'), createPage()])
  for (const callCount of [50, 500]) {
    const args = [
      'watch',
      '--',
      process.execPath,
      '--no-warnings',
      'bench/peers/caller.ts',
      agentUrl,
      String(callCount),
    ]
    const timings: RenderTiming[] = []
    async function timeWithWindow(): Promise<number> {
      // The trace of an earlier round would end the measurement early.
      const dataDir = createTempDirectory()
      const { url, stop } = await serveBaton(dataDir)
      await page.goto(url)
      const timing = await measureWatch(page, () => runBaton(args, dataDir), callCount)
      timings.push(timing)
      await page.goto('about:blank')
      await stop()
      return timing.durationMs
    }
    const timeWithoutWindow = (): Promise<number> =>
      measureDuration(
        () => runBaton(args),
        (stdout) => assert(Number(stdout) > 0, stdout),
      )
    const [baton, commandMs] = await measureMedians(ROUND_COUNT, timeWithWindow, timeWithoutWindow)
    const label = `The window shows ${formatNumber(callCount)} streaming calls of \`baton watch\``
    yield { label, unit: 'ms', baton, baseline: ['the command with no window', commandMs] }
    yield createLongestTaskRow(timings)
  }
}
