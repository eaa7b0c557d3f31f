// The environment that sends a program's HTTP calls to the watch proxy, and the proxy that the program would use without it.
import { isLoopback, isWildcard } from '../../../core/protocol/url'
import type { Mask } from '../../../core/trace/masking/mask'
import { createRouteSelector, type RouteSelector } from '../../relay/http/proxy'
import { isProxyBypassed } from '../../relay/http/no-proxy'

/** A cloud's metadata service returns the machine's credentials, so it stays off the proxy. */
const METADATA_HOSTS = '169.254.169.254,169.254.170.2,metadata.google.internal'
/** In ascending order of precedence. */
const JAVA_OPTION_VARIABLES = ['JAVA_TOOL_OPTIONS', 'JDK_JAVA_OPTIONS', '_JAVA_OPTIONS']

function addJavaOptions(environment: NodeJS.ProcessEnv, { hostname, port }: URL): NodeJS.ProcessEnv {
  // Java calls loopback directly unless `http.nonProxyHosts` is empty.
  const options = ['http', 'https']
    .map((scheme) => `-D${scheme}.proxyHost=${hostname} -D${scheme}.proxyPort=${port}`)
    .concat('-Dhttp.nonProxyHosts=')
  const names = JAVA_OPTION_VARIABLES.filter((name, index) => index === 0 || /proxy/i.test(environment[name] ?? ''))
  return Object.fromEntries(names.map((name) => [name, [environment[name] ?? '', ...options].join(' ').trim()]))
}

/** The user's NO_PROXY is replaced, because it usually lists loopback. The watch proxy applies it instead. */
export function createProgramEnvironment(environment: NodeJS.ProcessEnv, proxyUrl: URL): NodeJS.ProcessEnv {
  const { origin } = proxyUrl
  return {
    ...environment,
    HTTP_PROXY: origin,
    http_proxy: origin,
    HTTPS_PROXY: origin,
    https_proxy: origin,
    NO_PROXY: METADATA_HOSTS,
    no_proxy: METADATA_HOSTS,
    NODE_USE_ENV_PROXY: '1',
    ...addJavaOptions(environment, proxyUrl),
  }
}

function getJavaProperty(name: string): string | undefined {
  const options = JAVA_OPTION_VARIABLES.flatMap((variable) => process.env[variable]?.split(/\s+/) ?? [])
  const prefix = `-D${name}=`
  const option = options.findLast((candidate) => candidate.startsWith(prefix))
  return option?.slice(prefix.length).replaceAll(/["']/g, '')
}

function findJavaProxy(url: URL): URL | null {
  const scheme = url.protocol.replace(':', '')
  const host = getJavaProperty(`${scheme}.proxyHost`)
  if (!host || isProxyBypassed(url, getJavaProperty('http.nonProxyHosts') ?? '')) return null
  return URL.parse(`http://${host}:${getJavaProperty(`${scheme}.proxyPort`) ?? (scheme === 'https' ? 443 : 80)}`)
}

/** Selects the proxy of this process's environment. Baton's own proxy setting does not apply to the user's program. */
export function createUpstreamSelector(mask: Mask): RouteSelector {
  const selectEnvironmentRoutes = createRouteSelector({ getConfiguredRoute: () => undefined, mask })
  return async (url) => {
    if (isLoopback(url) || isWildcard(url) || isProxyBypassed(url)) return ['direct']
    const routes = await selectEnvironmentRoutes(url)
    return routes.includes('direct') ? [findJavaProxy(url) ?? 'direct'] : routes
  }
}
