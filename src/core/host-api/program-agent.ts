// An agent that runs the user's code: an agent file, or a command.
import * as z from 'zod'
import type { Permission } from './permissions'

export const agentFileExtensions = ['.ts', '.mts', '.js', '.mjs']

const requiredText = z.string().trim().min(1)

export const programAgentSchema = z.lazy(() =>
  z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('file'), path: requiredText }),
    z.object({
      kind: z.literal('command'),
      name: requiredText,
      description: z.string().trim().default(''),
      command: requiredText,
      /** The command's working directory. */
      directory: requiredText,
    }),
  ]),
)
export type ProgramAgent = z.output<typeof programAgentSchema>
export type CommandAgent = Extract<ProgramAgent, { kind: 'command' }>

export const getProgramPermission = (program: ProgramAgent): Permission =>
  program.kind === 'file'
    ? { kind: 'script', path: program.path }
    : { kind: 'command', command: program.command, directory: program.directory }
