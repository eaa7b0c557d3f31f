import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { describe, expect, onTestFinished, test } from 'vitest'
import { readPortsFromLsof, readPortsFromProc } from './caller-ports'

/** Runs `script` in another process. Returns the server's side of its connection to `port`, and its first data. */
async function acceptConnection(script) {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const prelude = `const net = require('node:net'); const port = ${server.address().port};`
  const child = spawn(process.execPath, ['-e', prelude + script])
  const [socket] = await once(server, 'connection')
  onTestFinished(() => {
    socket.destroy()
    child.kill()
    server.close()
  })
  return { socket, text: String(await once(socket, 'data')) }
}

for (const [source, readPorts, isAvailable] of [
  ['/proc', readPortsFromProc, process.platform === 'linux'],
  ['lsof', (socket) => readPortsFromLsof(socket, 0), !spawnSync('lsof', ['-v']).error],
])
  describe.runIf(isAvailable)(source, () => {
    test('gives the port that the calling process listens on', async () => {
      const { socket, text } = await acceptConnection(`const server = net.createServer().listen(0, '127.0.0.1', () =>
        net.connect(port, '127.0.0.1').write(String(server.address().port)))`)
      expect(await readPorts(socket)).toEqual([Number(text)])
    })

    test('gives no port for a process that is only a client', async () => {
      const { socket } = await acceptConnection(`net.connect(port, '127.0.0.1').write('x')`)
      expect(await readPorts(socket)).toEqual([])
    })
  })
