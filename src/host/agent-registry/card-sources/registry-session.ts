// The HTTP requests to one registry. No stored trace contains them, and credentials go only to the registry's origin.
import { CARD_TIMEOUT_SECONDS } from '../../../core/client/discovery/card-search'
import { isObject, tryParseJson } from '../../../core/common/json'
import { readString } from '../../../core/common/json-fields'
import { limits } from '../../../core/common/limits'
import { createInvalidProblem, Problem } from '../../../core/common/problem'
import type { RegistryLogin, RegistryRequest } from '../../../core/host-api/registries'
import { getHeaderValue, isAuthErrorStatus, type HeaderList } from '../../../core/protocol/http'
import { getRedirectUrl, MAX_REDIRECTS } from '../../../core/protocol/redirect'
import { parseAgentUrl } from '../../../core/protocol/url'
import { applyCredential } from '../../relay/auth/apply-credential'
import { extractUrlCredential } from '../../relay/auth/url-credential'
import type { Credential } from '../../../core/host-api/agent-entry'
import { createUnrecordedFetch, type UnrecordedFetchDependencies } from '../../relay/unrecorded-fetch'

const MAX_MESSAGE_LENGTH = 200
const TOKEN_PATTERN = /^[!-~]*$/

export interface RegistryOptions extends Omit<RegistryRequest, 'url'> {
  headers?: HeaderList
  signal?: AbortSignal
}

export interface RegistryResponse {
  url: string
  status: number
  /** Undefined if the body is not JSON. */
  json: unknown
  /** The target of the `Link` header's `next` relation. */
  nextLink?: string
}

async function readBodyText({ body }: Response, origin: string): Promise<string> {
  const chunks: Uint8Array[] = []
  let byteCount = 0
  for await (const chunk of body ?? []) {
    byteCount += chunk.length
    if (byteCount > limits.messageBytes)
      throw new Problem({
        en: `The response of ${origin} is larger than the limit of 32 MB.`,
        zh: `${origin} 的响应超过了 32 MB 的上限。`,
      })
    chunks.push(chunk)
  }
  return new TextDecoder().decode(Buffer.concat(chunks))
}

export class RegistrySession {
  /** Without its user info and keys, so it may be displayed. */
  readonly url: URL
  readonly login: RegistryLogin | undefined
  readonly hasCredential: boolean
  readonly #dependencies: UnrecordedFetchDependencies
  readonly #signal: AbortSignal | undefined
  readonly #commonHeaders: HeaderList = [['Accept', 'application/json']]
  #credential: Credential

  constructor(dependencies: UnrecordedFetchDependencies, address: string, options: RegistryOptions) {
    const { login, token = '', headers = [], locale, signal } = options
    if (!TOKEN_PATTERN.test(token))
      throw createInvalidProblem(
        'A token must be ASCII without spaces. If this is a password, also give the user name.',
        '令牌只能包含 ASCII 字符，且不能有空格。如果这是密码，请同时填写用户名。',
      )
    if (locale) this.#commonHeaders.push(['Accept-Language', locale])
    this.url = parseAgentUrl(address)
    const credential = extractUrlCredential(this.url, { headers }) ?? { headers }
    if (login || token) {
      if (credential.scheme?.type === 'api-key')
        credential.parameters = [[credential.scheme.name, credential.scheme.key], ...(credential.parameters ?? [])]
      credential.scheme = login ? { type: 'basic', ...login } : { type: 'bearer', token }
    }
    this.login = credential.scheme?.type === 'basic' ? credential.scheme : undefined
    this.hasCredential = !!credential.scheme || headers.length > 0
    this.#credential = credential
    this.#dependencies = dependencies
    this.#signal = signal
  }

  /** Later requests send `token` instead of the login. */
  setToken(token: string): void {
    this.#credential = { ...this.#credential, scheme: { type: 'bearer', token } }
  }

