import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { createTempDirectory } from '../../support/cli'
import { browserTest, openWindow } from '../../support/window'
import { getButton, getField } from './helpers'

browserTest('After-sales’ sample files can be saved and replaced in Settings, and a bad file is rejected', async () => {
  const env = { BATON_DATA_DIR: createTempDirectory(), HOME: createTempDirectory() }
  const ordersFile = join(env.HOME, '订单.csv')
  writeFileSync(ordersFile, 'order id,product,delivery date\n7,Sofa,01/02/2026\n')
  const { page } = await openWindow({ env })
  await getButton(page, 'Settings').click()
  const settings = page.getByRole('dialog', { name: 'Settings' })
  await settings.getByRole('tab', { name: 'Files' }).click()
  await getButton(settings, 'Start from the sample files…').click()
  const directoryPicker = page.getByRole('dialog', { name: 'Choose a directory' })
  await expect.poll(() => getField(directoryPicker, 'Path').inputValue()).toBe(env.HOME)
  await getButton(directoryPicker, 'Choose this directory').click()
  await expect.poll(() => getField(settings, 'After-sales policy').inputValue()).toBe(join(env.HOME, 'policy.json'))

  await getButton(settings, 'Browse…').first().click()
  await getButton(page.getByRole('dialog', { name: 'Choose a file' }), '订单.csv').click()
  await getButton(settings, 'Save').click()
  expect(await settings.getByRole('alert').innerText()).toContain('订单.csv, row 2: The date "01/02/2026" is ambiguous')
  writeFileSync(ordersFile, 'order id,product,delivery date\n7,Sofa,2026-02-01\n')
  await getButton(settings, 'Save').click()
  await settings.waitFor({ state: 'detached' })
  expect(JSON.parse(readFileSync(join(env.BATON_DATA_DIR, 'settings.json'), 'utf8'))).toMatchObject({
    afterSalesOrdersFile: ordersFile,
    afterSalesPolicyFile: join(env.HOME, 'policy.json'),
  })
})

browserTest('an agent project is written from the window, but not over an existing file', async () => {
  const env = { BATON_DATA_DIR: createTempDirectory(), HOME: createTempDirectory() }
  writeFileSync(join(env.HOME, 'README.md'), 'My notes')
  const { page } = await openWindow({ env })
  await getButton(page, 'New agent').click()
  await getButton(page, 'SDK project…').click()
  const dialog = page.getByRole('dialog', { name: 'New agent project' })
  await getField(dialog, 'Language').selectOption('Java')
  await getField(dialog, 'Directory').fill('~')
  await getButton(dialog, 'Create').click()
  expect(await dialog.getByRole('alert').innerText()).toContain('already has README.md')
  await getField(dialog, 'Directory').fill('~/greeter')
  await getButton(dialog, 'Create').click()
  await dialog.getByText('mvn package').waitFor()
  expect(readdirSync(join(env.HOME, 'greeter'))).toContain('pom.xml')
})
