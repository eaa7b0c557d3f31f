import { createServer } from 'node:http'
import { isIP, isIPv6, type AddressInfo } from 'node:net'
import { hostname as machineName } from 'node:os'
import { setImmediate } from 'node:timers/promises'
import type { Codec } from '../../core/protocol/codecs/codec'
import type { Fault } from '../../core/protocol/faults'
import { isLoopbackHostname } from '../../core/protocol/loopback'
import type { JsonObject } from '../../core/common/json'
import type { Language } from '../../core/common/localized-text'
import { Problem, getProblemText } from '../../core/common/problem'
import type { AgentDefinition } from '../shared/agent-definition'
import type { ServerDependencies } from './dependencies/server-dependencies'
import { generateProof, publishProof } from '../shared/system/caller-proof'
import { createCallerIdentifier, type StudentCallerId } from './access/caller'
import { createAgentApp } from './app'
import { buildAgentCard } from './card/agent-card'
import { defaultCodec } from './card/served-codecs'
import { createServerBehavior } from './faults/faults'
import { closeServer, listenOnPort, LOOPBACK_ADDRESS, createLoopbackGuard } from '../shared/system/loopback'
import { createRequestHandler } from './handler/request-handler'
import { createSharedApp, type SharedRequestListener } from './shared-app'

export interface AgentOptions {
  port?: number
  host?: string
  /** The base URL that clients use when the agent is behind a reverse proxy. It may have a path. */
  publicUrl?: string
  token?: string
  /** Whether to also serve gRPC, on the same port. */
  grpc?: boolean
}

export interface RunningAgent {
  /** The origin at which local clients connect. */
  origin: string
  port: number
  /** The card that is currently served to a request with no `A2A-Version`. */
  readonly card: JsonObject
  /** That card as it is served for `Accept-Language: zh`, if the agent has a translation. */
  readonly chineseCard: JsonObject | undefined
  setFaults(faults: readonly Fault[]): void
  /** Switching it off closes the gRPC connections, and leaves their tasks running. */
  setGrpc(isEnabled: boolean): Promise<void>
  /** Serves a request that the sharing server has received, with the same tasks and faults. */
  serveSharedRequest: SharedRequestListener
  /** Cancels the student's running tasks. */
  revokeStudent(callerId: StudentCallerId): void
  /** Fails the running tasks and frees the port. Waiting tasks resume after the next start. */
  stop(): Promise<void>
}

