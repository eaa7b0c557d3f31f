import { exec } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { afterSales, afterSalesExamples, getToolServerPort } from '../../src/agents/after-sales/after-sales'
import { getToolServerUrl } from '../../src/agents/after-sales/tool-server'
import { A2AClient } from '../../src/core/client/a2a-client'
import { formatCurlCommand } from '../../src/core/export/curl'
import { textPart } from '../../src/core/protocol/model'
import { getResendHeaders } from '../../src/core/trace/format/body'
import { maskTraceData } from '../../src/core/trace/masking/export-mask'
import { sendAndWait, startHost } from '../support/host'
import { hostAgent } from '../support/hosted-agent'

test('each MCP call of After-sales gets the same response after the turn, when resent and through curl', async () => {
  const host = await startHost()
  const transport = host.createTrace('conversation', 'test')
  const { trace } = transport
  const client = await A2AClient.discover(transport, await host.locate('after-sales'))
  await client.sendMessage({ parts: [textPart(afterSalesExamples[0])] })
  const mcpExchanges = trace.exchanges.filter(({ request }) => request.protocol === 'mcp')
  expect(mcpExchanges).toHaveLength(4)

  for (const exchange of mcpExchanges) {
    const { request, response } = exchange
    const expectedBody = trace.getResponseBody(exchange)
    const resend = { enteredValues: [] }
    const resent = await sendAndWait(transport, { ...request, headers: getResendHeaders(request), resend })
    expect([resent.response?.status, trace.getResponseBody(resent)]).toEqual([response.status, expectedBody])

    const [maskedRequest] = maskTraceData({ header: trace.header, records: [request] }, {}).records
    const { stdout } = await promisify(exec)(formatCurlCommand(maskedRequest))
    expect(stdout).toBe(expectedBody)
  }
})

test.each([
  [8081, 18_081],
  [55_535, 65_535],
  [55_536, 45_536],
])('an agent on port %i requests port %i for its MCP server', (agentPort, expectedPort) => {
  expect(getToolServerPort(agentPort)).toBe(expectedPort)
})

test('the MCP server has the same port after a restart, and a free one while that port is in use', async () => {
  // The ports of the first start are free once it has stopped.
  const firstAgent = await hostAgent(afterSales)
  const { port } = firstAgent
  const getToolPort = async ({ services }) => Number((await getToolServerUrl(services.agentContext)).port)
  await firstAgent.stop()

  const restartedAgent = await hostAgent(afterSales, {}, { port })
  expect(await getToolPort(restartedAgent)).toBe(getToolServerPort(port))
  await restartedAgent.stop()

  const otherServer = createServer((socket) => socket.destroy()).listen(getToolServerPort(port), '127.0.0.1')
  onTestFinished(() => void otherServer.close())
  await once(otherServer, 'listening')
  const displacedAgent = await hostAgent(afterSales, {}, { port })
  expect(await getToolPort(displacedAgent)).not.toBe(getToolServerPort(port))
  expect((await displacedAgent.send(afterSalesExamples[0])).status.state).toBe('completed')
})
