// Creates and connects the storage, the relay and the hosted agents. The desktop shell and every command start a host.
import { join, resolve } from 'node:path'
import envPaths from 'env-paths'
import type { ServerDependencies } from '../agents/server/dependencies/server-dependencies'
import type { AgentContext } from '../agents/shared/agent-definition'
import type { AgentAddress, ConnectionOverrides } from '../core/client/connection/agent-address'
import { createMask, type Mask } from '../core/trace/masking/mask'
import { createTraceHeader, parties, type TraceKind } from '../core/trace/format/record'
import type { HeaderList } from '../core/protocol/http'
import type { RecordingTransport } from '../core/trace/recording/transport'
import { waitForQueuedWrites } from './system/file-lock'
import { resourcesDir, version } from './system/installation'
import { createHostStateStore, type HostStateStore } from './system/state-store'
import { createPushReceiver, type PushReceiver } from './relay/incoming/push-receiver'
import { openCredentialStore, type CredentialStore } from './relay/auth/credentials'
import { createRequestObserver } from './relay/incoming/request-observer'
import { createRecordingTransport } from './relay/outbound-clients'
import { createRouteSelector, type SystemProxyResolver } from './relay/http/proxy'
import { createRelay, type Relay } from './relay/relay'
import { createHttpClient } from './relay/http/http-client'
import { locateWithCredential } from './agent-registry/locate'
import { migrateUrlKeys, withUrlKeysMoved } from './agent-registry/move-url-keys'
import { openAgentRegistry, type AgentRegistry } from './agent-registry/agent-registry'
import { openBaselineStore, type BaselineStore } from './storage/baseline-store'
import { openDraftStore, type DraftStore } from './storage/draft-store'
import { createSignInManager, type SignInManager } from './agent-registry/sign-in-manager'
import { openFlowStore, type FlowStore } from './storage/flow-store'
import { openSettingsStore, type SettingsStore } from './storage/settings-store'
import { openTestStore, type TestStore } from './storage/test-store'
import type { Keychain } from './storage/vault'
import { createMockManager, type MockManager } from './mock/mock-manager'
import { SharingManager } from './sharing/sharing-manager'
import { CausingTraceIndex } from './tap/causing-trace'
import { CommandCallJoiner } from './tap/command-call-joiner'
import { createTapManager, type TapManager } from './tap/tap-manager'
import { openCommandTraces } from './traces/command-traces'
import { createLiveTrace, type LiveTrace } from './traces/live-trace'
import { openHistory, type History } from './traces/history/history'
import { startTraceCopy, type TraceCopyOptions } from './traces/trace-copy'
import type { TraceLog } from './traces/trace-log'
import { openTraceStore, type TraceStore } from './traces/trace-store'

export interface HostOptions {
  dataDir?: string
  keychain?: Keychain
  /** Starts the agents on ephemeral ports, so that their default ports stay available to another Baton process. */
  freePorts?: boolean
  resolveProxy?: SystemProxyResolver
}

/** The trace is stored in the history unless `scratch` is set. `copy` also writes it to a file for others. */
interface TraceOptions {
  copy?: TraceCopyOptions
  scratch?: boolean
}

export interface Host {
  state: HostStateStore
  serverDependencies: ServerDependencies
  mask: Mask
  settings: SettingsStore
  credentials: CredentialStore
  signIns: SignInManager
  flows: FlowStore
  drafts: DraftStore
  tests: TestStore
  testBaselines: BaselineStore
  agentRegistry: AgentRegistry
  traces: TraceStore
  history: History
  relay: Relay
  pushReceiver: PushReceiver
  taps: TapManager
  commandCallJoiner: CommandCallJoiner
  mocks: MockManager
  sharing: SharingManager
  /**
   * `agent` is an id, a URL or a card file, whose endpoint `overrides` may select. Until the host closes, `headers` and
   * the URL's keys are sent to that agent's origin only.
   */
  locate(agent: string, headers?: HeaderList, overrides?: ConnectionOverrides): Promise<AgentAddress>
  createLog(kind: TraceKind, title: string, options?: TraceOptions): TraceLog
  /** For a command that records until it is stopped. A running window is told about the trace. */
  createLiveTrace(kind: TraceKind, title: string, copy?: TraceCopyOptions): LiveTrace
  createTrace(kind: TraceKind, title: string, options?: TraceOptions): RecordingTransport
  /** Reads the settings, keys, flows, tests, agents and drafts that have changed on disk, and publishes them. */
  reloadStorage(): Promise<void>
  /** Aborts when `close` is called. */
  closeSignal: AbortSignal
  /** Closes every server and flushes every trace. */
  close(): Promise<void>
}

