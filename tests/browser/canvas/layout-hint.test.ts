import { expect } from 'vitest'
import { browserTest, openWindow } from '../../support/window'
import { createCanvasPage, formatRowFlow } from './helpers'

browserTest('a hand-placed row of eight nodes offers a larger layout, which can be undone', async () => {
  const { page } = await openWindow({ reducedMotion: 'reduce' })
  const { canvas, getButton, importFlow } = createCanvasPage(page)
  const types = ['input', ...Array(6).fill('agent'), 'output']
  const hintButton = getButton('Rearrange to enlarge')
  await getButton('Run').waitFor()
  expect(await hintButton.count()).toBe(0)
  await importFlow(formatRowFlow(types))
  await hintButton.waitFor()
  const getNodeWidth = async () => (await canvas.locator('[data-node=n1]').boundingBox()).width
  await expect.poll(getNodeWidth).toBeLessThan(80)

  await hintButton.click()
  await expect.poll(getNodeWidth).toBeGreaterThan(120)
  expect(await hintButton.count()).toBe(0)
  await getButton('Undo').click()
  await getButton('Fit the flow in view').click()
  await hintButton.waitFor()
})
