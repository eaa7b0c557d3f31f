// Runs a server for each stored mock that is switched on.
import type { MockEntry } from '../../core/host-api/mocks'
import type { Fault } from '../../core/protocol/faults'
import type { NoticeHandler } from '../system/state-store'
import type { MockServer } from './mock-server'
import { openMockStore, type MockStore } from './mock-store'
import { reduceRecording } from './recording/recording'
import type { Responder } from './responder'

export interface MockManager extends Pick<MockStore, 'addRecording' | 'configure' | 'remove'> {
  getEntry(id: string): MockEntry | undefined
  /** Returns undefined unless the mock is switched on. */
  getFaults(id: string): Fault[] | undefined
  setFaults(id: string, faults: Fault[]): void
  isMockOrigin(origin: string): boolean
  /** Reads the stored mocks, and starts and stops their servers. */
  reload(): Promise<void>
  close(): Promise<void>
}

export function createMockManager(dataDir: string, addNotice: NoticeHandler, onChange: () => void): MockManager {
  const store = openMockStore(dataDir, addNotice)
  const runningMocks = new Map<string, { server: MockServer; faults: Fault[] }>()
  let syncQueue = Promise.resolve()
  let isClosed = false

  async function startServer(id: string): Promise<MockServer> {
    const [{ startMockServer }, { createResponder }] = await Promise.all([
      import('./mock-server'),
      import('./responder'),
    ])
    let loaded: { revision?: string; responder: Responder } | undefined
    return startMockServer({
      port: 0,
      getResponder() {
        const revision = store.entries.get(id)?.revision
        if (!loaded || loaded.revision !== revision)
          loaded = { revision, responder: createResponder(reduceRecording(store.readRecording(id)), id) }
        return loaded.responder
      },
      getSpeed: () => store.entries.get(id)?.speed ?? 'recorded',
      getFaults: () => runningMocks.get(id)?.faults ?? [],
    })
  }

  async function startAndStopServers(): Promise<void> {
    for (const id of new Set([...store.entries.keys(), ...runningMocks.keys()])) {
      const shouldRun = !isClosed && store.entries.get(id)?.isEnabled
      const server = runningMocks.get(id)?.server
      if (shouldRun && !server) runningMocks.set(id, { server: await startServer(id), faults: [] })
      if (!shouldRun && runningMocks.delete(id)) await server?.close()
    }
    onChange()
  }

  function syncServers(): Promise<void> {
    syncQueue = syncQueue.then(startAndStopServers, startAndStopServers)
    return syncQueue
  }

  return {
    getEntry(id) {
      const saved = store.entries.get(id)
      if (!saved) return undefined
      const { speed, messageCount, revision } = saved
      return { url: runningMocks.get(id)?.server.origin, speed, messageCount, revision }
    },
    getFaults: (id) => runningMocks.get(id)?.faults,
    setFaults(id, faults) {
      const runningMock = runningMocks.get(id)
      if (runningMock) runningMock.faults = faults
      onChange()
    },
    isMockOrigin: (origin) => runningMocks.values().some(({ server }) => server.origin === origin),
    addRecording: (...args) => store.addRecording(...args).then(syncServers),
    configure: (id, settings) => store.configure(id, settings).then(syncServers),
    remove: (id) => store.remove(id).then(syncServers),
    reload() {
      store.reload()
      return syncServers()
    },
    close() {
      isClosed = true
      return syncServers()
    },
  }
}
