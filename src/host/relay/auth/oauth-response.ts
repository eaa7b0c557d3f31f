// Reads a provider's response before oauth4webapi does, so that every failure becomes a `Problem` without a secret.
import { isObject, tryParseJson, type JsonObject } from '../../../core/common/json'
import { readString } from '../../../core/common/json-fields'
import { Problem, getProblemText } from '../../../core/common/problem'
import { REDACTION } from '../../../core/trace/masking/placeholder'
import { OAuthError } from './oauth-error'

/**
 * Returns the JSON object in the body, or an empty object. Throws an `OAuthError` if it has an `error`, which some
 * providers send with status 200. The error's description may quote the request, so `secrets` are removed from it.
 */
export async function readOAuthResponse(response: Response, host: string, secrets: string[] = []): Promise<JsonObject> {
  const json = tryParseJson(await response.text())
  if (!isObject(json)) return {}
  const code = readString(json.error)
  if (!code) return json
  const description = secrets.reduce(
    (text, secret) => text.replaceAll(secret, REDACTION),
    readString(json.error_description) ?? '',
  )
  throw new OAuthError({ host, code, description, status: response.status })
}

/** Returns a `Problem` unchanged. The messages of oauth4webapi name the invalid field and never quote its value. */
export function toInvalidResponseProblem(error: unknown, host: string): Problem {
  if (error instanceof Problem) return error
  const { en: detail } = getProblemText(error)
  return new Problem({
    en: `The response from ${host} is not valid OAuth2: ${detail}. Check the provider’s URLs and this computer’s clock.`,
    zh: `${host} 的响应不符合 OAuth2：${detail}。请检查提供方的 URL 和本机时钟。`,
  })
}
