import { expect } from 'vitest'
import { browserTest, openWindow } from '../../support/window'
import { createCanvasPage, expectText, formatRowFlow } from './helpers'

browserTest('a large flow that ran while zoomed out shows the results of its nodes when zoomed in', async () => {
  const { page } = await openWindow({ reducedMotion: 'reduce' })
  const { canvas, prompt, getButton, importFlow, runFlow, waitForRunState } = createCanvasPage(page)
  const types = ['input', ...Array(24).fill('agent')]
  await importFlow(formatRowFlow(types))
  const middleNode = canvas.locator('[data-node=n12]')
  await page.locator('.zoomed-out [data-node=n12]').waitFor()
  await prompt.fill('Hi')
  await runFlow()
  await waitForRunState('Completed')
  expect(await middleNode.getAttribute('data-step')).toBe('completed')
  expect(await middleNode.textContent()).toBe('Hello')

  for (let clickCount = 0; clickCount < 8; clickCount++) await getButton('Zoom in').click()
  await expectText(middleNode, 'Completed')
})
