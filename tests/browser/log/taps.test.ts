import { expect } from 'vitest'
import { createTempDirectory, serveBaton, spawnBaton } from '../../support/cli'
import { createSendBody, postJson, startPeer } from '../../support/host'
import { browserTest, openWindow } from '../../support/window'

browserTest('a tap keeps its port after a restart, has fault switches, and outlives its trace', async () => {
  const env = { BATON_DATA_DIR: createTempDirectory() }
  const [agent, reserved] = await Promise.all([startPeer(), startPeer()])
  await reserved.close()
  const { page, host } = await openWindow({ env })
  const dialog = page.getByRole('dialog')
  await page.getByRole('button', { name: 'Tap an agent' }).click()
  await page.getByLabel('Agent URL').fill(agent.origin)
  await page.getByLabel('Tap’s port').fill('80a')
  await page.getByRole('button', { name: 'Start tap' }).click()
  await dialog.getByText('A port is a number').waitFor()
  await page.getByLabel('Tap’s port').fill(String(reserved.port))
  await page.getByRole('button', { name: 'Start tap' }).click()
  await dialog.getByText('Faults', { exact: true }).click()
  await dialog.getByRole('switch', { name: 'Reject' }).click()
  await dialog.getByRole('switch', { name: 'Reject', checked: true }).waitFor()
  expect(await (await postJson(reserved.origin, createSendBody('hi'))).text()).toContain('"rejected"')

  await dialog.getByRole('button', { name: 'Watch' }).click()
  await page.getByRole('radio', { name: 'History' }).click()
  await page.getByRole('button', { name: `Actions for 127.0.0.1:${agent.port}` }).click()
  await page.getByRole('menuitem', { name: 'Delete' }).click()
  await dialog.getByRole('button', { name: 'Delete' }).click()
  await dialog.waitFor({ state: 'detached' })
  await page.getByRole('button', { name: 'Tap an agent (1 running)' }).click()
  await dialog.getByRole('button', { name: 'Watch' }).click()
  await page.getByText('The tap is listening').waitFor()

  await host.stop()
  await page.goto((await serveBaton(env)).url)
  await page.getByRole('button', { name: 'Tap an agent' }).click()
  await dialog.getByRole('button', { name: 'Start again' }).click()
  expect(await dialog.getByRole('code').textContent()).toBe(reserved.origin)
  expect(await (await postJson(reserved.origin, createSendBody('hi'))).text()).toBe('{}')
})

browserTest('the calls of a watched program appear live in a running window', async () => {
  const env = { BATON_DATA_DIR: createTempDirectory() }
  const peer = await startPeer()
  const { page } = await openWindow({ env })
  await page.getByRole('button', { name: 'Tap an agent' }).waitFor()
  const script = `require('node:readline').createInterface(process.stdin).on('line', (path) => fetch('${peer.origin}' + path))`
  const watch = spawnBaton(['watch', '--', process.execPath, '-e', script], env)
  for (const path of ['/first', '/second']) {
    watch.stdin.write(`${path}\n`)
    await page.getByText(`GET ${path}`).first().waitFor()
  }
  await page.getByText('baton watch is recording').waitFor()
  watch.stdin.end()
  await page.getByText('baton watch has ended').waitFor()
})

browserTest('a request that a tap holds keeps its edit through a reload, and is sent on from the window', async () => {
  const agent = await startPeer()
  const { page } = await openWindow()
  const dialog = page.getByRole('dialog')
  await page.getByRole('button', { name: 'Tap an agent' }).click()
  await page.getByLabel('Agent URL').fill(agent.origin)
  await page.getByRole('button', { name: 'Start tap' }).click()
  await dialog.getByRole('switch', { name: 'Breakpoint' }).click()
  await dialog.getByRole('switch', { name: 'Breakpoint', checked: true }).waitFor()
  const tapUrl = await dialog.getByRole('code').textContent()
  await dialog.getByRole('button', { name: 'Watch' }).click()
  await page.getByText('No calls yet').waitFor()

  const reply = postJson(tapUrl, createSendBody('original'))
  await page.getByRole('button', { name: 'Review', exact: true }).click()
  const body = dialog.getByLabel('Body')
  await body.fill((await body.inputValue()).replace('original', 'edited'))
  await page.reload()
  await page.getByRole('button', { name: 'Review', exact: true }).click()
  expect(agent.requests).toEqual([])
  await dialog.getByRole('button', { name: 'Send the edited request' }).click()
  expect((await reply).status).toBe(200)
  expect(JSON.parse(agent.requests[0].body).params.message.parts[0].text).toBe('edited')
  await page.getByText('1 request is held').waitFor({ state: 'detached' })
  await page
    .locator('.system-map')
    .getByRole('button', { name: /2 calls/ })
    .waitFor()
})
