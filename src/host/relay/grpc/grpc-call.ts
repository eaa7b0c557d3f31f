// Sends a gRPC call through the HTTP client, so that it has the same proxy, TLS options and timeouts as any request.
// The caller gives and receives ProtoJSON, and the wire has protobuf.
import { Problem } from '../../../core/common/problem'
import { formatMethodPath, legacyService } from '../../../core/protocol/codecs/grpc-methods'
import type { HttpClient, HttpRequest, RequestHandle, ResponseHandler } from '../http/http-client'

export function sendGrpcCall(
  httpClient: HttpClient,
  pendingRequest: Promise<HttpRequest>,
  handler: ResponseHandler,
): RequestHandle {
  /** Replaced before the request is sent, so until then only `end` can be called. */
  let wireHandler = handler

  async function encodeRequest(): Promise<HttpRequest> {
    const [request, { findMethod }, { encodeMessage }, { encodeFrame }, { withGrpcDecoding }] = await Promise.all([
      pendingRequest,
      import('../../../core/protocol/protobuf/services'),
      import('../../../core/protocol/protobuf/messages'),
      import('../../../agents/shared/system/grpc-frames'),
      import('./decode-response'),
    ])
    const { url } = request
    if (url.pathname === formatMethodPath(legacyService, 'list')) throw legacyListProblem
    const method = findMethod(url.pathname)
    if (!method) throw createUnknownMethodProblem(url.pathname)
    if (url.search) throw queryProblem
    wireHandler = withGrpcDecoding(handler, { url, type: method.output, abort: handle.abort })
    const body = encodeFrame(encodeMessage(method.input, request.body?.toString() || '{}'))
    return { ...request, body, isGrpc: true }
  }

  const handle = httpClient.send(encodeRequest(), {
    response: (status, headers) => wireHandler.response(status, headers),
    data: (bytes) => wireHandler.data(bytes),
    end: (failure, trailers) => wireHandler.end(failure, trailers),
  })
  return handle
}

const createUnknownMethodProblem = (path: string): Problem =>
  new Problem({
    en: `${path} is not a gRPC method of A2A 1.0 or 0.3. Use a path such as /lf.a2a.v1.A2AService/SendMessage.`,
    zh: `${path} 不是 A2A 1.0 或 0.3 的 gRPC 方法。请使用 /lf.a2a.v1.A2AService/SendMessage 这样的路径。`,
  })

const legacyListProblem = new Problem({
  en: 'A2A 0.3 has no gRPC method that lists tasks. Use protocol 1.0 if the agent supports it, or get a task by its id.',
  zh: 'A2A 0.3 没有列出任务的 gRPC 方法。如果智能体支持，请改用协议 1.0，或按 ID 获取任务。',
})

const queryProblem = new Problem({
  en: 'A gRPC call cannot have URL parameters. Send the key or the value as a header.',
  zh: 'gRPC 调用不能带 URL 参数。请把密钥或该值放在请求头中发送。',
})