export async function startAgent(
  definition: AgentDefinition,
  dependencies: ServerDependencies,
  options: AgentOptions = {},
): Promise<RunningAgent> {
  const { host = LOOPBACK_ADDRESS, port: requestedPort = definition.port } = options
  const token = options.token?.trim() || undefined
  const isExposed = !isLoopbackHostname(host)
  if (isExposed && !token) throw createTokenRequiredProblem(host)
  const parsedPublicUrl = options.publicUrl === undefined ? undefined : parsePublicUrl(options.publicUrl)
  const pathPrefix = parsedPublicUrl?.pathname.replace(/\/+$/, '') ?? ''
  const publicBaseUrl = parsedPublicUrl && parsedPublicUrl.origin + pathPrefix

  let behavior = createServerBehavior(definition, token, [])
  /** Set while the agent serves gRPC. */
  let stopGrpc: (() => void) | undefined
  const handler = createRequestHandler(definition, dependencies, () => behavior)
  const buildCard = (baseUrl: string, codec: Codec, language: Language): JsonObject =>
    buildAgentCard(definition, behavior, { baseUrl: publicBaseUrl ?? baseUrl, servesGrpc: !!stopGrpc }, codec, language)
  const proof = generateProof()
  const identifyCaller = createCallerIdentifier(token, proof)
  const bindingOptions = { definition, dependencies, handler, identifyCaller, getBehavior: () => behavior }
  const app = createAgentApp({
    ...bindingOptions,
    // The request's Host is known to be reachable by this client, even through a port mapping.
    getCard: (request, codec, language) => buildCard(`http://${request.headers.host}`, codec, language),
  })

  let sharedApp: SharedRequestListener | undefined

  const allowedHostnames = [
    parsedPublicUrl?.hostname,
    ...(isExposed ? [host.toLowerCase(), machineName().toLowerCase()] : []),
  ]
  const isHostAllowed = (name: string): boolean =>
    isLoopbackHostname(name) || allowedHostnames.includes(name) || (isExposed && isIP(name.replace(/^\[|\]$/g, '')) > 0)
  const guard = createLoopbackGuard(isHostAllowed)
  const server = createServer((request, response) => {
    // A reverse proxy may forward the path prefix or strip it.
    if (pathPrefix && `${request.url}/`.startsWith(`${pathPrefix}/`))
      request.url = request.url?.slice(pathPrefix.length) || '/'
    guard(request, response, () => app(request, response))
  })

  async function setGrpc(isEnabled: boolean): Promise<void> {
    if (isEnabled) {
      const { serveGrpc } = await import('./bindings/grpc/serve')
      stopGrpc ??= serveGrpc(server, { ...bindingOptions, isHostAllowed })
    } else {
      stopGrpc?.()
      stopGrpc = undefined
    }
  }
  if (options.grpc) await setGrpc(true)

  const port = await listenOnPort(server, requestedPort, host).catch((error: unknown) => {
    throw createListenProblem(host, requestedPort, getProblemText(error).en)
  })
  if (parsedPublicUrl && options.port && port !== requestedPort) {
    await closeServer(server)
    throw createListenProblem(host, requestedPort, 'EADDRINUSE')
  }
  const stopDefinition = await definition
    .start?.({ services: dependencies.agentContext, port })
    .catch(async (error: unknown) => {
      await closeServer(server)
      throw error
    })
  // An agent with a token identifies every caller by that token, so it needs no proof.
  const withdrawProof = token ? undefined : publishProof(dependencies.dataDir, server.address() as AddressInfo, proof)
  const connectHost = host === '0.0.0.0' || host === '::' ? LOOPBACK_ADDRESS : host
  const origin = `http://${isIPv6(connectHost) ? `[${connectHost}]` : connectHost}:${port}`

  return {
    origin,
    port,
    get card() {
      return buildCard(origin, defaultCodec, 'en')
    },
    get chineseCard() {
      return definition.chineseCard && buildCard(origin, defaultCodec, 'zh')
    },
    setFaults(faults) {
      behavior = createServerBehavior(definition, token, faults)
    },
    setGrpc,
    serveSharedRequest(request, response, call) {
      sharedApp ??= createSharedApp(bindingOptions)
      sharedApp(request, response, call)
    },
    revokeStudent: handler.revokeCaller,
    async stop() {
      await handler.stop()
      // Lets open streams send the final status before their connections close.
      await setImmediate()
      withdrawProof?.()
      stopGrpc?.()
      await closeServer(server)
      // A request that was read while the server was closing may start a task in this event loop iteration.
      await setImmediate()
      await handler.stop()
      await stopDefinition?.()
    },
  }
}

function parsePublicUrl(text: string): URL {
  const url = URL.parse(text)
  if (url && /^https?:$/.test(url.protocol) && !url.search && !url.username) return url
  throw new Problem(
    {
      en: 'The public URL must be an http or https address with no query or password, such as https://example.com/agents/writer.',
      zh: '公开地址必须是不含查询参数和密码的 http 或 https 地址，例如 https://example.com/agents/writer。',
    },
    'invalid',
  )
}

const createTokenRequiredProblem = (host: string): Problem =>
  new Problem(
    {
      en: `On ${host} other computers can reach the agent, so it needs a bearer token.`,
      zh: `监听 ${host} 时其他电脑也能访问该智能体，因此必须设置 Bearer 令牌。`,
    },
    'invalid',
  )

const createListenProblem = (host: string, port: number, cause: string): Problem =>
  new Problem({
    en: `The agent cannot listen on ${host}, port ${port} (${cause}). Choose another address or port.`,
    zh: `智能体无法监听 ${host} 的 ${port} 端口（${cause}）。请换一个地址或端口。`,
  })
