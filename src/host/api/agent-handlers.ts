// The handlers of the window's `agents.*` calls.
import * as z from 'zod'
import { parseAgentUrl } from '../../core/protocol/url'
import { credentialSchema, type Credential } from '../../core/host-api/agent-entry'
import type { HostCalls } from '../../core/host-api/contract'
import { permissionSchema, subtractPermissions } from '../../core/host-api/permissions'
import { faults } from '../../core/protocol/faults'
import type { CallName, CallHandlers } from '../../core/host-api/socket'
import { Problem } from '../../core/common/problem'
import { parseWithSchema } from '../../core/common/schema'
import { mergeJson, type MergeOptions } from '../../core/common/three-way-merge'
import { loadClientCertificate } from '../relay/http/client-certificate'
import { requireHttpUrl } from '../relay/http/url'
import type { CredentialStore } from '../relay/auth/credentials'
import { applySchemeChanges } from '../relay/auth/change-scheme'
import { extractUrlCredential } from '../relay/auth/url-credential'
import type { MockManager } from '../mock/mock-manager'
import type { FlowStore } from '../storage/flow-store'
import type { HostedAgent } from '../agent-registry/hosted-agent'
import { createAgentNotFoundError } from '../agent-registry/locate'
import type { AgentRegistry } from '../agent-registry/agent-registry'
import { createFlowNotFoundError } from '../agent-registry/hosted-agent-sync'
import { getProgramName, resolveProgram } from '../agent-registry/program-agent'
import { separateUrlKeys } from '../agent-registry/url-keys'
import { assertValidToolServer } from '../agent-registry/tool-server-validation'
import { assertRunnableFlow } from '../agent-registry/runnable-flow'
import { listPermissions, savedAgentSchema, type SavedAgent } from '../agent-registry/saved-agent'

const agentMergeOptions: MergeOptions = {
  atomicFields: new Set(['card']),
  onConflict() {
    throw new Problem({
      en: 'Another window has changed the same field of this agent, so nothing was saved. Copy your text, then close this dialog and open it again.',
      zh: '另一个窗口修改了这个智能体的同一字段，因此未保存。请复制你的内容，然后关闭并重新打开此对话框。',
    })
  },
}

/** An unusable client certificate is rejected here, while the user still has the form open. */
function parseCredential(enteredCredential: Credential): Credential {
  const credential = parseWithSchema(credentialSchema, enteredCredential)
  if (credential.certificate) loadClientCertificate(credential.certificate)
  return credential
}

