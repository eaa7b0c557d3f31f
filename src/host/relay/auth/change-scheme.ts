// Changes single fields of a stored credential, whose secrets the window never receives.
import { Problem } from '../../../core/common/problem'
import { parseWithSchema } from '../../../core/common/schema'
import { credentialSchema, type SchemeFields } from '../../../core/host-api/agent-entry'
import type { CredentialGrant } from './credentials'

const getOrigin = (url: string): string | undefined => URL.parse(url)?.origin

/** Returns `grant` with `changes` applied to its scheme. Its headers, URL parameters and origins are kept. */
export function applySchemeChanges(grant: CredentialGrant | undefined, changes: SchemeFields): CredentialGrant {
  const scheme = grant?.credential.scheme
  // The tokens of a sign-in belong to the provider that issued them, so only a new sign-in changes its fields.
  if (!scheme || scheme.type === 'sign-in')
    throw new Problem(
      {
        en: 'The saved credential is no longer available. Choose a method and enter the credential again.',
        zh: '已保存的凭据已不存在。请选择认证方式并重新填写凭据。',
      },
      'invalid',
    )
  const { tokenUrl, clientSecret } = changes
  if (scheme.type === 'oauth2' && tokenUrl && !clientSecret && getOrigin(tokenUrl) !== getOrigin(scheme.tokenUrl))
    throw new Problem(
      {
        en: 'The token URL is on another origin than the one that the client secret was entered for. Enter the client secret again.',
        zh: '令牌 URL 的源与填写客户端密钥时的不同。请重新填写客户端密钥。',
      },
      'invalid',
    )
  const credential = parseWithSchema(credentialSchema, {
    ...grant.credential,
    scheme: { ...scheme, ...changes, type: scheme.type },
  })
  return { ...grant, credential }
}
