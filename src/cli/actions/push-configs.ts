// The operations on the push configurations of a task. No result contains a token or credentials.
import type { PushConfig } from '../../core/protocol/operations'
import { callAgent, type AgentTraceParams } from './shared/agent-trace'
import type { HostProvider } from './shared/with-host'

export interface PushConfigParams extends AgentTraceParams {
  taskId: string
}

export interface PushConfigSummary extends Pick<PushConfig, 'id' | 'url'> {
  hasToken: boolean
  authenticationScheme?: string
}

const summarizePushConfig = ({ id, url, token, authentication }: PushConfig): PushConfigSummary => ({
  id,
  url,
  hasToken: token !== undefined,
  authenticationScheme: authentication?.scheme,
})

/** Generates a missing `config.id`, because many agents replace the task's configuration with one that has none. */
export function createPushConfig(
  getHost: HostProvider,
  params: PushConfigParams,
  config: PushConfig,
): Promise<PushConfigSummary> {
  const { taskId } = params
  const id = config.id ?? crypto.randomUUID()
  return callAgent(getHost, { ...params, traceTitle: `Add a push configuration to ${taskId}` }, (client) =>
    client.setPushConfig(taskId, { ...config, id }),
  ).then(summarizePushConfig)
}

export async function getPushConfig(
  getHost: HostProvider,
  params: PushConfigParams,
  configId: string,
): Promise<PushConfigSummary> {
  const config = await callAgent(getHost, params, (client) => client.getPushConfig(params.taskId, configId), {
    scratch: true,
  })
  return summarizePushConfig(config)
}

export async function listPushConfigs(getHost: HostProvider, params: PushConfigParams): Promise<PushConfigSummary[]> {
  const configs = await callAgent(getHost, params, (client) => client.listPushConfigs(params.taskId), { scratch: true })
  return configs.map(summarizePushConfig)
}

export function deletePushConfig(getHost: HostProvider, params: PushConfigParams, configId: string): Promise<void> {
  const { taskId } = params
  return callAgent(getHost, { ...params, traceTitle: `Delete a push configuration of ${taskId}` }, (client) =>
    client.deletePushConfig(taskId, configId),
  )
}
