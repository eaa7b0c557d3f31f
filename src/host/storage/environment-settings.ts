// The settings and keys that environment variables override.
import type { HostState } from '../../core/host-api/contract'
import type { Settings } from '../../core/host-api/settings'

export type ServiceName = 'model' | 'search'

export const getEnvironmentVariable = (name: string): string | undefined => process.env[name]?.trim() || undefined

/** A variable, the setting that it overrides, and a fixed value to use instead of the variable's. Later rows take precedence. */
const environmentOverrides: [variableName: string, setting: keyof Settings, impliedValue?: string][] = [
  ['LLM_BASE_URL', 'provider', 'custom'],
  ['LLM_BASE_URL', 'modelBaseUrl'],
  ['LLM_BASE_URL', 'modelChatPath', ''],
  ['LLM_CHAT_PATH', 'modelChatPath'],
  ['LLM_MODEL', 'model'],
  ['TAVILY_API_KEY', 'searchBaseUrl', ''],
  ['TAVILY_BASE_URL', 'searchBaseUrl'],
  ['BATON_ORDERS_FILE', 'afterSalesOrdersFile'],
  ['BATON_POLICY_FILE', 'afterSalesPolicyFile'],
]

interface EnvironmentSettings {
  settings: Partial<Settings>
  variableNames: HostState['fromEnvironment']
  keys: Record<ServiceName, string | undefined>
}

/** A key from the environment is sent only to the environment's base URL, never to a stored one. */
export function readEnvironment(): EnvironmentSettings {
  const keys = {
    model: getEnvironmentVariable('LLM_BASE_URL') && getEnvironmentVariable('LLM_API_KEY'),
    search: getEnvironmentVariable('TAVILY_API_KEY'),
  }
  const environment: EnvironmentSettings = { settings: {}, variableNames: {}, keys }
  for (const [name, setting, impliedValue] of environmentOverrides) {
    const value = getEnvironmentVariable(name)
    if (!value) continue
    Object.assign(environment.settings, { [setting]: impliedValue ?? value })
    environment.variableNames[setting] = name
  }
  return environment
}
