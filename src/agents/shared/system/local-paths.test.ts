import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { createCommandPathFilter, createPathFilter } from './local-paths'

beforeEach(() => void vi.stubEnv('HOME', '/home/li'))
afterEach(() => void vi.unstubAllEnvs())

test.each([
  ['File "/home/li/课程 (1)/shop.py", line 3', 'File "shop.py", line 3'],
  ['at file:///home/li/%E8%AF%BE%E7%A8%8B%20(1)/lib/a.mjs:1:7', 'at lib/a.mjs:1:7'],
  ['File "/home/li/.venv/json.py"', 'File "~/.venv/json.py"'],
  ['No such file: /srv/shop/orders.db', 'No such file: orders.db'],
  [
    '/var/srv/shop/a, /home/lin/a and http://host/srv/shop/a',
    '/var/srv/shop/a, /home/lin/a and http://host/srv/shop/a',
  ],
])('the error %s of a command becomes %s', (text, expected) => {
  expect(createCommandPathFilter('python3 "/home/li/课程 (1)/shop.py"', '/srv/shop')(text)).toBe(expected)
})

test('the root directory is not removed from paths', () => {
  expect(createPathFilter(['/'])('GET /orders')).toBe('GET /orders')
})
