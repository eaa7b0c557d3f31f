// A command's start-up time follows from what it loads. If a test here fails, import the new module dynamically.
import { globSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import { expect, test } from 'vitest'
import { CLI_PATH, createTempDirectory, runBaton, startBaton } from '../support/cli'
import { startStubAgent, wireEvents } from '../support/stub-agent'

const BUNDLE_DIRECTORY = dirname(CLI_PATH)

/** Returns the `env` that makes a command list its modules on exit, and the function that reads that list. */
function createLoadRecorder() {
  const directory = createTempDirectory()
  const [preloadPath, listPath] = [join(directory, 'preload.cjs'), join(directory, 'loaded.json')]
  writeFileSync(
    preloadPath,
    `const fs = require('node:fs')
    const { readFileSync } = fs
    const scriptPaths = new Set([fs.realpathSync(process.argv[1])])
    fs.readFileSync = (path, ...options) => {
      if (String(path).endsWith('.js')) scriptPaths.add(String(path))
      return readFileSync(path, ...options)
    }
    process.on('exit', () => {
      fs.writeFileSync(${JSON.stringify(listPath)}, JSON.stringify([[...scriptPaths], process.moduleLoadList]))
    })`,
  )
  function readLoadedModules() {
    const [paths, nodeModules] = JSON.parse(readFileSync(listPath, 'utf8'))
    const librariesByFile = JSON.parse(readFileSync(join(BUNDLE_DIRECTORY, 'libraries.json'), 'utf8'))
    const files = paths.map((path) => relative(BUNDLE_DIRECTORY, path).replaceAll(sep, '/'))
    return {
      files,
      kilobytes: paths.reduce((byteCount, path) => byteCount + statSync(path).size, 0) / 1024,
      libraries: [...new Set(files.flatMap((file) => librariesByFile[file]))].sort(),
      builtIns: nodeModules.map((entry) => entry.replace('NativeModule ', '')),
    }
  }
  return { env: { NODE_OPTIONS: `--require ${JSON.stringify(preloadPath)}` }, readLoadedModules }
}

test('the help loads only the option parser', async () => {
  const { env, readLoadedModules } = createLoadRecorder()
  expect((await runBaton(['--help'], env)).exit).toBe(0)
  expect(readLoadedModules().libraries).toEqual(['commander'])
})

test('a send over plain HTTP loads a few files, and no library or built-in module for other work', async () => {
  const { env, readLoadedModules } = createLoadRecorder()
  const agent = await startStubAgent({ 'message/stream': (reply) => reply.events([wireEvents.message('Rain')]) })
  expect(await runBaton(['send', agent.origin, 'Oslo?'], env)).toMatchObject({ exit: 0, stdout: 'Rain\n' })

  const { files, kilobytes, libraries, builtIns } = readLoadedModules()
  expect(libraries).toEqual([
    'commander',
    'env-paths',
    'eventsource-parser',
    'is-safe-filename',
    'stubborn-fs',
    'stubborn-utils',
    'zod',
  ])
  expect(files.length, files.join()).toBeLessThanOrEqual(10)
  expect(kilobytes).toBeLessThan(1500)
  expect(builtIns).toContain('http')
  // `worker_threads` shows that Node's own copy of undici was evaluated, as any use of `fetch`, `Headers` or `Response` does.
  const unusedBuiltIns = ['tls', 'http2', 'zlib', 'readline', 'fs/promises', 'worker_threads']
  for (const name of unusedBuiltIns) expect(builtIns).not.toContain(name)
})

test('serve loads no model, search or gRPC library before the first request', async () => {
  const { env, readLoadedModules } = createLoadRecorder()
  const { stop } = await startBaton(['serve'], env)
  await stop()

  const { files, kilobytes, libraries } = readLoadedModules()
  expect(libraries).toContain('express')
  for (const name of ['openai', '@tavily/core', '@grpc/grpc-js']) expect(libraries).not.toContain(name)
  expect(files.length, files.join()).toBeLessThanOrEqual(40)
  expect(kilobytes).toBeLessThan(2500)
})

test('a command that succeeds writes its code cache once, and replaces a cache that V8 rejects', async () => {
  const cacheDirectory = createTempDirectory()
  const env = { NODE_COMPILE_CACHE: cacheDirectory }
  const findCaches = () => globSync(join(cacheDirectory, '*', 'baton-history-program-*.cache'))
  expect((await runBaton(['history', '--unknown'], env)).exit).toBe(2)
  expect(findCaches()).toEqual([])

  const firstRun = await runBaton(['history', '--json'], env)
  const [cachePath] = findCaches()
  const { ino } = statSync(cachePath)
  expect(await runBaton(['history', '--json'], env)).toMatchObject({ exit: 0, stdout: firstRun.stdout })
  expect(statSync(cachePath).ino).toBe(ino)

  truncateSync(cachePath, 1000)
  expect(await runBaton(['history', '--json'], env)).toMatchObject({ exit: 0, stdout: firstRun.stdout })
  expect(statSync(cachePath).size).toBeGreaterThan(1000)
})
