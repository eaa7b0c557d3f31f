// Loads the bundle's CommonJS files with a V8 code cache that is written after a command has run. Node's own compile
// cache is written before a module runs, so it lacks the bodies of its functions, and each start compiles them again.
import { readFileSync, renameSync, writeFileSync } from 'node:fs'
import { createRequire, enableCompileCache, getCompileCacheDir } from 'node:module'
import { basename, dirname, join } from 'node:path'
import { Script } from 'node:vm'

/** A long-running command writes its cache after this time, before V8 discards the bytecode that it no longer runs. */
const CACHE_WRITE_DELAY_MS = 10_000

const WRAPPER_START = Buffer.from('(function (exports, require, module, __filename, __dirname) {')
const WRAPPER_END = Buffer.from('\n})')

export type BundleLoader = (path: string) => unknown

function readCache(cachePath: string): Buffer | undefined {
  try {
    return readFileSync(cachePath)
  } catch {
    return undefined
  }
}

/** V8 does not verify a cache's content, so the file gets its name only when it is complete. */
function writeCache(cachePath: string, script: Script): void {
  const temporaryPath = `${cachePath}.${process.pid}`
  try {
    writeFileSync(temporaryPath, script.createCachedData(), { flag: 'wx', mode: 0o600, flush: true })
    renameSync(temporaryPath, cachePath)
  } catch {
    // Without a cache, the next start is only slower.
  }
}

/** Each command has its own cache, with the functions that it runs. `commandName` must be valid in a file name. */
export function createBundleLoader(commandName: string): BundleLoader {
  // Node selects a directory for this user and Node version, and applies NODE_DISABLE_COMPILE_CACHE.
  enableCompileCache()
  const cacheDirectory = getCompileCacheDir()
  const uncachedScripts = new Map<string, Script>()
  const modules = new Map<string, { exports: unknown }>()

  function writeCaches(): void {
    for (const [cachePath, script] of uncachedScripts) writeCache(cachePath, script)
    uncachedScripts.clear()
  }

  function compileFile(path: string): Script {
    // V8 compares only the length of the source, so only a chunk is cached: its name has a hash of its content.
    const isChunk = basename(dirname(path)) === 'chunks'
    const cachePath =
      isChunk && cacheDirectory ? join(cacheDirectory, `baton-${commandName}-${basename(path)}.cache`) : ''
    const cachedData = cachePath ? readCache(cachePath) : undefined
    const source = Buffer.concat([WRAPPER_START, readFileSync(path), WRAPPER_END]).toString()
    const script = new Script(source, { filename: path, cachedData })
    if (cachePath && (!cachedData || script.cachedDataRejected)) uncachedScripts.set(cachePath, script)
    return script
  }

  function loadFile(path: string): unknown {
    const loadedModule = modules.get(path)
    if (loadedModule) return loadedModule.exports
    const module = { exports: {} }
    modules.set(path, module)
    const requireModule = (id: string): unknown =>
      id.startsWith('.') ? loadFile(join(dirname(path), id)) : (process.getBuiltinModule(id) ?? createRequire(path)(id))
    compileFile(path).runInThisContext()(module.exports, requireModule, module, path, dirname(path))
    return module.exports
  }

  setTimeout(writeCaches, CACHE_WRITE_DELAY_MS).unref()
  process.on('exit', (exitStatus) => {
    // A command that has failed may have run few of its functions.
    if (exitStatus === 0) writeCaches()
  })
  return loadFile
}
