import { expect, test, vi } from 'vitest'

const moduleLoaders = import.meta.glob([
  '../**/*.{ts,tsx}',
  '!../**/main.tsx',
  '!../**/worker.ts',
  '!../**/*.{test,d}.{ts,tsx}',
])

test('importing any module except an entry point adds no listener and opens no socket', async () => {
  const addEventListener = vi.fn()
  const WebSocket = vi.fn()
  vi.stubGlobal('addEventListener', addEventListener)
  vi.stubGlobal('WebSocket', WebSocket)
  expect(Object.keys(moduleLoaders)).toContain('../host-client/socket.ts')
  // Node has no `window` or `document`, so a module that adds a listener to either one throws here.
  for (const [path, loadModule] of Object.entries(moduleLoaders)) {
    await loadModule()
    expect(addEventListener, path).not.toHaveBeenCalled()
    expect(WebSocket, path).not.toHaveBeenCalled()
  }
}, 180_000)
