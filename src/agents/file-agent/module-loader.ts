// Decides which loaded version of an agent file answers. A version that fails to load never replaces a working one.
import { realpathSync, statSync } from 'node:fs'
import { basename } from 'node:path'
import type { LocalizedText } from '../../core/common/localized-text'
import { createInvalidProblem, getProblemText } from '../../core/common/problem'
import { AgentWorker } from './agent-worker'
import { assertAgentFile } from './file-path'
import type { DefinitionFields } from './schemas'
import type { SourceVersions } from './source-watcher'

export type LoadEvent =
  | { kind: 'loaded'; fields: DefinitionFields }
  /** `hasPreviousVersion` is true if an earlier version of the file still answers. */
  | { kind: 'failed'; cause: LocalizedText; hasPreviousVersion: boolean }

export interface ModuleLoader {
  readonly sourceVersions: SourceVersions
  /** Returns the worker for a new turn, and loads the file if there is none. Rejects if it cannot be loaded. */
  getWorker(): Promise<AgentWorker>
  /** Abandons a load that is in progress. */
  reload(): void
  close(): void
}

export function createModuleLoader(
  path: string,
  resourcesDir: string,
  onEvent: (event: LoadEvent) => void,
): ModuleLoader {
  /** Includes the replaced versions that are finishing their turns. */
  let workers: AgentWorker[] = []
  let currentWorker: AgentWorker | undefined
  let pendingLoad: { worker: AgentWorker; settled: Promise<void> } | undefined
  let loadError: unknown
  let sourceVersions: SourceVersions = new Map()

  const getLiveWorker = (): AgentWorker | undefined => (currentWorker?.hasExited ? undefined : currentWorker)

  function reportFailure(error: unknown): void {
    loadError = error
    onEvent({ kind: 'failed', cause: getProblemText(error), hasPreviousVersion: !!getLiveWorker() })
  }

  function startWorker(): AgentWorker {
    const versions: SourceVersions = new Map([[path, undefined]])
    sourceVersions = versions
    versions.set(path, statSync(path, { throwIfNoEntry: false }))
    // A task's caller receives the error.
    assertAgentFile(path, basename(path))
    const worker = new AgentWorker({
      path: realpathSync(path),
      resourcesDir,
      onSourceFile(sourcePath, version) {
        if (!versions.has(sourcePath)) versions.set(sourcePath, version)
      },
      onCrash: reportFailure,
    })
    workers = [...workers.filter(({ hasExited }) => !hasExited), worker]
    return worker
  }

  async function activateWhenLoaded(worker: AgentWorker): Promise<void> {
    const [result] = await Promise.allSettled([worker.loaded])
    if (pendingLoad?.worker !== worker) return
    pendingLoad = undefined
    if (result.status === 'rejected') return reportFailure(result.reason)
    currentWorker?.closeWhenIdle()
    currentWorker = worker
    onEvent({ kind: 'loaded', fields: result.value })
  }

  function reload(): void {
    pendingLoad?.worker.close()
    pendingLoad = undefined
    try {
      const worker = startWorker()
      pendingLoad = { worker, settled: activateWhenLoaded(worker) }
    } catch (error) {
      reportFailure(error)
    }
  }

  return {
    get sourceVersions() {
      return sourceVersions
    },
    async getWorker() {
      if (!pendingLoad && !getLiveWorker()) reload()
      // A message that follows a save gets the saved version.
      while (pendingLoad) await pendingLoad.settled
      const worker = getLiveWorker()
      if (!worker) throw loadError ?? createInvalidProblem('The agent was stopped.', '智能体已停止。')
      return worker
    },
    reload,
    close() {
      pendingLoad = undefined
      for (const worker of workers.splice(0)) worker.close()
    },
  }
}
