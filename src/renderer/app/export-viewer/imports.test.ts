import { join } from 'node:path'
import { build } from 'vite'
import { expect, test } from 'vitest'

/** Returns the path of every module that `entryPath` imports, including those that tree shaking removes. */
async function listImportedModules(entryPath) {
  const modulePaths = []
  await build({
    configFile: false,
    logLevel: 'error',
    plugins: [
      { name: 'list-modules', moduleParsed: ({ id, importedIds }) => void modulePaths.push(id, ...importedIds) },
    ],
    build: { write: false, minify: false, rolldownOptions: { input: entryPath, external: /^[@a-z][^:]*$/ } },
  })
  return modulePaths
}

test('the export viewer imports neither the host client nor React Flow', async () => {
  const modulePaths = await listImportedModules(join(import.meta.dirname, 'main.tsx'))
  expect(modulePaths).toContainEqual(expect.stringContaining('/record-panel/record-panel.tsx'))
  expect(modulePaths).toContain('react')
  expect(modulePaths.filter((path) => /\/host-client\/|@xyflow/.test(path))).toEqual([])
})
