import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { createTempDirectory } from '../../support/cli'
import { writeLessonRoot } from '../../support/lessons'
import { browserTest, openWindow } from '../../support/window'
import { showSection } from '../lessons/helpers'
import { getButton, selectAgentMenuItem, selectMenuItem, waitForAppReady } from './helpers'

const getBackgroundColor = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor)
const getInspector = (page) => page.getByRole('complementary', { name: 'Inspector' })
const getWidth = async (locator) => Math.round((await locator.boundingBox()).width)

browserTest('theme and language follow the system until chosen, and a choice persists across a restart', async () => {
  const env = { BATON_DATA_DIR: createTempDirectory() }
  const { page, host } = await openWindow({ env, locale: 'zh-CN', colorScheme: 'dark' })
  await waitForAppReady(page)
  expect(await page.getAttribute('html', 'lang')).toBe('zh-CN')
  const darkColor = await getBackgroundColor(page)
  await page.emulateMedia({ colorScheme: 'light' })
  expect(await getBackgroundColor(page)).not.toBe(darkColor)

  await selectMenuItem(page, '语言', 'English')
  await selectMenuItem(page, 'Theme', 'Dark')
  await expect.poll(() => getBackgroundColor(page)).toBe(darkColor)
  await page.reload()
  await waitForAppReady(page)
  await host.stop()

  const { page: reopenedPage } = await openWindow({ env, locale: 'zh-CN', colorScheme: 'light' })
  await getButton(reopenedPage, 'Settings').waitFor()
  expect(await reopenedPage.getAttribute('html', 'lang')).toBe('en')
  expect(await getBackgroundColor(reopenedPage)).toBe(darkColor)
})

browserTest('panels resize and close by keyboard, persist their layout, and can be reset', async () => {
  const { page } = await openWindow()
  const sidebar = page.getByRole('navigation', { name: 'Sidebar' })
  const defaultWidth = await getWidth(sidebar)
  await page.getByRole('separator', { name: 'Resize: Sidebar' }).press('ArrowRight')
  await expect.poll(() => getWidth(sidebar)).toBeGreaterThan(defaultWidth)
  const resizedWidth = await getWidth(sidebar)
  await page.keyboard.press('Control+i')
  await getInspector(page).waitFor({ state: 'hidden' })

  await page.reload()
  await getButton(page, 'Show the inspector').waitFor()
  expect(await getWidth(sidebar)).toBe(resizedWidth)
  await page.locator('[data-agent-id=hello]').click()
  await expect.poll(() => getWidth(getInspector(page))).toBeGreaterThan(300)

  await page.keyboard.press('Control+k')
  await page.keyboard.type('reset layout')
  await page.keyboard.press('Enter')
  await expect.poll(() => getWidth(sidebar)).toBe(defaultWidth)
})

browserTest('presenter mode has a larger font and no sidebar, and does not change the workspace layout', async () => {
  const { page } = await openWindow()
  const sidebar = page.getByRole('navigation', { name: 'Sidebar' })
  const getFontSize = () => page.evaluate(() => parseFloat(getComputedStyle(document.body).fontSize))
  const initialWidths = { sidebar: await getWidth(sidebar), inspector: await getWidth(getInspector(page)) }
  await getButton(page, 'Present').click()
  await sidebar.waitFor({ state: 'hidden' })
  expect(await getFontSize()).toBeGreaterThanOrEqual(16)
  await getButton(page, 'Stop presenting').click()
  await expect.poll(() => getWidth(sidebar)).toBe(initialWidths.sidebar)
  await expect.poll(() => getWidth(getInspector(page))).toBe(initialWidths.inspector)
  expect(await getFontSize()).toBe(13)
})

browserTest(
  'the palette finds and runs commands, and a shortcut without a modifier is ignored in a text field',
  async () => {
    const { page } = await openWindow()
    await waitForAppReady(page)
    await page.keyboard.press('Control+k')
    const palette = page.getByRole('dialog', { name: 'Command palette' })
    await palette.getByRole('combobox').pressSequentially('what?')
    await palette.getByText('Nothing matches').waitFor()
    await palette.getByRole('combobox').fill('connect url')
    await page.keyboard.press('Enter')
    await page.getByRole('dialog', { name: 'Connect by URL' }).waitFor()
    await page.keyboard.press('Escape')

    await getButton(page, 'Settings').press('Enter')
    await page.getByRole('dialog', { name: 'Settings' }).press('Escape')
    await expect.poll(() => page.evaluate(() => document.activeElement.ariaLabel)).toBe('Settings')
    await page.keyboard.press('?')
    const list = page.getByRole('dialog', { name: 'Keyboard shortcuts' })
    expect(await list.innerText()).toContain('Presenter mode')
    const keys = await list.getByRole('definition').allTextContents()
    expect(keys, 'no two commands share a shortcut').toEqual([...new Set(keys)])
  },
)

