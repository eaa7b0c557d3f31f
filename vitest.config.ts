import { defineConfig } from 'vitest/config'

export const commonOptions = {
  setupFiles: 'tests/support/setup.ts',
  testTimeout: 60_000,
  hookTimeout: 60_000,
  expect: { poll: { timeout: 15_000 } },
}

/** For tests that run the built app. */
export const buildOptions = { globalSetup: 'tests/support/build.ts' }

const unitSetupFiles = [commonOptions.setupFiles, 'tests/support/seed-ids.ts']
const integrationTests = 'src/**/*.integration.test.ts'

/** In CI, a test that uses servers or a browser runs again once if it fails. The report marks it with `(retry x1)`. */
const retry = process.env.CI ? 1 : 0

// tests/interop, tests/opt-in and tests/node24 need other programs, and have commands of their own.
const projects = [
  { name: 'unit', include: ['src/**/*.test.{ts,tsx}'], exclude: [integrationTests], setupFiles: unitSetupFiles },
  { name: 'integration', include: [integrationTests, 'tests/integration/**/*.test.ts'], retry },
  { name: 'cli', include: ['tests/{cli,desktop}/**/*.test.ts'], retry, ...buildOptions },
  { name: 'browser', include: ['tests/browser/**/*.test.ts'], retry, ...buildOptions },
]

export default defineConfig({
  test: { projects: projects.map((project) => ({ test: { ...commonOptions, ...project } })) },
})
