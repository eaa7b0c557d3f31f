import { createExchangeRecorder } from '../../src/core/trace/recording/exchange-recorder'

const jsonHeaders = [['content-type', 'application/json']]

/** Records a JSON request. Returns its `id`, and `reply`, which records the response. */
export function openCall(sink, { protocol = 'a2a', url = 'http://127.0.0.1:3002/', body, ...fields }) {
  const request = { protocol, method: 'POST', url, headers: jsonHeaders, body: JSON.stringify(body), ...fields }
  const recorder = createExchangeRecorder(sink, request)
  function reply(json, status = 200) {
    recorder.response(status, jsonHeaders)
    recorder.data(JSON.stringify(json))
    recorder.end()
  }
  return { id: recorder.id, reply }
}

export const createTaskReply = (state, data = undefined, id = crypto.randomUUID()) => ({
  jsonrpc: '2.0',
  id: 1,
  result: {
    kind: 'task',
    id,
    contextId: 'c',
    status: { state },
    artifacts: data && [{ artifactId: 'a', parts: [{ kind: 'data', data }] }],
  },
})

/** Records a 0.3 `message/send` with `data` as its only part. */
export function openSend(sink, from, to, data, { taskId = undefined, ...fields } = {}) {
  const message = {
    kind: 'message',
    role: 'user',
    messageId: crypto.randomUUID(),
    taskId,
    parts: [{ kind: 'data', data }],
  }
  const body = { jsonrpc: '2.0', id: 1, method: 'message/send', params: { message } }
  return openCall(sink, { from, to, body, ...fields })
}

/** Desk calls Extractor and then Auditor. Extractor drops the `currency` that its model returned. */
export function recordInvoiceSystem(sink) {
  const invoice = { vendor: 'Acme', total: 1250 }
  const document = { text: 'Acme invoice, 1250 EUR' }
  const desk = openSend(sink, 'client', 'Desk', document)
  const extractor = openSend(sink, 'Desk', 'Extractor', document, { parent: desk.id })
  const messages = [{ role: 'user', content: document.text }]
  openCall(sink, { protocol: 'model', from: 'Extractor', to: 'model', parent: extractor.id, body: { messages } }).reply(
    {
      choices: [{ message: { content: JSON.stringify({ ...invoice, currency: 'EUR' }) } }],
    },
  )
  extractor.reply(createTaskReply('completed', invoice))
  const auditor = openSend(sink, 'Desk', 'Auditor', { invoice }, { parent: desk.id })
  const body = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'get_limit', arguments: {} } }
  openCall(sink, { protocol: 'mcp', from: 'Auditor', to: 'tools', parent: auditor.id, body }).reply({
    jsonrpc: '2.0',
    id: 1,
    result: { isError: true, content: [{ type: 'text', text: 'currency is required' }] },
  })
  auditor.reply(createTaskReply('completed', { approved: false }))
  desk.reply(createTaskReply('completed', { approved: false }))
}
