// The effective settings and each service's key. Environment variables override the stored values.
import type { ModelConfig, SearchConfig } from '../../agents/shared/agent-definition'
import { parseAgentUrl } from '../../core/protocol/url'
import type { HostCalls, KeyStatus } from '../../core/host-api/contract'
import { settingsSchema, type Settings } from '../../core/host-api/settings'
import type { JsonObject } from '../../core/common/json'
import { mergeJson } from '../../core/common/three-way-merge'
import type { Mask } from '../../core/trace/masking/mask'
import type { HostStateStore } from '../system/state-store'
import { readCaFile } from '../system/ca-file'
import { parseProxySetting, type Route } from '../system/proxy-url'
import { resolveAfterSalesFiles } from './after-sales-settings'
import { getEnvironmentVariable, readEnvironment, type ServiceName } from './environment-settings'
import { openSettingsFile } from './settings-file'
import { openVault, type Keychain, type Vault } from './vault'

export interface SettingsStore {
  vault: Vault
  getModelConfig(): ModelConfig | undefined
  /** Returns the key that belongs to `baseUrl`, which need not be the selected provider's. */
  getModelKey(baseUrl: string): string | undefined
  getSearchConfig(): SearchConfig | undefined
  getProxyRoute(): Route | undefined
  save(change: Parameters<HostCalls['settings.save']>[0]): Promise<void>
  saveWindowSetting(entry: Parameters<HostCalls['settings.saveWindowSetting']>[0]): Promise<void>
  /** Reads the settings and keys that other processes have saved. */
  reload(): void
}

/** A password is stored under its proxy's URL, so it is never sent to another proxy. */
const getProxyPasswordName = (proxyUrl: string): string => `proxy ${proxyUrl}`

/** A changed list or object keeps the edits that were saved after `base` was read. Any other value is replaced. */
function applyChanges<T extends JsonObject>(stored: T, changes: JsonObject, base: JsonObject): T {
  const mergedEntries = Object.entries(changes).map(([name, value]) => [
    name,
    typeof value === 'object' && value !== null ? mergeJson(base[name], value, stored[name] ?? base[name]) : value,
  ])
  return { ...stored, ...Object.fromEntries(mergedEntries) }
}

export async function openSettingsStore(
  dataDir: string,
  keychain: Keychain | undefined,
  state: HostStateStore,
  mask: Mask,
): Promise<SettingsStore> {
  const file = openSettingsFile(dataDir, state.addNotice)
  const environment = readEnvironment()
  const vault = await openVault(dataDir, keychain, () => file.reload().rememberKeys, state.addNotice)

  const getEffectiveSettings = (): Settings => ({ ...file.current, ...environment.settings })

  /** A key is stored under its base URL, so it is never sent to another provider. */
  function getKeyName(service: ServiceName, baseUrl = getEffectiveSettings()[`${service}BaseUrl`]): string {
    return `${service} ${baseUrl.trim().replace(/\/+$/, '')}`
  }

  const getApiKey = (service: ServiceName): string | undefined =>
    environment.keys[service] ?? vault.get(getKeyName(service))

  function getKeyStatus(service: ServiceName): KeyStatus {
    const key = getApiKey(service)
    if (key) mask.addCredential(key)
    return { set: !!key, fromEnvironment: !!environment.keys[service] }
  }

  function publishState(): void {
    const keys = { model: getKeyStatus('model'), search: getKeyStatus('search'), keychain: vault.hasKeychain }
    state.setChanged({ settings: getEffectiveSettings(), fromEnvironment: environment.variableNames, keys })
  }

  async function storeProxyPassword(previousUrl: string, proxyUrl: string, route: Route | undefined): Promise<void> {
    if (previousUrl && previousUrl !== proxyUrl) await vault.set(getProxyPasswordName(previousUrl), undefined)
    if (route instanceof URL && route.password) await vault.set(getProxyPasswordName(proxyUrl), route.password)
  }

  if (getEnvironmentVariable('LLM_API_KEY') && !environment.keys.model)
    state.addNotice({
      en: 'LLM_API_KEY is not used, because LLM_BASE_URL is not set. Set both.',
      zh: '未使用 LLM_API_KEY：没有设置 LLM_BASE_URL。请同时设置两者。',
    })
  publishState()

  return {
    vault,
    getModelConfig() {
      const { provider, modelBaseUrl: baseUrl, modelChatPath: chatPath, model } = state.current.settings
      return provider === 'none' || !baseUrl ? undefined : { baseUrl, chatPath, model, apiKey: getApiKey('model') }
    },
    getModelKey(baseUrl) {
      const keyName = getKeyName('model', baseUrl)
      return keyName === getKeyName('model') ? getApiKey('model') : vault.get(keyName)
    },
    getSearchConfig() {
      const apiKey = getApiKey('search')
      return apiKey ? { apiKey, baseUrl: state.current.settings.searchBaseUrl || undefined } : undefined
    },
    getProxyRoute() {
      const route = parseProxySetting(file.current.proxyUrl)
      if (route instanceof URL) route.password = vault.get(getProxyPasswordName(file.current.proxyUrl)) ?? ''
      return route
    },
    async save({ settings: typedSettings = {}, base = {}, modelKey, searchKey }) {
      const settings = await resolveAfterSalesFiles(typedSettings)
      if (settings.afterSalesUrl?.trim()) parseAgentUrl(settings.afterSalesUrl)
      if (settings.caFile?.trim()) readCaFile(settings.caFile.trim())
      const proxyRoute = parseProxySetting(settings.proxyUrl?.trim() ?? '')
      const previous = { ...file.current, ...base }
      const changes = Object.fromEntries(Object.entries(settings).filter(([name]) => !(name in environment.settings)))
      // A key belongs to the base URL that the user saw, even if another window has saved a different one since.
      const { modelBaseUrl, searchBaseUrl } = { ...previous, ...settings, ...environment.settings }
      const { rememberKeys } = settings
      // The keys are removed before the setting is written, so that a kill in between leaves none.
      const applyRememberKeys = rememberKeys === undefined ? undefined : () => vault.setPersistence(rememberKeys)
      try {
        if (Object.keys(changes).length)
          await file.update((stored) => applyChanges(stored, changes, previous), applyRememberKeys)
        if (settings.proxyUrl !== undefined)
          await storeProxyPassword(
            previous.proxyUrl,
            settingsSchema.shape.proxyUrl.parse(settings.proxyUrl),
            proxyRoute,
          )
        if (modelKey !== undefined) await vault.set(getKeyName('model', modelBaseUrl), modelKey?.trim() || undefined)
        if (searchKey !== undefined)
          await vault.set(getKeyName('search', searchBaseUrl), searchKey?.trim() || undefined)
      } finally {
        publishState()
      }
    },
    async saveWindowSetting({ key, value, base }) {
      await file.update((stored) => ({
        ...stored,
        window: applyChanges(stored.window, { [key]: value }, { [key]: base }),
      }))
      publishState()
    },
    reload() {
      file.reload()
      vault.reload()
      publishState()
    },
  }
}
