// Serves the default export of a user's file. The definition's card changes in place each time the file loads.
import { basename } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { toLocalizedText, type LocalizedText } from '../../core/common/localized-text'
import type { AgentDefinition } from '../shared/agent-definition'
import { createDefaultCard } from '../shared/default-card'
import type { LoadHooks } from '../shared/load-hooks'
import type { LoadEvent, ModuleLoader } from './module-loader'
import { watchSources } from './source-watcher'

/** A file that loads more slowly must not delay the start of Baton. Its messages wait for it instead. */
const PREPARE_TIMEOUT_MS = 5000

export interface FileAgentOptions {
  /** An absolute path. */
  path: string
  resourcesDir: string
  /** Whether to reload when the file, or a file that it imports, is saved. */
  watch: boolean
  /** Overrides the file's `port`. */
  port?: number
  /** Called after the definition has changed. */
  onEvent(event: LoadEvent): void
}

export interface FileAgentDefinition extends AgentDefinition, LoadHooks {
  /** Resolves when the file has loaded, or rejects with the cause. */
  load(): Promise<void>
}

export function createFileAgent(id: string, options: FileAgentOptions): FileAgentDefinition {
  const { path, resourcesDir } = options
  let loaderPromise: Promise<ModuleLoader> | undefined
  let problem: LocalizedText | undefined
  let isListening = false

  function handleEvent(event: LoadEvent): void {
    problem = event.kind === 'failed' ? event.cause : undefined
    if (event.kind === 'loaded') {
      const { title, card, chineseCard, port, rpcPath, tutorialDialect } = event.fields
      Object.assign(definition, { title, card, chineseCard })
      // Callers keep the address, so it changes only with a restart.
      if (!isListening) Object.assign(definition, { port: options.port ?? port, rpcPath, tutorialDialect })
    }
    options.onEvent(event)
  }

  function getLoader(): Promise<ModuleLoader> {
    loaderPromise ??= import('./module-loader').then(({ createModuleLoader }) =>
      createModuleLoader(path, resourcesDir, handleEvent),
    )
    return loaderPromise
  }

  const definition: FileAgentDefinition = {
    id,
    title: toLocalizedText(basename(path)),
    port: options.port ?? 0,
    card: createDefaultCard(basename(path)),
    async *answer(turn) {
      const [loader, { runWorkerTurn }] = await Promise.all([getLoader(), import('./worker-turn')])
      turn.signal.throwIfAborted()
      yield* runWorkerTurn(await loader.getWorker(), turn)
    },
    getProblem: () => problem,
    async load() {
      const loader = await getLoader()
      await loader.getWorker()
    },
    async unload() {
      const loader = await loaderPromise
      loader?.close()
      problem = undefined
    },
    async prepare() {
      // `handleEvent` reports a failure, and the agent starts anyway, so that a later save can fix it.
      if (problem) return
      await Promise.race([definition.load().catch(() => {}), setTimeout(PREPARE_TIMEOUT_MS, undefined, { ref: false })])
    },
    async start() {
      isListening = true
      const loader = await getLoader()
      const watchController = new AbortController()
      if (options.watch) void watchSources(() => loader.sourceVersions, loader.reload, watchController.signal)
      return () => {
        isListening = false
        watchController.abort()
        return definition.unload()
      }
    },
  }
  return definition
}
