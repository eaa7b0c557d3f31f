// A registry that needs a credential cannot be read by a later command, so its cards are copied to the data directory.
import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { RegistryAgent, RegistryListing } from '../../../core/client/registry/agent-list'
import { isNacosCardUrl } from '../../../core/client/registry/entry-url'
import { findCardEndpoint } from '../../../core/client/discovery/provided-card'
import { getProblemText } from '../../../core/common/problem'
import { createPrivateDirectory, writeFileAtomically } from '../../system/files'
import type { RegistryClient } from './registry-client'

const CONCURRENT_REQUEST_COUNT = 8

async function copyCard(registry: RegistryClient, agent: RegistryAgent, directory: string): Promise<RegistryAgent> {
  const card = agent.card ?? (isNacosCardUrl(agent.url) ? await registry.readCard(agent.url) : undefined)
  if (!card) return agent
  const path = join(directory, `${createHash('sha256').update(agent.url).digest('hex').slice(0, 16)}.json`)
  createPrivateDirectory(directory)
  writeFileAtomically(path, `${JSON.stringify(card, null, 2)}\n`)
  return { ...agent, url: pathToFileURL(path).href, card, endpoint: findCardEndpoint(card) }
}

/** Replaces each entry URL in `agents` with the `file:` URL of a copy of its card. A later listing updates the copy. */
export async function copyListedCards(
  registry: RegistryClient,
  agents: RegistryAgent[],
  dataDir: string,
): Promise<RegistryListing> {
  const directory = join(dataDir, 'registry-cards')
  const listing: RegistryListing = { agents: [], warnings: [] }
  for (let startIndex = 0; startIndex < agents.length; startIndex += CONCURRENT_REQUEST_COUNT) {
    const batch = agents.slice(startIndex, startIndex + CONCURRENT_REQUEST_COUNT)
    const results = await Promise.allSettled(batch.map((agent) => copyCard(registry, agent, directory)))
    for (const [index, result] of results.entries()) {
      if (result.status === 'fulfilled') {
        listing.agents.push(result.value)
        continue
      }
      const { en, zh } = getProblemText(result.reason)
      const name = batch[index]?.name
      listing.warnings.push({ en: `“${name}” was skipped. ${en}`, zh: `已跳过“${name}”。${zh}` })
    }
  }
  return listing
}
