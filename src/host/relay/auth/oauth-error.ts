// An OAuth2 error response (RFC 6749 §4.1.2.1 and §5.2, RFC 8628 §3.5) as a problem that names the cause and the fix.
import type { LocalizedText } from '../../../core/common/localized-text'
import { Problem } from '../../../core/common/problem'

const MAX_DETAIL_LENGTH = 300

const unknownClientFix = {
  en: 'Check the client ID and the client secret against the provider’s registration.',
  zh: '请对照在提供方登记的信息检查客户端 ID 和客户端密钥。',
}
const disallowedFlowFix = {
  en: 'Allow this flow for the client at the provider, or choose the other flow.',
  zh: '请在提供方为该客户端启用此流程，或改用另一种流程。',
}
const redirectUriFix = {
  en: 'Register Baton’s redirect URI for this client, or give a loopback one that is registered.',
  zh: '请为该客户端登记 Baton 的重定向 URI，或填写一个已登记的本机回环地址。',
}
const signInAgainFix = { en: 'Sign in again.', zh: '请重新登录。' }
const retryFix = { en: 'The provider has a fault. Try again later.', zh: '提供方出现故障，请稍后再试。' }
const defaultFix = {
  en: 'Check the client ID, the scopes and the redirect URI against the provider’s registration.',
  zh: '请对照在提供方登记的信息检查客户端 ID、权限范围和重定向 URI。',
}

const fixByErrorCode = new Map<string, LocalizedText>([
  [
    'access_denied',
    {
      en: 'Access was refused, by you or by the provider’s policy. Sign in again and approve the request.',
      zh: '你或提供方的策略拒绝了访问。请重新登录并同意授权。',
    },
  ],
  ['invalid_client', unknownClientFix],
  ['unauthorized_client', disallowedFlowFix],
  ['unsupported_grant_type', disallowedFlowFix],
  ['unsupported_response_type', disallowedFlowFix],
  [
    'invalid_scope',
    { en: 'Remove the scopes that this client may not request.', zh: '请删除该客户端无权申请的权限范围。' },
  ],
  ['invalid_redirect_uri', redirectUriFix],
  ['redirect_uri_mismatch', redirectUriFix],
  ['invalid_grant', signInAgainFix],
  [
    'expired_token',
    { en: 'The code expired before it was approved. Sign in again.', zh: '代码在获得批准前已过期，请重新登录。' },
  ],
  ['server_error', retryFix],
  ['temporarily_unavailable', retryFix],
])

/** A request to the provider that got no response. */
export class ProviderNetworkProblem extends Problem {}

export interface OAuthErrorResponse {
  host: string
  code: string
  description?: string
  /** Omitted for an error in a redirect. */
  status?: number
}

export class OAuthError extends Problem {
  readonly code: string
  /** The code and the provider's description. */
  readonly detail: string
  /** Whether the same request may succeed later. */
  readonly isTransient: boolean

  constructor({ host, code, description, status = 400 }: OAuthErrorResponse) {
    const detail = (description ? `${code}: ${description}` : code).slice(0, MAX_DETAIL_LENGTH)
    const isTransient = status >= 500 || status === 429 || fixByErrorCode.get(code) === retryFix
    const fix = isTransient ? retryFix : (fixByErrorCode.get(code) ?? defaultFix)
    super({
      en: `${host} refused the request (${detail}). ${fix.en}`,
      zh: `${host} 拒绝了请求（${detail}）。${fix.zh}`,
    })
    this.code = code
    this.detail = detail
    this.isTransient = isTransient
  }
}
