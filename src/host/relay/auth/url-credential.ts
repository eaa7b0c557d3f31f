// Moves the password and the keys of an agent's URL into its credential.
import { unescape } from 'node:querystring'
import type { Credential } from '../../../core/host-api/agent-entry'
import { isSecretParameter } from '../../../core/trace/masking/credential-names'
import { hasPlaceholder } from '../../../core/trace/masking/placeholder'

/** Removes the credentials from `url`. Returns `base` with them added, or undefined if `url` had none. */
export function extractUrlCredential(url: URL, base: Credential = { headers: [] }): Credential | undefined {
  const keys = [...url.searchParams].filter(
    ([name, value]) => isSecretParameter(name) && value && !hasPlaceholder(value),
  )
  const hasUserInfo = !!(url.username || url.password) && !hasPlaceholder(url.username + url.password)
  if (!hasUserInfo && keys.length === 0) return undefined
  for (const [name] of keys) url.searchParams.delete(name)

  const isReplaced = (name: string): boolean => keys.some(([keyName]) => keyName === name)
  const { scheme: baseScheme, parameters: baseParameters = [] } = base
  const isQueryScheme = baseScheme?.type === 'api-key' && baseScheme.in === 'query'
  const baseKeys: typeof keys = isQueryScheme ? [[baseScheme.name, baseScheme.key], ...baseParameters] : baseParameters
  const parameters = [...keys, ...baseKeys.filter(([name]) => !isReplaced(name))]
  if (hasUserInfo) {
    const scheme = { type: 'basic', user: unescape(url.username), password: unescape(url.password) } as const
    url.username = ''
    url.password = ''
    return { ...base, scheme, parameters }
  }
  if (baseScheme && !isQueryScheme) return { ...base, parameters }
  const [[name, key] = ['', ''], ...otherParameters] = parameters
  return { ...base, scheme: { type: 'api-key', in: 'query', name, key }, parameters: otherParameters }
}
