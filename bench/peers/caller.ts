// A program for `baton watch`. It sends COUNT streaming messages to URL, one after another, and prints the time taken.
import assert from 'node:assert/strict'

const [url = '', count] = process.argv.slice(2)
const startMs = performance.now()
for (let index = 1; index <= Number(count); index++) {
  const message = { messageId: crypto.randomUUID(), role: 'ROLE_USER', parts: [{ text: `10 ${index} 0` }] }
  const response = await fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', 'a2a-version': '1.0' },
    body: JSON.stringify({ jsonrpc: '2.0', id: index, method: 'SendStreamingMessage', params: { message } }),
  })
  assert.match(await response.text(), new RegExp(`end${index}".*TASK_STATE_COMPLETED`, 's'))
}
console.log(performance.now() - startMs)
