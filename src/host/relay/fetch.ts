// Adapts the relay to the `fetch` API, for libraries that accept a custom `fetch`.
import { decodeRequestBody } from '../../core/trace/format/body'
import { Problem } from '../../core/common/problem'
import { getRedirectUrl, MAX_REDIRECTS } from '../../core/protocol/redirect'
import type { TrafficProtocol } from '../../core/trace/format/record'
import type { OutgoingRequest } from '../../core/trace/recording/transport'
import { callerAbortedFailure } from './http/failure'
import { requireHttpUrl } from './http/url'
import type { RequestSender } from './relay'
import type { RequestHandle } from './http/http-client'

const MAX_BUFFERED_BYTES = 2 ** 20
const NULL_BODY_STATUSES = [204, 205, 304]

function fetchOnce(
  send: RequestSender,
  request: OutgoingRequest,
  signal: AbortSignal | null | undefined,
): Promise<Response> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted()
    let handle: RequestHandle | undefined
    let bodyController: ReadableStreamDefaultController<Uint8Array> | undefined
    const abortRequest = (): void => handle?.abort(callerAbortedFailure)
    const body = new ReadableStream<Uint8Array>(
      {
        start(controller) {
          bodyController = controller
        },
        pull: () => handle?.resume(),
        cancel() {
          bodyController = undefined
          abortRequest()
        },
      },
      { highWaterMark: MAX_BUFFERED_BYTES, size: ({ length }) => length },
    )
    signal?.addEventListener('abort', abortRequest)
    handle = send(request, {
      response: (status, headers) =>
        resolve(new Response(NULL_BODY_STATUSES.includes(status) ? null : body, { status, headers })),
      data(bytes) {
        bodyController?.enqueue(bytes)
        if ((bodyController?.desiredSize ?? 1) <= 0) handle?.pause()
      },
      end(failure) {
        signal?.removeEventListener('abort', abortRequest)
        if (!failure) return bodyController?.close()
        const error: unknown = signal?.aborted ? signal.reason : new Problem(failure.text)
        bodyController?.error(error)
        reject(error)
      },
    })
  })
}

function assertSameOrigin(requestUrl: string, redirectUrl: URL): void {
  const { origin } = new URL(requestUrl)
  if (redirectUrl.origin === origin) return
  throw new Problem({
    en: `${origin} redirects to ${redirectUrl.origin}. Baton does not send a key to another origin: if you trust that URL, enter it instead of this one.`,
    zh: `${origin} 重定向到了 ${redirectUrl.origin}。Baton 不会把密钥发往另一个源；如果信任该地址，请直接改用它。`,
  })
}

/** Follows only same-origin redirects that preserve the method and the body. */
export function createRelayFetch(send: RequestSender, protocol: TrafficProtocol, to: string): typeof fetch {
  return async (input, init) => {
    const fetchRequest = new Request(input, init && { ...init, signal: null })
    const signal = init?.signal ?? (input instanceof Request ? input.signal : undefined)
    const headers = [...fetchRequest.headers]
    const bodyFields =
      typeof init?.body === 'string' ? { body: init.body } : decodeRequestBody(await fetchRequest.bytes(), headers)
    const request = {
      protocol,
      to,
      method: fetchRequest.method,
      url: fetchRequest.url,
      headers,
      ...bodyFields,
    }
    for (let redirectCount = 0; ; redirectCount++) {
      const response = await fetchOnce(send, request, signal)
      if (fetchRequest.redirect !== 'follow' || redirectCount === MAX_REDIRECTS) return response
      const redirectUrl = getRedirectUrl(request, { status: response.status, headers: [...response.headers] })
      if (!redirectUrl) return response
      assertSameOrigin(request.url, redirectUrl)
      // After 301 or 302 `fetch` would change the method to GET, so only 307 and 308 repeat a POST.
      if (request.method !== 'GET' && response.status < 307) return response
      await response.arrayBuffer()
      request.url = redirectUrl.href
    }
  }
}

/** For an OAuth2 provider, whose endpoints may be on several hosts. Each exchange names its own host. */
export function createProviderFetch(send: RequestSender): typeof fetch {
  return async (input, init) => {
    const { host } = requireHttpUrl(input instanceof Request ? input.url : input.toString())
    return createRelayFetch(send, 'http', host)(input, init)
  }
}
