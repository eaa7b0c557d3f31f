import type { Dialect, EndpointOptions } from '../dialect'
import type { HeaderList } from '../http'
import { isStreamingOperation, type RemoteOperation } from '../operations'
import type { BaseCodec } from './codec'
import { encodeCurrentCard, encodeLegacyCard } from './json/encode-card'
import { encodeResult } from './json/encode-result'
import { encodeCurrentServerCard, encodeLegacyServerCard } from './json/encode-server-card'
import { currentFormat, type JsonFormat } from './json/format'
import { decodeParams } from './json/params'
import { encodePushConfigResult } from './json/push-config'
import { legacyRpcResultFormat } from './json/wrapped-data'

export const JSON_TYPE = 'application/json'
export const A2A_JSON_TYPE = 'application/a2a+json'

/** `legacyFormat` is the binding's format before 1.0. In 1.0 all bindings use the same format. */
export function createBaseCodec({ version, binding }: Dialect, legacyFormat: JsonFormat): BaseCodec {
  const isLegacy = version !== '1.0'
  const format = isLegacy ? legacyFormat : currentFormat
  return {
    version,
    binding,
    format,
    isLegacy,
    isClientOnly: false,
    usesGrpcAddress: false,
    versionHeaders: isLegacy ? [] : [['A2A-Version', version]],
    supportsListTasks: !isLegacy,
    requiresTaskFirst: !isLegacy,
    supportsSubscribeWhileWaiting: !isLegacy,
    decodeRequest: (operation, params) => decodeParams(operation, params, { format, version }),
    encodePushConfigResult: (configs, call) => encodePushConfigResult(configs, call, format),
    encodeCard: isLegacy ? encodeLegacyCard : encodeCurrentCard,
    encodeServerCard: isLegacy ? encodeLegacyServerCard : encodeCurrentServerCard,
    // A 0.3 client that omits the id expects to set the task's only configuration.
    generatePushConfigId: (taskId) => (isLegacy ? taskId : crypto.randomUUID()),
    // In every binding, a notification is a JSON-RPC result without the envelope (0.3 §9.5, 1.0 §4.3.3).
    encodeNotification: (event) => ({
      contentType: isLegacy ? JSON_TYPE : A2A_JSON_TYPE,
      body: JSON.stringify(encodeResult(event, 'notify', isLegacy ? legacyRpcResultFormat : format)),
    }),
  }
}

export function buildRequestHeaders(
  codec: BaseCodec,
  { operation, mediaType, hasBody }: { operation: RemoteOperation; mediaType: string; hasBody: boolean },
  target: EndpointOptions,
): HeaderList {
  const acceptedTypes = isStreamingOperation(operation) ? ['text/event-stream'] : [...new Set([mediaType, JSON_TYPE])]
  const headers: HeaderList = [['Accept', acceptedTypes.join(', ')]]
  if (hasBody) headers.push(['Content-Type', mediaType])
  return [...headers, ...buildServiceParameters(codec, target)]
}

/** Returns the headers that declare the version and the extensions (1.0 §3.2.6). */
export function buildServiceParameters(codec: BaseCodec, { extensions = [] }: EndpointOptions): HeaderList {
  const headers = [...codec.versionHeaders]
  if (extensions.length > 0)
    headers.push([codec.isLegacy ? 'X-A2A-Extensions' : 'A2A-Extensions', extensions.join(',')])
  return headers
}
