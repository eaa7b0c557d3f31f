// The gRPC service of each version (1.0 §10.3, 0.3 §3.5.6).
import type { RemoteOperation } from '../operations'
import { methods, remoteOperations } from './methods'

export const GRPC_SERVICE_NAME = 'A2AService'

export interface GrpcService {
  packageName: string
  methodNames: Partial<Record<RemoteOperation, string>>
}

export const currentService: GrpcService = {
  packageName: 'lf.a2a.v1',
  methodNames: Object.fromEntries(remoteOperations.map((operation) => [operation, methods[operation].current])),
}

export const legacyService: GrpcService = {
  packageName: 'a2a.v1',
  methodNames: {
    ...currentService.methodNames,
    subscribe: 'TaskSubscription',
    'push-list': 'ListTaskPushNotificationConfig',
    'extended-card': 'GetAgentCard',
    list: undefined,
  },
}

/** An operation that `service` lacks keeps its 1.0 name. */
export const formatMethodPath = (service: GrpcService, operation: RemoteOperation): string =>
  `/${service.packageName}.${GRPC_SERVICE_NAME}/${service.methodNames[operation] ?? methods[operation].current}`
