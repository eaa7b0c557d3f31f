// The gRPC binding (1.0 §10, 0.3 §3.2.2). A codec sees each message as ProtoJSON, which the transport converts.
import { tryParseJson, type JsonObject } from '../../common/json'
import { readObject, readString } from '../../common/json-fields'
import type { EndpointOptions } from '../dialect'
import { GRPC_TYPE } from '../grpc'
import type { Version } from '../model'
import { isSendOperation, PROBE_TASK_ID, type OperationRequest, type RemoteOperation } from '../operations'
import { buildServiceParameters, createBaseCodec } from './base-codec'
import type { Codec } from './codec'
import { addGrpcStatus, encodeGrpcError } from './grpc-errors'
import { encodeLegacyMessage, getLegacyParams } from './grpc-legacy-params'
import { currentService, formatMethodPath, legacyService } from './grpc-methods'
import { createResponseDecoder } from './json/decode-response'
import { encodeResult } from './json/encode-result'
import { errorCodes } from './json/errors'
import { currentFormat, legacyGrpcFormat } from './json/format'
import { encodeIdParams, encodeParams } from './json/params'
import { remoteOperations } from './methods'

function encodeCurrentMessage(request: OperationRequest, target: EndpointOptions): JsonObject {
  // Protobuf rejects a field that it does not define, and the other requests have no `metadata`.
  const hasMetadata = isSendOperation(request.operation) || request.operation === 'cancel'
  return {
    tenant: target.tenant,
    ...encodeIdParams(request, currentFormat),
    ...encodeParams(hasMetadata ? request : { ...request, metadata: undefined }, target, currentFormat),
  }
}

export function createGrpcCodec(version: Version): Codec {
  const base = createBaseCodec({ version, binding: 'GRPC' }, legacyGrpcFormat)
  const { format, isLegacy } = base
  const service = isLegacy ? legacyService : currentService
  const operationByPath = new Map(
    remoteOperations.map((operation) => [formatMethodPath(service, operation), operation]),
  )
  const decodeResponse = createResponseDecoder({ format, version })
  const getParams = (operation: RemoteOperation | undefined, body: JsonObject): JsonObject =>
    isLegacy && operation ? getLegacyParams(operation, body) : body

  const encodeRequest: Codec['encodeRequest'] = (request, target) => ({
    method: 'POST',
    url: new URL(formatMethodPath(service, request.operation), target.endpoint).href,
    headers: [['Content-Type', GRPC_TYPE], ...buildServiceParameters(base, target)],
    body: JSON.stringify(isLegacy ? encodeLegacyMessage(request, target) : encodeCurrentMessage(request, target)),
  })

  return {
    ...base,
    usesGrpcAddress: true,
    supportsTutorialDialect: false,
    encodeRequest,
    decodeEvent(payload, context, report) {
      const event = decodeResponse(payload, context, report)
      // An HTTP error comes from a proxy or a web server, and has no gRPC status.
      if (event?.kind !== 'error' || context.status !== 200) return event
      const body = readObject(tryParseJson(payload.data)) ?? {}
      return { kind: 'error', error: addGrpcStatus(event.error, body, context.call.operation) }
    },
    buildProbeRequest: (target) => encodeRequest({ operation: 'get', taskId: PROBE_TASK_ID }, target),
    isProbeResponse: (_body, error) => error?.grpcStatus !== undefined,
    isMethodNotFound: (error) => error?.code === errorCodes.METHOD_NOT_FOUND,
    isProtocolError: ({ code, grpcStatus }) => grpcStatus !== undefined && code !== undefined,
    matchCall({ url, body }) {
      const operation = operationByPath.get(url.pathname)
      if (!operation) return undefined
      const params = getParams(operation, body)
      const taskId = isSendOperation(operation) ? undefined : readString(params.taskId ?? params.id)
      return { operation, method: url.pathname.replace(/.*\//, ''), version, binding: 'GRPC', taskId }
    },
    getParams: ({ url, body }) => getParams(operationByPath.get(url.pathname), body),
    getBaseUrl: (requestUrl) => new URL('/', requestUrl).href,
    encodeEvent: (event, { operation }) =>
      event.kind === 'error' ? encodeGrpcError(event.error) : (encodeResult(event, operation, format) ?? {}),
    encodeError: (error) => ({ status: 200, body: encodeGrpcError(error) }),
  }
}
