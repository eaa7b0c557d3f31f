// Tells outside callers apart by their token, IP address and User-Agent.
import { getHeaderValue } from '../protocol/http'
import type { Call } from '../protocol/model'
import { parties, type RequestRecord } from './format/record'
import { isSecretHeader } from './masking/credential-names'
import { PLACEHOLDER } from './masking/placeholder'
import { getPartyName, type NamedAgent } from './party-names'

interface OutsideCaller {
  id: string
  /** The User-Agent's first product, and the IP address unless it is loopback. */
  description: string
  /** The placeholders of the credentials. Unset while the caller has only requested cards, which need none. */
  token?: string
}

/** Further callers share the party `unknown`, so that a token that changes with each call cannot add a lane each time. */
const MAX_CALLERS = 50
const LOOPBACK_IP = /^(?:\[::1\]|\[::ffff:127\..*|127\..*)$/

/** Returns the empty string for loopback. */
const getIpAddress = ({ callerAddress = '' }: RequestRecord): string =>
  callerAddress.replace(/:\d+$/, '').replace(LOOPBACK_IP, '')

const getUserAgent = ({ headers }: RequestRecord): string => getHeaderValue(headers, 'user-agent') ?? ''

export const getClientKey = (request: RequestRecord): string => `${getIpAddress(request)} ${getUserAgent(request)}`

function getToken({ headers }: RequestRecord): string {
  const credentials = headers.filter(([name]) => isSecretHeader(name) && !/^cookie$/i.test(name))
  return credentials.flatMap(([, value]) => value.match(PLACEHOLDER) ?? []).join(' ')
}

export class OutsideCallers {
  readonly #callers: OutsideCaller[] = []
  /** Keyed by IP address and User-Agent. */
  readonly #callersByClient = new Map<string, OutsideCaller[]>()

  get count(): number {
    return this.#callers.length
  }

  resolveCaller(request: RequestRecord, call: Call | undefined): string {
    const clientKey = getClientKey(request)
    const callers = this.#callersByClient.get(clientKey) ?? []
    const token = getToken(request) || (call?.operation === 'card' ? undefined : '')
    const existingCaller =
      callers.find((caller) => caller.token === token) ??
      callers.find((caller) => caller.token === undefined || (token === undefined && callers.length === 1))
    if (existingCaller) {
      existingCaller.token ??= token
      return existingCaller.id
    }
    if (this.count >= MAX_CALLERS) return parties.unknown
    const id = this.count === 0 ? parties.outside : `${parties.outside} ${this.count + 1}`
    const description = [getUserAgent(request).split(' ', 1)[0]?.slice(0, 40), getIpAddress(request)]
      .filter(Boolean)
      .join(', ')
    const caller = { id, description, token }
    this.#callers.push(caller)
    this.#callersByClient.set(clientKey, [...callers, caller])
    return id
  }

  /** A single caller keeps the fixed name. */
  listNames(): NamedAgent[] {
    if (this.count < 2) return []
    const { en, zh } = getPartyName([], parties.outside)
    return this.#callers.map(({ id, description }, index) => ({
      id,
      name: {
        en: `${en} ${index + 1}${description && ` (${description})`}`,
        zh: `${zh} ${index + 1}${description && `（${description}）`}`,
      },
    }))
  }
}
