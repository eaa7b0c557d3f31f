// The handlers of the window's `customAgents.*` calls.
import { createInvalidProblem } from '../../core/common/problem'
import { parseWithSchema } from '../../core/common/schema'
import { getSecretScope, toolServerSchema, type CustomAgent } from '../../core/host-api/custom-agent'
import type { CustomAgentCalls } from '../../core/host-api/custom-agent-calls'
import type { CallHandlers } from '../../core/host-api/socket'
import { parties } from '../../core/trace/format/record'
import { removeUnusedCopies, writeCopies } from '../agent-registry/imported-copies'
import { createAgentNotFoundError } from '../agent-registry/locate'
import { assertValidToolServer } from '../agent-registry/tool-server-validation'
import type { Host } from '../host'
import { createOutboundClients } from '../relay/outbound-clients'

export function createCustomAgentHandlers(host: Host): CallHandlers<keyof CustomAgentCalls> {
  const { agentRegistry, credentials } = host
  const previewControllers = new Map<string, AbortController>()

  function assertApproved(id: string | undefined): void {
    if (id !== undefined && agentRegistry.listPendingPermissions(id).length > 0)
      throw createInvalidProblem(
        'This agent runs and reads nothing until you approve it. Select it in the list, and press Review.',
        '在你批准之前，这个智能体不会运行或读取任何内容。请在列表中选中它，然后点击“查看”。',
      )
  }

  function requireCustomAgent(id: string): CustomAgent {
    const saved = agentRegistry.saved.get(id)
    if (saved?.kind !== 'custom') throw createAgentNotFoundError(id, agentRegistry)
    return saved.custom
  }

  return {
    async 'customAgents.previewTable'({ id, path }) {
      assertApproved(id)
      const { previewTable } = await import('../../agents/custom-agent/preview')
      return previewTable(path)
    },
    async 'customAgents.previewNotes'({ id, path }) {
      assertApproved(id)
      const { previewNotes } = await import('../../agents/custom-agent/preview')
      return previewNotes(path)
    },
    async 'customAgents.previewServer'({ id, previewId, secrets, ...request }) {
      assertApproved(id)
      const server = parseWithSchema(toolServerSchema, request.server)
      assertValidToolServer(server)
      const controller = new AbortController()
      previewControllers.set(previewId, controller)
      const log = host.createLog('check', 'MCP', { scratch: true })
      host.traces.releaseTransient(log.header.id)
      try {
        const { previewServer } = await import('../../agents/custom-agent/preview')
        return await previewServer(server, credentials.toolSecrets.get(id ?? '', server, secrets), {
          signal: AbortSignal.any([controller.signal, host.closeSignal]),
          outlet: createOutboundClients(host.relay, { log, from: parties.client }),
        })
      } finally {
        previewControllers.delete(previewId)
      }
    },
    'customAgents.cancelPreview': ({ previewId }) => previewControllers.get(previewId)?.abort(),
    'customAgents.listSecretNames'({ id }) {
      const entries = (requireCustomAgent(id).servers ?? []).map((server): [string, string[]] => [
        getSecretScope(server),
        credentials.toolSecrets.get(id, server).map(([name]) => name),
      ])
      return Object.fromEntries(entries)
    },
    async 'customAgents.export'({ id, ...options }) {
      if (options.includesFiles) assertApproved(id)
      const custom = requireCustomAgent(id)
      const { formatAgentFile } = await import('../agent-registry/agent-export-file')
      return formatAgentFile(custom, options, host)
    },
    async 'customAgents.import'({ fileName, text }) {
      const { parseAgentFile } = await import('../agent-registry/agent-export-file')
      const { dataDir } = host.serverDependencies
      const { custom, copiesId } = writeCopies(parseAgentFile(fileName, text), dataDir)
      try {
        return {
          id: await agentRegistry.create(custom.name, { kind: 'custom', added: Date.now(), port: 0, custom, copiesId }),
        }
      } catch (error) {
        removeUnusedCopies(copiesId, agentRegistry.saved.values(), dataDir)
        throw error
      }
    },
  }
}