browserTest('the window shows an error when it has no token, and when the host stops', async () => {
  const { page, host, context } = await openWindow()
  await waitForAppReady(page)
  const unauthorizedPage = await context.newPage()
  await unauthorizedPage.goto(new URL(host.url).origin)
  await unauthorizedPage.getByText('Open the whole address').waitFor()
  await host.stop()
  await page.getByRole('alert').filter({ hasText: 'Lost the connection' }).waitFor()
})

browserTest('notices from the host are collapsed until expanded, and are removed when dismissed', async () => {
  const env = { BATON_DATA_DIR: createTempDirectory(), LLM_API_KEY: 'sk-without-an-address' }
  writeFileSync(join(env.BATON_DATA_DIR, 'settings.json'), '{"version":')
  const { page } = await openWindow({ env })
  const notice = page.getByRole('status').filter({ hasText: 'settings.json' })
  expect(await notice.innerText()).not.toContain('LLM_API_KEY')
  await notice.getByRole('button', { name: /more notice/ }).click()
  expect(await notice.innerText()).toContain('LLM_API_KEY is not used')
  await getButton(notice, 'Dismiss').click()
  await notice.waitFor({ state: 'detached' })
})

browserTest('a new notice is displayed while an older one is open', async () => {
  const env = { BATON_DATA_DIR: createTempDirectory(), LLM_API_KEY: 'sk-without-an-address' }
  const lessonFolders = [writeLessonRoot({ 'mine/en.md': '# Mine' })]
  writeFileSync(join(env.BATON_DATA_DIR, 'settings.json'), JSON.stringify({ version: 1, lessonFolders }))
  const { page } = await openWindow({ env })
  const notice = page.getByRole('status').filter({ hasText: 'LLM_API_KEY' })
  await notice.waitFor()
  await showSection(page, 'Learn')
  await getButton(page, 'Mine').waitFor()
  rmSync(lessonFolders[0], { recursive: true })
  await getButton(page, 'Read the lesson directories again').click()
  await expect.poll(() => notice.innerText()).toContain(lessonFolders[0])
})

browserTest('an open toast follows a change of language', async () => {
  const { page } = await openWindow()
  await waitForAppReady(page)
  // Disables the timer that closes a toast.
  await page.evaluate(() => {
    const startTimer = window.setTimeout
    window.setTimeout = (callback, delayMs) => (delayMs === 4000 ? 0 : startTimer(callback, delayMs))
  })
  await page.getByRole('textbox', { name: 'Flow input' }).fill('')
  await getButton(page, 'Run').click()
  const readToast = () => page.locator('.toast').innerText()
  expect(await readToast()).not.toMatch(/\p{sc=Han}/u)
  await page.evaluate(() => {
    Object.defineProperty(navigator, 'language', { value: 'zh-CN' })
    window.dispatchEvent(new Event('languagechange'))
  })
  await expect.poll(readToast).toMatch(/\p{sc=Han}/u)
})

browserTest('a panel that throws leaves the others working, and can be retried', async () => {
  const { page } = await openWindow()
  await waitForAppReady(page)
  await page.evaluate(() => {
    const { canParse } = URL
    URL.canParse = () => {
      throw new Error('Injected error')
    }
    window.restoreCanParse = () => {
      URL.canParse = canParse
    }
  })
  await selectAgentMenuItem(page, 'Hello', 'Stop')
  const sidebar = page.getByRole('navigation', { name: 'Sidebar' })
  await sidebar.getByText('Injected error').waitFor()
  expect(await page.getByRole('tab', { name: 'Log' }).isVisible()).toBe(true)
  await page.evaluate(() => window.restoreCanParse())
  await getButton(sidebar, 'Try again').click()
  await sidebar.getByText('Stopped').waitFor()
})

browserTest('a panel that is collapsed by dragging reopens at its previous size', async () => {
  const { page } = await openWindow()
  const defaultWidth = await getWidth(getInspector(page))
  await page.getByRole('separator', { name: 'Resize: Inspector' }).hover({ force: true })
  await page.mouse.down()
  await page.mouse.move(1270, 300, { steps: 4 })
  await page.mouse.up()
  await getButton(page, 'Show the inspector').click()
  await expect.poll(() => getWidth(getInspector(page))).toBe(defaultWidth)
})

browserTest('Enter that ends an input method’s composition does not submit', async () => {
  const { page } = await openWindow()
  const input = page.getByRole('textbox', { name: 'Flow input' })
  const isEnterHandled = (init) =>
    input.evaluate(
      (element, eventInit) =>
        !element.dispatchEvent(
          new KeyboardEvent('keydown', { key: 'Enter', bubbles: true, cancelable: true, ...eventInit }),
        ),
      init,
    )
  expect(await isEnterHandled({ isComposing: true })).toBe(false)
  expect(await isEnterHandled({ keyCode: 229 })).toBe(false)
  expect(await isEnterHandled({})).toBe(true)
})
