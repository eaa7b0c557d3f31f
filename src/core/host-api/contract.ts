// The state and calls that the window and the host exchange. Trace records are in socket.ts.
import type { Flow } from '../trace/format/flow-schema'
import type { JsonObject } from '../common/json'
import type { LocalizedText } from '../common/localized-text'
import type { TraceKind } from '../trace/format/record'
import type { AgentEntry, Credential, SchemeFields } from './agent-entry'
import type { CustomAgent, ToolSecrets } from './custom-agent'
import type { CustomAgentCalls } from './custom-agent-calls'
import type { Permission } from './permissions'
import type { ProgramAgent } from './program-agent'
import type { ConnectionOverrides } from '../client/connection/agent-address'
import type { Fault } from '../protocol/faults'
import type { DraftChange } from './drafts'
import type { GradingCalls, GradingState } from './grading'
import type { MockCalls } from './mocks'
import type { RegistryCalls } from './registries'
import { settingsSchema, type Settings } from './settings'
import type { SharingCalls, SharingState } from './sharing'
import type { TestCalls, TestFileEntry, TestRunState } from './tests'
import type { UserFileCalls } from './user-files'
import type { LocalModelReport, ModelPull } from './local-models'
import type { SignInConfig, SignInPrompt } from './sign-in'
import type { LessonCalls } from './lessons'
import type { HeldRequestDecision, HeldRequestFields } from './taps'

export interface FlowEntry {
  id: string
  flow: Flow
  /** Ships with Baton. Saving it stores the user's version; removing that version restores the original. */
  starter: boolean
  edited: boolean
}

export interface TraceEntry {
  id: string
  kind: TraceKind
  title: string
  t: number
  bytes: number
}

export interface TraceListing<Entry = TraceEntry> {
  /** Newest first. */
  traces: Entry[]
  /** The number and the total size of all matching traces, including those beyond the limit. */
  count: number
  bytes: number
  /** The number of traces that the search did not cover, because their indexing was canceled. */
  unindexedCount?: number
}

export interface IndexingProgress {
  traceCount: number
  /** An integer from 0 to 100. */
  percent: number
}

export interface TapEntry {
  id: string
  target: string
  url: string
  /** The taps that run at the same time share one trace. */
  traceId: string
  faults: Fault[]
  hasBreakpoint: boolean
  /** The exchange ids of the requests that wait at the breakpoint, oldest first. */
  heldIds: string[]
}

/** A trace that `baton watch` or `baton tap` records in another process. */
export interface CommandTraceEntry {
  traceId: string
  kind: TraceKind
  title: string
  isRecording: boolean
}

export interface KeyStatus {
  set: boolean
  fromEnvironment: boolean
}

/** The host pushes each field again when it changes. */
export interface HostState {
  version: string
  dataDir: string
  agents: AgentEntry[]
  flows: FlowEntry[]
  tests: TestFileEntry[]
  /** The latest run of tests since the host started. */
  testRun?: TestRunState
  /** The list of students that was last graded, until it is deleted. */
  grading?: GradingState | null
  taps: TapEntry[]
  /** Oldest first. */
  commandTraces: CommandTraceEntry[]
  /** The effective settings: environment variables override the stored values. */
  settings: Settings
  /** The name of the environment variable for each overridden setting. */
  fromEnvironment: Partial<Record<keyof Settings, string>>
  keys: { model: KeyStatus; search: KeyStatus; keychain: boolean }
  /** The latest download of a model, until it is canceled or dismissed. */
  modelPull?: ModelPull | null
  /** The address to register for push notifications. Each is recorded in the trace whose request registered it. */
  pushUrl: string
  /** The URL of the JSON list of the running hosted agents. */
  agentListUrl?: string
  /** The trace of external calls to hosted agents since the host started. Unset before the first call. */
  incoming?: { traceId: string; calls: number } | null
  /** Set while hosted agents are shared with a class. */
  sharing?: SharingState | null
  /** A counter that is incremented when a trace is created, renamed or removed. */
  tracesChanged: number
  /** Set while many or large traces are indexed for the history's search. */
  historyIndexing?: IndexingProgress | null
  /** The ids of the traces deleted since the host started, so that every window releases them. */
  removedTraces: string[]
  /** A counter that is incremented when a draft is saved or deleted. */
  draftsChanged: number
  /** Warnings for the user, such as a corrupt file that was backed up, a full disk, or a port in use. */
  notices: { id: string; text: LocalizedText }[]
  /** A trace that the desktop asked the window to show, as when its file is double-clicked. */
  requestedTrace?: string
}

