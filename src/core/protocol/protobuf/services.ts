// The descriptors of the gRPC services of 1.0 and 0.3. Import this directory dynamically: it loads the protobuf library.
import type { DescMethod, DescService } from '@bufbuild/protobuf'
import { currentService, GRPC_SERVICE_NAME, legacyService, type GrpcService } from '../codecs/grpc-methods'
import { remoteOperations } from '../codecs/methods'
import { isStreamingOperation, type RemoteOperation } from '../operations'
import { enumNames } from '../proto-json'
import { buildFile } from './build-file'
import { currentFields, legacyFields, type FieldsByMessage } from './message-fields'

function getMessageTypes(operation: RemoteOperation, methodName: string, messages: FieldsByMessage): [string, string] {
  const requestType = `${methodName}Request`
  switch (operation) {
    case 'send':
      return [requestType, 'SendMessageResponse']
    case 'stream':
      return ['SendMessageRequest', 'StreamResponse']
    case 'subscribe':
      return [requestType, 'StreamResponse']
    case 'get':
    case 'cancel':
      return [requestType, 'Task']
    case 'list':
    case 'push-list':
      return [requestType, `${methodName}Response`]
    case 'push-set':
    case 'push-get':
      // In 1.0, the request that creates a configuration is the configuration itself.
      return [requestType in messages ? requestType : 'TaskPushNotificationConfig', 'TaskPushNotificationConfig']
    case 'push-delete':
      return [requestType, 'Empty']
    case 'extended-card':
      return [requestType, 'AgentCard']
  }
}

function buildService(service: GrpcService, messages: FieldsByMessage, stateNames: string[]): DescService {
  const methods = remoteOperations.flatMap((operation) => {
    const name = service.methodNames[operation]
    if (!name) return []
    const [input, output] = getMessageTypes(operation, name, messages)
    return { name, input, output, isStreaming: isStreamingOperation(operation) }
  })
  const enums = { Role: enumNames.role, TaskState: stateNames }
  const { packageName } = service
  return buildFile({ packageName, messages, enums, service: { name: GRPC_SERVICE_NAME, methods } }).services[0]!
}

const legacyStateNames = enumNames.state.map((name) => name.replace('CANCELED', 'CANCELLED'))

export const services = [
  buildService(currentService, currentFields, enumNames.state),
  buildService(legacyService, legacyFields, legacyStateNames),
]

const methodByPath = new Map(
  services.flatMap(({ typeName, methods }) => methods.map((method) => [`/${typeName}/${method.name}`, method])),
)

export const findMethod = (path: string): DescMethod | undefined => methodByPath.get(path)
