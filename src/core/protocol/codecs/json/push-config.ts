import type { JsonObject } from '../../../common/json'
import { readArray, readObject, readString } from '../../../common/json-fields'
import type { Call } from '../../model'
import type { PushConfig } from '../../operations'
import { normalizeFieldNames } from '../../proto-json'
import type { JsonFormat } from './format'

export function encodePushConfig({ authentication, ...fields }: PushConfig, format: JsonFormat): JsonObject {
  if (!authentication) return fields
  const { scheme, credentials } = authentication
  if (format.isCurrent) return { ...fields, authentication: { scheme: scheme || undefined, credentials } }
  return { ...fields, authentication: { schemes: scheme ? [scheme] : [], credentials } }
}

/** Before 1.0 the fields are nested, and REST adds a resource `name`. The result has no `taskId` field. */
export function encodeTaskPushConfig(config: PushConfig, taskId: string | undefined, format: JsonFormat): JsonObject {
  const json = encodePushConfig(config, format)
  if (format.isCurrent) return json
  const name = format.hasKindField ? undefined : `tasks/${taskId}/pushNotificationConfigs/${config.id ?? taskId}`
  return { name, pushNotificationConfig: json }
}

export function encodePushConfigResult(
  configs: PushConfig[],
  { operation, taskId }: Pick<Call, 'operation' | 'taskId'>,
  format: JsonFormat,
): unknown {
  if (operation === 'push-delete') return format.hasKindField ? null : {}
  const hasTaskIdField = format.isCurrent || format.hasKindField
  const results = configs.map((config) => ({
    taskId: hasTaskIdField ? taskId : undefined,
    ...encodeTaskPushConfig(config, taskId, format),
  }))
  if (operation !== 'push-list') return results[0]
  if (format.hasKindField) return results
  // ProtoJSON omits an empty list.
  return { configs: results.length > 0 ? results : undefined }
}

/** Accepts the flat fields of 1.0, and those that 0.3 nests in `pushNotificationConfig`. */
export function decodePushConfig(json: unknown): PushConfig {
  const fields = readObject(normalizeFieldNames(readObject(json) ?? {}).pushNotificationConfig ?? json) ?? {}
  const config = { id: readString(fields.id), url: readString(fields.url) ?? '', token: readString(fields.token) }
  const authentication = readObject(fields.authentication)
  if (!authentication) return config
  // 0.3 has a list of schemes, and 1.0 has one scheme.
  const scheme = readString(authentication.scheme ?? readArray(authentication.schemes)[0]) ?? ''
  return { ...config, authentication: { scheme, credentials: readString(authentication.credentials) } }
}

/** Accepts `{configs: [...]}`, and the plain array that JSON-RPC returns before 1.0. */
export const decodePushConfigs = (json: unknown): PushConfig[] =>
  readArray(readObject(json)?.configs ?? json).map(decodePushConfig)

export const decodeNextPageToken = (json: unknown): string | undefined =>
  readString(normalizeFieldNames(readObject(json) ?? {}).nextPageToken)
