// aimock's A2A mock. It answers each of its arguments with a completed task that has the `hello` agent's greeting.
import { A2AMock } from '@copilotkit/aimock/a2a'
import { createGreeting } from '../protocol'

const mock = new A2AMock().registerAgent({ name: 'hello' })
for (const text of process.argv.slice(2)) mock.onTask('hello', text, [{ parts: [{ text: createGreeting(text) }] }])
console.log(JSON.stringify({ url: await mock.start() }))
