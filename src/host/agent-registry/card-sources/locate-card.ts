// Resolves a card file or a registry's entry URL to an address with that card.
import type { AgentAddress, ConnectionOverrides } from '../../../core/client/connection/agent-address'
import { requireCardEndpoint } from '../../../core/client/discovery/provided-card'
import { isEntryUrl } from '../../../core/client/registry/entry-url'
import type { JsonObject } from '../../../core/common/json'
import { createInvalidProblem, Problem } from '../../../core/common/problem'
import { isLoopback, parseHttpUrl } from '../../../core/protocol/url'
import type { UnrecordedFetchDependencies } from '../../relay/unrecorded-fetch'
import { parseFilePath, readCardFile } from './card-file'

async function readEntryCard(dependencies: UnrecordedFetchDependencies, entryUrl: string): Promise<JsonObject> {
  const { openRegistry } = await import('./registry-client')
  const { LoginRequiredProblem } = await import('./registry-session')
  try {
    return await openRegistry(dependencies, entryUrl).readCard(entryUrl)
  } catch (error) {
    if (!(error instanceof LoginRequiredProblem)) throw error
    const en = `${error.text.en} Run “baton discover” with --user, and use the URL that it prints.`
    throw new Problem({ ...error.text, en })
  }
}

/** As for a card that an agent serves, another machine must not direct a message to this machine's loopback. */
function assertReachableEndpoint(entryUrl: string, endpoint: URL): void {
  const registryUrl = parseHttpUrl(entryUrl)
  if (!registryUrl || isLoopback(registryUrl) || !isLoopback(endpoint)) return
  throw createInvalidProblem(
    `The card in the registry at ${registryUrl.host} declares ${endpoint.origin}, which is local to the agent’s machine. Override the endpoint with the agent’s real URL.`,
    `${registryUrl.host} 的注册中心里，名片声明的 ${endpoint.origin} 是智能体所在机器的本地地址。请用智能体的真实 URL 覆盖端点。`,
  )
}

/** Returns undefined unless `name` is the path of a card file or an entry URL. */
export async function locateCard(
  dependencies: UnrecordedFetchDependencies,
  name: string,
  overrides?: ConnectionOverrides,
): Promise<AgentAddress | undefined> {
  const path = parseFilePath(name)
  let providedCard: JsonObject
  if (isEntryUrl(name)) providedCard = await readEntryCard(dependencies, name)
  else if (path === undefined) return undefined
  else providedCard = readCardFile(path)
  const endpoint = new URL(requireCardEndpoint(providedCard, overrides))
  if (!overrides?.endpoint) assertReachableEndpoint(name, endpoint)
  return { id: endpoint.host, url: endpoint.href, providedCard }
}
