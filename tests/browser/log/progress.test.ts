import { expect } from 'vitest'
import { browserTest, openWindow } from '../../support/window'
import { getButton } from '../window/helpers'
import { createStreamTraceFile, exportAs, getRowWithText, importFile, startExport } from './helpers'

const WORKER_SCRIPT = '**/worker-*.js'

browserTest('a slow export shows its progress and can be cancelled, and one that cannot start says why', async () => {
  const { page } = await openWindow()
  const downloads = []
  page.on('download', (download) => downloads.push(download))
  await importFile(page, createStreamTraceFile(['exported text']))
  await getRowWithText(page, 'exported text').waitFor()

  // The request is never answered, so the export lasts until it is cancelled.
  await page.route(WORKER_SCRIPT, () => {})
  await startExport(page, 'HAR 1.2')
  const progressBar = page.getByRole('progressbar', { name: 'Exporting as HAR 1.2…' })
  await progressBar.waitFor()
  await getButton(page, 'Cancel').click()
  await progressBar.waitFor({ state: 'detached' })

  await page.route(WORKER_SCRIPT, (route) => route.abort())
  await startExport(page, 'HAR 1.2')
  await page.getByText('could not run its background worker').first().waitFor()

  await page.unrouteAll()
  expect(await exportAs(page, 'Markdown report')).toContain('exported text')
  expect(downloads).toHaveLength(1)
})

browserTest('a trace is exported after the host has stopped', async () => {
  const { page, host } = await openWindow()
  await importFile(page, createStreamTraceFile(['exported text']))
  await getRowWithText(page, 'exported text').waitFor()
  await page.waitForFunction(() =>
    performance.getEntriesByType('resource').some(({ name }) => name.includes('worker-')),
  )
  await host.stop()
  expect(await exportAs(page, 'Baton trace')).toContain('exported text')
})
