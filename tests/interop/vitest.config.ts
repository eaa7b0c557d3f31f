import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['tests/interop/*.test.ts'],
    globalSetup: 'tests/support/build.ts',
    setupFiles: 'tests/support/setup.ts',
    reporters: 'tree',
    testTimeout: 180_000,
    // The first run downloads and compiles each peer.
    hookTimeout: 1_200_000,
    expect: { poll: { timeout: 30_000 } },
  },
})
