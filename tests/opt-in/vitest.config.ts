import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: { include: ['tests/opt-in/*.test.ts'], setupFiles: 'tests/support/setup.ts', testTimeout: 600_000 },
})
