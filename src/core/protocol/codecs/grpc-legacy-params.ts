// The requests of gRPC in 0.3, which identify a task or a push configuration by its resource name.
import { isObject, type JsonObject } from '../../common/json'
import { readObject, readString } from '../../common/json-fields'
import type { EndpointOptions } from '../dialect'
import { type OperationRequest, type RemoteOperation } from '../operations'
import { legacyGrpcFormat } from './json/format'
import { encodeParams } from './json/params'

const RESOURCE_NAME = /^tasks\/(.+?)(?:\/pushNotificationConfigs(?:\/(.*))?)?$/s

export function encodeLegacyMessage(request: OperationRequest, target: EndpointOptions): JsonObject {
  const { operation, taskId = '', configId = taskId, push, query } = request
  const taskName = `tasks/${taskId}`
  switch (operation) {
    case 'get':
      return { name: taskName, historyLength: query?.historyLength }
    case 'cancel':
    case 'subscribe':
      return { name: taskName }
    case 'push-set':
      return { parent: taskName, configId: push?.id, config: encodeParams(request, target, legacyGrpcFormat) }
    case 'push-get':
    case 'push-delete':
      return { name: `${taskName}/pushNotificationConfigs/${configId}` }
    case 'push-list':
      return { parent: taskName, pageSize: query?.pageSize, pageToken: query?.pageToken }
    case 'extended-card':
      return {}
    default:
      return encodeParams(request, target, legacyGrpcFormat)
  }
}

/** Returns the fields of `message` under their JSON-RPC names. */
export function getLegacyParams(operation: RemoteOperation, message: JsonObject): JsonObject {
  if (operation === 'stream') return message
  if (operation === 'send') {
    const { configuration } = message
    // Protobuf does not transmit `blocking: false`.
    return isObject(configuration) ? { ...message, configuration: { blocking: false, ...configuration } } : message
  }
  const [, taskId, configId] = RESOURCE_NAME.exec(readString(message.name ?? message.parent) ?? '') ?? []
  if (operation !== 'push-set') return { ...message, id: taskId, pushNotificationConfigId: configId }
  const config = readObject(readObject(message.config)?.pushNotificationConfig)
  return { taskId, pushNotificationConfig: config && { id: message.configId, ...config } }
}
