import { tryParseJson } from '../../common/json'
import { readObject } from '../../common/json-fields'
import { getCodec } from '../../protocol/codecs/registry'
import { getHeaderValue } from '../../protocol/http'
import { isRemoteOperation } from '../../protocol/operations'
import type { Exchange } from '../../trace/exchange'
import { readCallInput } from '../../trace/system-map/call-content'
import type { Field } from '../model/turn'
import { createFields, readPartFields } from './part-fields'

/** The other headers describe the connection, or differ in every request. */
const COMPARED_HEADERS = ['accept-language', 'a2a-extensions', 'x-a2a-extensions']

function readA2aValues({ call, request }: Exchange): Record<string, unknown> {
  const url = URL.parse(request.url)
  if (!call || !url) return {}
  const { operation, message, version, binding } = call
  if (!isRemoteOperation(operation)) return { body: tryParseJson(request.body) ?? request.body }
  const codec = getCodec(call)
  const params = codec.getParams({ method: request.method, url, body: readObject(tryParseJson(request.body)) ?? {} })
  const { configuration, query, metadata } = codec.decodeRequest(operation, readObject(params) ?? {})
  return {
    protocol: `${binding} ${version}`,
    operation,
    metadata: message?.metadata,
    extensions: message?.extensions,
    continuesTask: message && !!message.taskId,
    continuesContext: message && !!message.contextId,
    referenceTaskCount: message?.referenceTaskIds?.length || undefined,
    'params.metadata': metadata,
    configuration,
    query: query && { ...query, pageToken: undefined },
  }
}

/** The rest of a model request's body, such as its model and its tools. */
function readModelOptions({ request }: Exchange): unknown {
  const body = request.protocol === 'model' ? readObject(tryParseJson(request.body)) : undefined
  return body?.messages ? { ...body, messages: undefined } : undefined
}

export function readRequestFields(exchange: Exchange): Field[] {
  const { call, request, seq } = exchange
  const parts = call ? (call.message?.parts ?? []) : readCallInput(exchange).parts
  const values = call
    ? readA2aValues(exchange)
    : { method: exchange.label, query: URL.parse(request.url)?.search, options: readModelOptions(exchange) }
  return [
    ...readPartFields(parts, seq, 'request'),
    ...Object.entries(values).flatMap(([path, value]) => createFields('request', path, value, seq)),
    ...COMPARED_HEADERS.flatMap((name) =>
      createFields('request', `headers.${name}`, getHeaderValue(request.headers, name), seq),
    ),
  ]
}
