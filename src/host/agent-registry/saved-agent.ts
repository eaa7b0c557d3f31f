// The stored format of an agent that the user added.
import * as z from 'zod'
import type { AgentEntry } from '../../core/host-api/agent-entry'
import { customAgentSchema, listCustomAgentPermissions } from '../../core/host-api/custom-agent'
import type { Permission } from '../../core/host-api/permissions'
import { getProgramPermission, programAgentSchema } from '../../core/host-api/program-agent'
import { connectionOverridesSchema } from '../../core/client/connection/agent-address'
import type { JsonObject } from '../../core/common/json'
import { createJsonFormat } from '../storage/file-store'

const added = z.number().default(0)
/** The port to request, or 0 before the first start. */
const port = z.int().min(0).max(65_535).default(0)
/** Names the directory of the files that were imported with the agent, which is deleted with it. */
const copiesId = z
  .string()
  .regex(/^[0-9a-f]{8}$/)
  .optional()

export const savedAgentSchema = z.lazy(() =>
  z.discriminatedUnion('kind', [
    z.object({
      kind: z.literal('remote'),
      added,
      url: z.string().trim().min(1),
      name: z.string().trim().optional(),
      overrides: connectionOverridesSchema.optional(),
      card: z.record(z.string(), z.unknown()).optional(),
      /** `card` came from a file or a registry, so it is used instead of requesting one. `url` is then its endpoint. */
      isCardProvided: z.boolean().optional(),
    }),
    z.object({ kind: z.literal('custom'), added, port, custom: customAgentSchema, copiesId }),
    z.object({ kind: z.literal('program'), added, port, program: programAgentSchema }),
    z.object({ kind: z.literal('flow'), added, port, flowId: z.string() }),
  ]),
)
export type SavedAgent = z.output<typeof savedAgentSchema>
export type SavedHostedAgent = Exclude<SavedAgent, { kind: 'remote' }>

export const getProvidedCard = ({ card, isCardProvided }: SavedAgent & { kind: 'remote' }): JsonObject | undefined =>
  isCardProvided ? card : undefined

/** The fields of a hosted agent's entry that depend on its kind. A built-in agent is not saved. */
export function getKindFields(
  saved: SavedAgent | undefined,
): Pick<AgentEntry, 'kind' | 'custom' | 'program' | 'flowId'> {
  switch (saved?.kind) {
    case 'custom':
      return { kind: 'custom', custom: saved.custom }
    case 'program':
      return { kind: 'program', program: saved.program }
    case 'flow':
      return { kind: 'flow', flowId: saved.flowId }
    default:
      return { kind: 'built-in' }
  }
}

/** Everything that the agent runs, reads or calls on this computer. */
export function listPermissions(saved: SavedAgent | undefined): Permission[] {
  if (saved?.kind === 'program') return [getProgramPermission(saved.program)]
  return saved?.kind === 'custom' ? listCustomAgentPermissions(saved.custom) : []
}

export const savedAgentFormat = createJsonFormat(1, savedAgentSchema)
