import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'
import type { Plugin } from 'vite'

/**
 * The bundle is CommonJS, because an `import` of a built-in module evaluates all of its lazy exports. For `node:http`
 * alone that takes as long as Node's own start.
 */
const declareCommonJs: Plugin = {
  name: 'declare-commonjs',
  generateBundle() {
    this.emitFile({ type: 'asset', fileName: 'package.json', source: '{ "type": "commonjs" }\n' })
  },
}

/** Writes the names of the libraries in each file to `libraries.json`, because minified code does not show them. */
const listLibraries: Plugin = {
  name: 'list-libraries',
  generateBundle(_options, bundle) {
    const librariesByFile: Record<string, string[]> = {}
    for (const file of Object.values(bundle)) {
      if (file.type !== 'chunk') continue
      const names = file.moduleIds.flatMap((id) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(id)?.[1] ?? [])
      librariesByFile[file.fileName] = [...new Set(names)]
    }
    this.emitFile({ type: 'asset', fileName: 'libraries.json', source: JSON.stringify(librariesByFile) })
  },
}

/**
 * Each group is one file with the matching modules and their static imports, except those of an earlier group. Without
 * groups, every command would read over a hundred small files. tests/cli/start-up.test.ts checks what a send loads.
 */
const chunkGroups = [
  { name: 'program', test: /src[\\/]cli[\\/]program\.ts$/ },
  { name: 'host', test: /src[\\/]host[\\/]host\.ts$/ },
  { name: 'send', test: /src[\\/]cli[\\/]\w+[\\/](?:send-message|request-options|task-printer|task-output)\.ts$/ },
]

export default defineConfig({
  // Every library is bundled, so a start reads a few files and an installed Baton needs no node_modules.
  main: {
    plugins: [declareCommonJs, listLibraries],
    build: {
      // The command line needs Node 26, but it shares its modules with the desktop shell; see tsconfig.shell.json.
      target: 'node24',
      externalizeDeps: false,
      minify: true,
      rolldownOptions: {
        input: {
          index: 'src/main/index.ts',
          cli: 'src/cli/index.ts',
          'run-program': 'src/cli/run-program.ts',
          start: 'src/cli/start.ts',
        },
        output: {
          format: 'cjs',
          strict: true,
          // src/cli/bundle-loader.ts provides only `require`.
          dynamicImportInCjs: false,
          entryFileNames: '[name].js',
          chunkFileNames: 'chunks/[name]-[hash].js',
          codeSplitting: { groups: chunkGroups },
          // One Chinese character would make V8 decode and store the whole file as UTF-16.
          charset: 'ascii',
          // Libraries put their error classes' names on the wire and in messages.
          keepNames: true,
          postBanner: ({ name }) => (name === 'cli' ? '#!/usr/bin/env node' : ''),
        },
      },
    },
  },
  renderer: {
    plugins: [react()],
    build: {
      minify: true,
      target: 'es2025',
      // The window loads from loopback, and has no use for libraries' "use client" marks.
      chunkSizeWarningLimit: 4000,
      rolldownOptions: { checks: { moduleLevelDirective: false } },
    },
  },
})