export function createAgentHandlers(
  agentRegistry: AgentRegistry,
  credentials: CredentialStore,
  flows: FlowStore,
  mocks: MockManager,
): CallHandlers<CallName & `agents.${string}`> {
  function requireHostedAgent(id: string): HostedAgent {
    const agent = agentRegistry.hosted.get(id)
    if (!agent) throw createAgentNotFoundError(id, agentRegistry)
    return agent
  }

  function requireSavedAgent(id: string, kind?: SavedAgent['kind']): SavedAgent {
    const agent = agentRegistry.saved.get(id)
    if (agent && (kind ?? agent.kind) === agent.kind) return agent
    throw new Problem(
      { en: `“${id}” is not an agent that can be changed here.`, zh: `“${id}”不是可以在此修改的智能体。` },
      'invalid',
    )
  }

  /** An edit applies only the difference between `base` and `fields`, so another window's changes to other fields stay. */
  async function saveAgent(
    id: string | undefined,
    name: string,
    fields: Partial<SavedAgent>,
    base?: Partial<SavedAgent>,
  ): Promise<{ id: string }> {
    const previous = id === undefined ? { added: Date.now() } : { ...requireSavedAgent(id, fields.kind), ...base }
    const agent = parseWithSchema(savedAgentSchema, { ...previous, ...fields })
    if (id === undefined) return { id: await agentRegistry.create(name, agent, listPermissions(agent)) }
    // Only what the user entered in this edit is approved, and not what the form was opened with.
    const earlierVersions = [requireSavedAgent(id), savedAgentSchema.safeParse(previous).data]
    const typedPermissions = subtractPermissions(listPermissions(agent), earlierVersions.flatMap(listPermissions))
    // A small edit of an unapproved command must not approve the rest of it.
    const isApproved = agentRegistry.listPendingPermissions(id).length === 0
    await agentRegistry.update(
      id,
      (stored) => mergeJson(previous, agent, { ...previous, ...stored }, agentMergeOptions),
      isApproved ? typedPermissions : [],
    )
    return { id }
  }

  async function setCredential(id: string, credential: Credential | null): Promise<void> {
    const agent = agentRegistry.hosted.has(id) ? undefined : requireSavedAgent(id, 'remote')
    const origins = agent?.kind === 'remote' ? [parseAgentUrl(agent.url).origin] : []
    await credentials.set(id, credential ? { credential: parseCredential(credential), origins } : undefined)
    agentRegistry.publishState()
  }

  /** The keys in the agent's URL and endpoint are added to its credential, and are not written to the agent's file. */
  async function saveRemoteAgent({
    id: requestedId,
    credential: enteredCredential,
    base,
    ...fields
  }: Parameters<HostCalls['agents.saveRemote']>[0]): Promise<{ id: string }> {
    const url = parseAgentUrl(fields.url)
    const storedGrant = enteredCredential === undefined ? credentials.get(requestedId ?? '') : undefined
    const keptGrant = storedGrant?.origins.includes(url.origin) ? storedGrant : undefined
    const baseGrant = enteredCredential
      ? { credential: parseCredential(enteredCredential), origins: [url.origin] }
      : keptGrant
    const { address, grant } = separateUrlKeys(fields, baseGrant)
    const name = fields.name || (typeof fields.card?.name === 'string' && fields.card.name) || url.host
    const { id } = await saveAgent(requestedId, name, { ...fields, ...address, kind: 'remote' }, base)
    const isCredentialChanged = grant !== keptGrant || (enteredCredential === null && credentials.get(id))
    if (isCredentialChanged) {
      await credentials.set(id, grant)
      agentRegistry.publishState()
    }
    return { id }
  }

  async function updateGrantedOrigins(id: string, change: (origins: string[]) => string[]): Promise<void> {
    const grant = credentials.get(id)
    if (!grant)
      throw new Problem({ en: 'This agent has no credential to send.', zh: '这个智能体没有可发送的凭据。' }, 'invalid')
    await credentials.set(id, { ...grant, origins: [...new Set(change(grant.origins))] })
    agentRegistry.publishState()
  }

  return {
    'agents.start': async ({ id }) => void (await requireHostedAgent(id).start()),
    'agents.stop': ({ id }) => requireHostedAgent(id).stop(),
    'agents.restart': async ({ id }) => void (await requireHostedAgent(id).restart()),
    'agents.setGrpc': ({ id, isEnabled }) => requireHostedAgent(id).setGrpc(parseWithSchema(z.boolean(), isEnabled)),
    'agents.setFaults'({ id, ...change }) {
      const enabledFaults = parseWithSchema(z.array(z.enum(faults)), change.faults)
      if (mocks.getEntry(id)?.url) mocks.setFaults(id, enabledFaults)
      else requireHostedAgent(id).setFaults(enabledFaults)
    },
    'agents.setCredential': ({ id, credential }) => setCredential(id, credential),
    async 'agents.changeScheme'({ id, schemeChanges }) {
      await credentials.set(id, applySchemeChanges(credentials.get(id), schemeChanges))
      agentRegistry.publishState()
    },
    'agents.grantOrigin': ({ id, origin }) =>
      updateGrantedOrigins(id, (origins) => [...origins, requireHttpUrl(origin).origin]),
    'agents.withdrawOrigin': ({ id, origin }) =>
      updateGrantedOrigins(id, (origins) => origins.filter((other) => other !== origin)),
    'agents.trial'({
      url: address,
      credential: enteredCredential,
      like: templateAgentId = '',
      schemeChanges,
      origins = [],
    }) {
      const url = parseAgentUrl(address)
      const id = `${url.host} (trial)`
      const baseCredential = enteredCredential ? parseCredential(enteredCredential) : undefined
      const credential = extractUrlCredential(url, baseCredential) ?? baseCredential
      // A null `credential` means none. An omitted one means the stored credential of `templateAgentId`.
      const storedGrant = enteredCredential === null ? undefined : agentRegistry.getGrant(templateAgentId)
      const changedGrant = schemeChanges ? applySchemeChanges(storedGrant, schemeChanges) : storedGrant
      const grant = credential ? { credential, origins: [url.origin] } : changedGrant
      credentials.setTemporary(id, grant && { ...grant, origins: [...grant.origins, ...origins] })
      return { id }
    },
    'agents.saveRemote': saveRemoteAgent,
    async 'agents.saveCustom'({ id: requestedId, custom, base, secrets = {} }) {
      custom.servers?.forEach(assertValidToolServer)
      const { id } = await saveAgent(requestedId, custom.name, { kind: 'custom', custom }, base && { custom: base })
      const saved = requireSavedAgent(id)
      if (saved.kind === 'custom') await credentials.toolSecrets.save(id, saved.custom.servers ?? [], secrets)
      return { id }
    },
    'agents.approve': ({ id, permissions }) =>
      agentRegistry.approve(id, parseWithSchema(z.array(permissionSchema), permissions)),
    'agents.saveProgram'({ id, base, ...fields }) {
      const program = resolveProgram(fields.program)
      return saveAgent(id, getProgramName(program), { kind: 'program', program }, base && { program: base })
    },
    'agents.publish'({ flowId }) {
      const flow = flows.get(flowId)
      if (!flow) throw createFlowNotFoundError(flowId)
      assertRunnableFlow(flow, agentRegistry)
      return saveAgent(undefined, flowId, { kind: 'flow', flowId })
    },
    'agents.remove'({ id }) {
      requireSavedAgent(id)
      return agentRegistry.remove(id)
    },
  }
}
