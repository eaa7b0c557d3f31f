// The handlers of the calls in `HostCalls`, which all windows share.
import { probeModel } from '../../agents/shared/model/probe'
import { probeSearch } from '../../agents/shared/search/probe'
import { isOtherProcessAlive, registerProcess } from '../../agents/shared/system/process-liveness'
import type { HostCalls, ServiceTestResult } from '../../core/host-api/contract'
import type { CallHandlers, CallResult } from '../../core/host-api/socket'
import { createGradingHandlers } from '../grading/grading-handlers'
import type { Host } from '../host'
import { sendOtlp } from '../relay/otlp'
import { createUnrecordedFetch } from '../relay/unrecorded-fetch'
import { createAgentHandlers } from './agent-handlers'
import { createLessonHandlers } from './lesson-handlers'
import { createCustomAgentHandlers } from './custom-agent-handlers'
import { createMockHandlers } from './mock-handlers'
import { createModelHandlers } from './model-handlers'
import { createSignInHandlers } from './sign-in-handlers'
import { createRegistryHandlers } from './registry-handlers'
import { createSharingHandlers } from './sharing-handlers'
import { createStorageHandlers } from './storage-handlers'
import { createTestHandlers } from './test-handlers'
import { userFileHandlers } from './user-file-handlers'
import { browseDirectory } from '../storage/user-directories'

const notConfiguredText = {
  model: {
    en: 'No model is set up. Choose a provider and give its base URL.',
    zh: '尚未配置模型。请选择提供方并填写 Base URL。',
  },
  search: {
    en: 'There is no Tavily key for this address. Enter one first.',
    zh: '该地址还没有 Tavily 密钥，请先填写。',
  },
}

function identifyProcess(dataDir: string, otherIds: string[]): CallResult<'processes.identify'> {
  try {
    const id = registerProcess(dataDir)
    return { id, stoppedIds: otherIds.filter((otherId) => otherId !== id && !isOtherProcessAlive(dataDir, otherId)) }
  } catch {
    // The data directory is not writable, so nothing is stored under the id.
    return { id: '', stoppedIds: [] }
  }
}

export function createHostHandlers(host: Host): CallHandlers<keyof HostCalls> {
  const { state, settings, flows, agentRegistry, credentials, traces, history, taps } = host

  const testControllers = { model: new AbortController(), search: new AbortController() }

  /** Resolves to undefined if `service` is not configured. */
  async function probeService(service: 'model' | 'search'): Promise<ServiceTestResult | undefined> {
    const fetch = createUnrecordedFetch(host, service, service)
    const { signal } = testControllers[service]
    if (service === 'model') {
      const modelConfig = settings.getModelConfig()
      return modelConfig && probeModel(modelConfig, fetch, signal)
    }
    const searchConfig = settings.getSearchConfig()
    return searchConfig && probeSearch(searchConfig, fetch, signal)
  }

  async function testService(service: 'model' | 'search'): Promise<ServiceTestResult> {
    const result = await probeService(service)
    const { ok, text } = result ?? { ok: false, text: notConfiguredText[service] }
    // A provider's error message may contain the rejected key.
    return { ok, text: { en: host.mask.maskText(text.en), zh: host.mask.maskText(text.zh) } }
  }

  return {
    ...createAgentHandlers(agentRegistry, credentials, flows, host.mocks),
    ...createLessonHandlers(host),
    ...createGradingHandlers(host),
    ...createCustomAgentHandlers(host),
    ...createMockHandlers(host),
    ...createModelHandlers(host),
    ...createSignInHandlers(host),
    ...createRegistryHandlers(host),
    ...createSharingHandlers(host),
    ...createStorageHandlers(host),
    ...createTestHandlers(host),
    ...userFileHandlers,

    'settings.save': settings.save,
    'settings.saveWindowSetting': settings.saveWindowSetting,
    'settings.test': ({ service }) => testService(service),
    'settings.cancelTest'({ service }) {
      testControllers[service].abort()
      testControllers[service] = new AbortController()
    },
    'directories.list': ({ path, extensions }) => browseDirectory(path, extensions),
    'notices.dismiss': ({ id }) => state.dismissNotice(id),
    'processes.identify': ({ otherIds }) => identifyProcess(state.current.dataDir, otherIds),

    async 'flows.save'(entry) {
      const id = await flows.save(entry)
      await host.reloadStorage()
      return { id }
    },
    async 'flows.remove'({ id }) {
      if (!flows.list().some((entry) => entry.id === id && entry.starter)) await agentRegistry.unpublish(id)
      await flows.remove(id)
      await host.reloadStorage()
    },

    'drafts.listChanges': ({ knownRevisions }) => host.drafts.listChanges(knownRevisions),
    'drafts.save': host.drafts.save,

    'traces.list': history.list,
    'traces.cancelIndexing': history.cancelIndexing,
    'traces.rename': ({ id, title }) => traces.rename(id, title),
    'traces.remove': ({ id }) => history.remove([id]),
    'traces.sendOtlp': ({ url, body }) => sendOtlp(host, url, body),

    'taps.start': ({ url, port }) => taps.start(url, { port }),
    'taps.setFaults': ({ id, faults }) => taps.setFaults(id, faults),
    'taps.setBreakpoint': ({ id, hasBreakpoint }) => taps.setBreakpoint(id, hasBreakpoint),
    'taps.readHeldRequest': ({ id }) => taps.heldRequests.read(id),
    'taps.decideHeldRequest': (decision) => taps.heldRequests.decide(decision),
    'taps.stop': ({ id }) => taps.stop(id),
  }
}