  async getJson(url: string): Promise<RegistryResponse> {
    let request = { method: 'GET', url }
    for (let redirectCount = 0; ; redirectCount++) {
      const plainRequest = { url: request.url, headers: this.#commonHeaders }
      const isOwnOrigin = new URL(request.url).origin === this.url.origin
      const sentRequest = isOwnOrigin ? applyCredential(plainRequest, this.#credential) : plainRequest
      const response = await this.#sendRequest(sentRequest.url, { headers: sentRequest.headers, redirect: 'manual' })
      const redirectUrl = getRedirectUrl(request, response)
      if (!redirectUrl || redirectCount === MAX_REDIRECTS)
        return { url, status: response.status, json: response.json, nextLink: getNextLink(response.headers) }
      request = { method: 'GET', url: redirectUrl.href }
    }
  }

  async postForm(url: string, fields: Record<string, string>): Promise<RegistryResponse> {
    const body = new URLSearchParams(fields)
    const { status, json } = await this.#sendRequest(url, { method: 'POST', headers: this.#credential.headers, body })
    return { url, status, json }
  }

  /** Returns the cause and the fix of an error response. */
  createResponseProblem({ url, status, json }: RegistryResponse): Problem {
    const { origin, pathname } = new URL(url)
    const detail = [`HTTP ${status}`, this.#readErrorMessage(json)].filter(Boolean).join(': ')
    if (!isAuthErrorStatus(status))
      return new Problem({
        en: `${origin}${pathname} responded with an error (${detail}).`,
        zh: `${origin}${pathname} 返回了错误（${detail}）。`,
      })
    if (!this.hasCredential) return new LoginRequiredProblem(origin, detail)
    return new Problem({
      en: `The registry at ${origin} refused the credential (${detail}). Check it, and that it has permission to read these agents.`,
      zh: `${origin} 的注册中心拒绝了该凭据（${detail}）。请检查凭据，并确认它有权读取这些智能体。`,
    })
  }

  /** A server may echo a credential in its message. */
  #readErrorMessage(json: unknown): string {
    if (!isObject(json)) return ''
    // Nacos has the kind of error in `message`, and its cause in `data`.
    let message = readString(json.data) ?? readString(json.message) ?? ''
    const { headers, credentials } = applyCredential({ url: this.url.href, headers: [] }, this.#credential)
    const headerValues = headers.map(([, value]) => value.replace(/^\w+ +/, ''))
    for (const secret of [...headerValues, ...credentials.map(({ value }) => value), this.login?.password])
      if (secret) message = message.replaceAll(secret, '***')
    return message.slice(0, MAX_MESSAGE_LENGTH)
  }

  async #sendRequest(url: string, init: RequestInit): Promise<{ status: number; headers: HeaderList; json: unknown }> {
    const { origin, host } = new URL(url)
    const timeoutSignal = AbortSignal.timeout(CARD_TIMEOUT_SECONDS * 1000)
    const signal = this.#signal ? AbortSignal.any([this.#signal, timeoutSignal]) : timeoutSignal
    try {
      const response = await createUnrecordedFetch(this.#dependencies, 'http', host)(url, { ...init, signal })
      const json = tryParseJson(await readBodyText(response, origin))
      return { status: response.status, headers: [...response.headers], json }
    } catch (error) {
      if (!timeoutSignal.aborted) throw error
      throw new Problem({
        en: `${host} did not finish its response within ${CARD_TIMEOUT_SECONDS} s. Check the address and the server.`,
        zh: `${host} 未能在 ${CARD_TIMEOUT_SECONDS} 秒内完成响应。请检查地址和服务器。`,
      })
    }
  }
}

export class LoginRequiredProblem extends Problem {
  constructor(origin: string, detail: string) {
    super({
      en: `The registry at ${origin} requires a login (${detail}). Give a user name and a password.`,
      zh: `${origin} 的注册中心要求登录（${detail}）。请填写用户名和密码。`,
    })
  }
}

const getNextLink = (headers: HeaderList): string | undefined =>
  /<([^<>]*)>[^,<]*;\s*rel="?next\b/i.exec(getHeaderValue(headers, 'link') ?? '')?.[1]
