import { decodeQR } from 'qr/decode.js'
import { expect } from 'vitest'
import { createCaller, readToken, requestPage } from '../../support/sharing'
import { browserTest, openWindow } from '../../support/window'
import { selectAgentMenuItem } from './helpers'

async function decodeQrCode(image) {
  const pixels = await image.evaluate((element) => {
    const [width, height] = [element.naturalWidth * 4, element.naturalHeight * 4]
    const canvas = Object.assign(new OffscreenCanvas(width, height).getContext('2d'), { imageSmoothingEnabled: false })
    canvas.drawImage(element, 0, 0, width, height)
    return { width, height, data: [...canvas.getImageData(0, 0, width, height).data] }
  })
  return decodeQR({ ...pixels, data: Uint8Array.from(pixels.data) })
}

browserTest('a teacher shares an agent, admits students, filters by one, revokes that student and stops', async () => {
  const { page, context } = await openWindow()
  const getButton = (name) => page.getByRole('button', { name, exact: true })
  const statusButton = page.getByRole('button', { name: /^Sharing ·/ })
  const openSetupDialog = () => selectAgentMenuItem(page, 'Customer service', 'Share with a class…')
  await openSetupDialog()
  expect(await page.getByText(/^Sharing ·/).count()).toBe(0)
  await page.getByText('can spend your model and search credit').waitFor()
  await page.getByLabel('Network').selectOption('127.0.0.1')
  await page.getByLabel('Students’ names').fill('Ada\n李雷')
  await getButton('Start sharing').click()
  const qrCode = page.getByRole('img', { name: 'QR code of the join link' })
  await qrCode.evaluate((image) => image.decode())
  const joinUrl = await decodeQrCode(qrCode)
  await page.getByText(joinUrl).waitFor()

  const phone = await context.newPage()
  await phone.goto(joinUrl)
  await phone.getByRole('button', { name: 'Ada' }).click()
  await getButton(`Admit Ada, ${await phone.getByText(/^\d{4}$/).textContent()}`).click()
  await phone.getByRole('heading', { name: 'Welcome, Ada' }).waitFor()
  await phone.getByText('Python', { exact: true }).click()
  await phone.getByText('import uuid').waitFor()
  const { cookie } = await requestPage(joinUrl, { form: { name: '李雷' } })
  await page.getByRole('button', { name: /^Admit 李雷/ }).click()
  await page.getByText('2 of 2 joined').waitFor()
  const tokens = [await phone.content(), (await requestPage(joinUrl, { cookie })).html].map(readToken)
  // The first call is rejected, and gets a lane before any student has one.
  for (const token of ['mistyped', ...tokens])
    await createCaller(new URL(joinUrl).origin, token).send(
      'Order A1001: no sound.',
      {},
      { agentId: 'customer-service' },
    )

  await getButton('Show the calls of 李雷').click()
  const log = page.getByRole('tree', { name: 'Event log' })
  await log.getByText('After-sales', { exact: true }).first().waitFor()
  expect(await log.textContent()).toContain('李雷')
  expect(await log.textContent()).not.toContain('Ada')
  const readTaskRoutes = () => page.getByRole('complementary').locator('.choices strong').allTextContents()
  await expect.poll(readTaskRoutes).toEqual(['李雷 → Customer service', 'Customer service → After-sales'])
  await page.getByRole('tab', { name: 'Sequence' }).click()
  const readLanes = () => page.locator('.sequence-lanes strong').allTextContents()
  await expect.poll(readLanes).toEqual(['李雷', 'Customer service', 'After-sales', 'MCP tools'])
  await getButton('Filter').click()
  await page.getByLabel('Student').selectOption({ label: 'All' })
  await expect.poll(readLanes).toEqual(['2 students', 'Outside caller', 'Customer service', 'After-sales', 'MCP tools'])
  await page.locator('.sequence-label').getByText('李雷').first().waitFor()
  await page.keyboard.press('Escape')

  await statusButton.click()
  await getButton('Revoke Ada').click()
  await page.getByText('1 of 2 joined').waitFor()
  await phone.reload()
  await phone.getByText('revoked your token').waitFor()

  await page.getByText('Add students').click()
  await page.getByLabel('Students’ names').fill('Late')
  await getButton('Add').click()
  await page.getByText('1 of 3 joined').waitFor()
  await phone.reload()
  await phone.getByRole('button', { name: 'Late' }).click()
  await phone.getByText('Keep this page open').waitFor()
  await getButton('Stop sharing').click()
  await expect.poll(() => page.getByText(/^Sharing ·/).count()).toBe(0)
  // A test that runs in parallel may take the released port, and its server does not know this link.
  await phone.getByText(/does not respond|link is not valid/).waitFor()
  await openSetupDialog()
  expect(await page.getByLabel('Students’ names').inputValue()).toBe('Ada\n李雷\nLate\n')
})
