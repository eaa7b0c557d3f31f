import { expect } from 'vitest'
import { serveGrpcCard, startHttp2Peer } from '../../support/grpc-agent'
import { browserTest, openWindow } from '../../support/window'
import { expectText } from '../canvas/helpers'
import { getRowWithText } from '../log/helpers'
import { getButton, getField, selectMenuItem } from '../window/helpers'
import { openInspector, selectTab, sendMessage, waitForTurnState } from './helpers'

browserTest(
  'a hosted agent is switched to serve gRPC, and is called through a card that offers only gRPC',
  async () => {
    const permissions = ['clipboard-read', 'clipboard-write']
    const { page, host, panel } = await openInspector('Hello', 'Card', { permissions })
    const { host: address } = new URL(host.agents.hello)
    await selectMenuItem(page, 'Manage Hello', 'Serve gRPC', panel)
    await expectText(panel.getByRole('group', { name: 'Interfaces' }), 'GRPC')

    const dialog = page.getByRole('dialog')
    await getButton(page, 'Connect by URL').click()
    await getField(dialog, 'Address').fill(await serveGrpcCard(address))
    await getButton(dialog, 'Connect').click()
    await expectText(dialog.getByRole('region', { name: 'Agent found' }), 'GRPC')
    await getButton(dialog, 'Add agent').click()
    await selectTab(panel, 'Conversation')
    await sendMessage(panel, '你好')
    await waitForTurnState(panel, 'completed')
    await expectText(panel, 'hello from a2a: 你好')

    await getRowWithText(page, 'SendStreamingMessage').click()
    await getButton(panel, 'Copy as grpcurl').click()
    await expect
      .poll(() => page.evaluate(() => navigator.clipboard.readText()))
      .toMatch(new RegExp(`^grpcurl -plaintext .*你好.*'${address}' 'lf.a2a.v1.A2AService/SendStreamingMessage'$`, 's'))
    await panel.getByRole('radio', { name: 'Response', exact: true }).click()
    await panel.getByRole('radio', { name: 'Headers' }).click()
    await expectText(panel.getByRole('region', { name: 'Trailers' }), 'grpc-status: 0')
  },
)

browserTest('the credential fields open when a gRPC port without a card answers UNAUTHENTICATED', async () => {
  const { address } = await startHttp2Peer((stream) =>
    stream.respond({ 'content-type': 'application/grpc', 'grpc-status': '16' }, { endStream: true }),
  )
  const { page } = await openWindow()
  const dialog = page.getByRole('dialog')
  await getButton(page, 'Connect by URL').click()
  await getField(dialog, 'Address').fill(address)
  await dialog.getByText('Name and overrides', { exact: true }).click()
  await getField(dialog, 'Binding').selectOption('GRPC')
  await getButton(dialog, 'Connect').click()
  await expectText(dialog.getByRole('alert'), 'gRPC UNAUTHENTICATED')
  await getField(dialog, 'Method').waitFor()
})