export async function createHost({
  dataDir: requestedDataDir,
  keychain,
  freePorts = false,
  resolveProxy,
}: HostOptions = {}): Promise<Host> {
  const dataDir = resolve(
    requestedDataDir ?? (process.env.BATON_DATA_DIR?.trim() || envPaths('baton', { suffix: '' }).data),
  )
  const state = createHostStateStore()
  const mask = createMask()
  const settings = await openSettingsStore(dataDir, keychain, state, mask)
  const credentials = openCredentialStore(settings.vault)
  const flows = openFlowStore(dataDir, state.addNotice)
  const traces = openTraceStore(dataDir, state, mask)
  const drafts = openDraftStore(dataDir, state, traces.has)
  const tests = openTestStore(dataDir, state)
  const closeController = new AbortController()
  const commandTraces = openCommandTraces(dataDir, traces, state)
  const history = openHistory(dataDir, traces, state)
  const selectRoutes = createRouteSelector({ getConfiguredRoute: settings.getProxyRoute, resolveProxy, mask })
  const httpClient = createHttpClient(() => state.current.settings, selectRoutes)
  const pushReceiver = createPushReceiver(traces, (request) => !!relay.findInternalExchange(request))
  const mocks = createMockManager(dataDir, state.addNotice, () => agentRegistry.publishState())
  const relay: Relay = createRelay({
    dataDir,
    httpClient,
    pushReceiver,
    sessions: credentials.sessions,
    getGrant: (agent, origin) => (mocks.isMockOrigin(origin) ? undefined : agentRegistry.getGrant(agent)),
  })
  const agentContext: AgentContext = {
    getModelConfig: settings.getModelConfig,
    getSearchConfig: settings.getSearchConfig,
    getLibraryDirectories: () => state.current.settings.libraryFolders,
    getAfterSalesFiles: () => ({
      ordersFile: state.current.settings.afterSalesOrdersFile,
      policyFile: state.current.settings.afterSalesPolicyFile,
    }),
    locateAgent: (agent) => locate(agent),
    notesIndexDir: join(dataDir, 'notes-index'),
    resourcesDir,
  }
  const serverDependencies: ServerDependencies = {
    agentContext,
    dataDir,
    mask,
    allowsRemotePush: () => state.current.settings.pushBeyondLoopback,
    showNotice: state.addNotice,
    recordRequest: createRequestObserver(relay, traces, state),
  }
  const agentRegistry: AgentRegistry = openAgentRegistry({
    serverDependencies,
    state,
    flows,
    credentials,
    mocks,
    freePorts,
  })
  const signIns = createSignInManager({ relay, agentRegistry, credentials })
  const sharing = new SharingManager(agentRegistry, state, freePorts)
  const causingTraces = new CausingTraceIndex(traces)
  const taps = createTapManager({ mask, state, traces, causingTraces, httpClient, selectRoutes, relay })
  const traceCopyClosers: (() => void)[] = []
  const areKeysDurable = settings.vault.hasKeychain || state.current.settings.rememberKeys
  await migrateUrlKeys({ agentRegistry, credentials, flows }, areKeysDurable)
  await mocks.reload()
  state.set({ version, dataDir })
  state.setDeferred('flows', flows.list)
  agentRegistry.publishState()

  function locate(agent: string, headers: HeaderList = [], overrides?: ConnectionOverrides): Promise<AgentAddress> {
    return locateWithCredential(
      { agentRegistry, credentials, relay, traces, mocks, addNotice: state.addNotice },
      agent,
      headers,
      overrides,
    )
  }

  function createLog(kind: TraceKind, title: string, { copy, scratch }: TraceOptions = {}): TraceLog {
    const log = traces.create(createTraceHeader(kind, title), scratch)
    if (copy) traceCopyClosers.push(startTraceCopy(log, copy))
    return log
  }

  return {
    state,
    serverDependencies,
    mask,
    settings,
    credentials,
    signIns,
    flows: withUrlKeysMoved({ agentRegistry, credentials, flows }),
    drafts,
    tests,
    testBaselines: openBaselineStore(dataDir, state.addNotice),
    closeSignal: closeController.signal,
    agentRegistry,
    traces,
    history,
    relay,
    pushReceiver,
    taps,
    commandCallJoiner: new CommandCallJoiner({
      traces,
      commandTraces,
      state,
      causingTraces,
      closeSignal: closeController.signal,
    }),
    mocks,
    sharing,
    locate,
    createLog,
    createLiveTrace(kind, title, copy) {
      const liveTrace = createLiveTrace(traces, commandTraces, { kind, title, isSingleFile: !!copy })
      if (copy) traceCopyClosers.push(startTraceCopy(liveTrace, copy))
      return liveTrace
    },
    createTrace: (kind, title, options) =>
      createRecordingTransport(relay, { log: createLog(kind, title, options), from: parties.client }),
    reloadStorage() {
      settings.reload()
      flows.reload()
      tests.reload()
      commandTraces.reload()
      state.setChanged({ flows: flows.list() })
      return agentRegistry.reload().then(mocks.reload).then(drafts.reload)
    },
    async close() {
      closeController.abort()
      await sharing.stop()
      await signIns.close()
      await waitForQueuedWrites(dataDir)
      // The agents stop first, so that the subscribers of their tasks receive the final status.
      await agentRegistry.stopAll()
      await Promise.all([
        httpClient.close(),
        pushReceiver.close(),
        mocks.close(),
        ...state.current.taps.map(({ id }) => taps.stop(id)),
      ])
      history.close()
      traces.close()
      for (const closeCopy of traceCopyClosers.splice(0)) closeCopy()
    },
  }
}