export function createEmptyHostState(): HostState {
  const unset = { set: false, fromEnvironment: false }
  return {
    version: '',
    dataDir: '',
    agents: [],
    flows: [],
    tests: [],
    taps: [],
    commandTraces: [],
    settings: settingsSchema.parse({}),
    fromEnvironment: {},
    keys: { model: unset, search: unset, keychain: false },
    pushUrl: '',
    tracesChanged: 0,
    removedTraces: [],
    draftsChanged: 0,
    notices: [],
  }
}

export interface ServiceTestResult {
  ok: boolean
  text: LocalizedText
}

/** Each call rejects with a `Problem`. For a key or credential, `null` deletes the stored value and undefined keeps it. */
export interface HostCalls
  extends
    UserFileCalls,
    CustomAgentCalls,
    GradingCalls,
    MockCalls,
    LessonCalls,
    SharingCalls,
    TestCalls,
    RegistryCalls {
  /** `base` has the values that the user saw. A changed list or object keeps the edits that were saved since. */
  'settings.save'(change: {
    settings?: Partial<Settings>
    base?: Partial<Settings>
    modelKey?: string | null
    searchKey?: string | null
  }): void
  /** Sets one entry of `settings.window`. Of a list or object, only the difference from `base` is applied. */
  'settings.saveWindowSetting'(entry: { key: string; value: unknown; base?: unknown }): void
  'settings.test'(request: { service: 'model' | 'search' }): ServiceTestResult
  /** Aborts the requests of the tests of `service` that are in progress. */
  'settings.cancelTest'(request: { service: 'model' | 'search' }): void
  /** `files` are those with one of `extensions`, such as `.csv`. */
  'directories.list'(request: { path?: string; extensions?: string[] }): {
    path: string
    parent?: string
    directories: { name: string; path: string }[]
    files: { name: string; path: string }[]
  }
  'notices.dismiss'(notice: { id: string }): void

  /** Returns the ids at the provider's `/models`. If `apiKey` is undefined, the key stored for `baseUrl` is sent. */
  'models.list'(server: { baseUrl: string; chatPath: string; apiKey?: string | null }): string[]
  /** Looks for model servers on loopback. */
  'models.detect'(request: Record<string, never>): LocalModelReport
  /** Starts the download of `STARTER_MODEL` by a detected Ollama, and reports it in `modelPull`. */
  'models.pull'(server: { baseUrl: string }): void
  /** Stops the download if it is running, and clears `modelPull`. */
  'models.cancelPull'(request: Record<string, never>): void

  'agents.start'(agent: { id: string }): void
  'agents.stop'(agent: { id: string }): void
  'agents.restart'(agent: { id: string }): void
  'agents.setFaults'(change: { id: string; faults: Fault[] }): void
  'agents.setGrpc'(change: { id: string; isEnabled: boolean }): void
  /** For any agent, hosted or remote. The credential is sent only to the agent's own origin until others are granted. */
  'agents.setCredential'(change: { id: string; credential: Credential | null }): void
  /** Changes some fields of the stored credential's scheme, and keeps the rest of the credential. */
  'agents.changeScheme'(change: { id: string; schemeChanges: SchemeFields }): void
  'agents.grantOrigin'(grant: { id: string; origin: string }): void
  'agents.withdrawOrigin'(grant: { id: string; origin: string }): void
  /**
   * Returns a temporary agent id, which is never listed or stored, for testing `url` before it is saved. Its requests
   * send `credential` to the origin of `url` or, if `credential` is undefined, the credential of the agent `like` to
   * that agent's origins. `schemeChanges` are applied to the latter, and `origins` are granted in addition.
   */
  'agents.trial'(trial: {
    url: string
    credential?: Credential | null
    like?: string
    schemeChanges?: SchemeFields
    origins?: string[]
  }): {
    id: string
  }
  'agents.saveRemote'(agent: {
    id?: string
    url: string
    /** An empty name selects the card's name. */
    name?: string
    overrides?: ConnectionOverrides
    card?: JsonObject
    /** Whether `card` is used instead of requesting one. `url` is then its endpoint. */
    isCardProvided?: boolean
    /** Null deletes the stored credential, and undefined keeps it. The keys in `url` are added to it. */
    credential?: Credential | null
    /** The values that the edit started from. */
    base?: { url: string; overrides: ConnectionOverrides }
  }): {
    id: string
  }
  'agents.saveCustom'(agent: { id?: string; custom: CustomAgent; base?: CustomAgent; secrets?: ToolSecrets }): {
    id: string
  }
  'agents.saveProgram'(agent: { id?: string; program: ProgramAgent; base?: ProgramAgent }): { id: string }
  /** `permissions` are those that the user was shown. The agent starts if it has no other unapproved ones. */
  'agents.approve'(approval: { id: string; permissions: Permission[] }): void
  'agents.publish'(flow: { flowId: string }): { id: string }
  'agents.remove'(agent: { id: string }): void

  /**
   * Starts a sign-in for the agent `id`. The trace `traceId` records it, and identifies it in the next two calls. If
   * `config.clientSecret` is undefined, the secret that is stored for the same client and provider is used.
   */
  'signIn.start'(attempt: { id: string; traceId: string; config: SignInConfig }): SignInPrompt
  /** Resolves when the user has signed in. */
  'signIn.wait'(attempt: { traceId: string }): void
  'signIn.cancel'(attempt: { traceId: string }): void
  /** The tokens are deleted even if it rejects, which means that the provider has not revoked them. */
  'signIn.signOut'(request: { id: string; traceId: string }): { isRevoked: boolean }

  /**
   * With `base`, only the changes from `base` to `flow` are applied to the stored flow. If that flow has been deleted,
   * `flow` is saved under a new id.
   */
  'flows.save'(entry: { id?: string; flow: Flow; base?: Flow }): { id: string }
  'flows.remove'(flow: { id: string }): void

  /** Returns the drafts that differ from `knownRevisions`, which is by key, including those that have been deleted. */
  'drafts.listChanges'(request: { knownRevisions: Record<string, string> }): DraftChange[]
  'drafts.save'(change: DraftChange): void

  /** `query` searches titles, contents and party names. */
  'traces.list'(search: { query?: string; limit?: number }): TraceListing
  /** A search that waits for the indexing returns the matches so far. */
  'traces.cancelIndexing'(request: Record<string, never>): void
  'traces.rename'(trace: { id: string; title: string }): void
  'traces.remove'(trace: { id: string }): void
  'traces.sendOtlp'(delivery: { url: string; body: string }): void

  'storage.usage'(request: Record<string, never>): {
    traceCount: number
    traceBytes: number
    indexBytes: number
    taskBytes: number
  }
  /** Finds the traces and tasks that finished before the time `before`. Unfinished older traces are only counted. */
  'storage.countOld'(request: { before: number }): { traceIds: string[]; keptTraceCount: number; taskCount: number }
  /** Deletes those tasks, and those of `traceIds` that `storage.countOld` would still return. */
  'storage.deleteOld'(request: { before: number; traceIds: string[] }): { traceCount: number; taskCount: number }

  /** Listens on a free port if `port` is omitted or unavailable. */
  'taps.start'(tap: { url: string; port?: number }): TapEntry
  'taps.setFaults'(change: { id: string; faults: Fault[] }): void
  /** Removing the breakpoint forwards its held requests unchanged. */
  'taps.setBreakpoint'(change: { id: string; hasBreakpoint: boolean }): void
  'taps.readHeldRequest'(request: { id: string }): HeldRequestFields
  'taps.decideHeldRequest'(decision: HeldRequestDecision): void
  'taps.stop'(tap: { id: string }): void

  /** Returns the id of the host's process, and those of `otherIds` whose process is not running on this data directory. */
  'processes.identify'(request: { otherIds: string[] }): { id: string; stoppedIds: string[] }
}
