// The definition of an agent that is made in the window's form.
import * as z from 'zod'
import type { HeaderList } from '../protocol/http'
import type { Permission } from './permissions'

const requiredText = z.string().trim().min(1)
const optionalText = z.string().trim().optional()

const scriptedReplySchema = z.lazy(() =>
  z
    .object({
      /** Separated by commas. A reply with no keywords matches a message that nothing else answers. */
      keywords: z.string().trim(),
      /** Asked before the reply is given. */
      question: optionalText,
      /** If it is empty, the message and the answer to `question` are passed to the agent's other sources. */
      reply: z.string().trim(),
    })
    .refine(({ question, reply }) => question || reply, { path: ['reply'], error: 'must not be empty' }),
)
export type ScriptedReply = z.output<typeof scriptedReplySchema>

export const toolServerSchema = z.lazy(() =>
  z.object({
    transport: z.enum(['http', 'stdio']),
    /** The URL or the command line. */
    target: requiredText,
    /** The command's working directory. The default is the home directory. */
    directory: optionalText,
    /** The names of the headers, `?parameters` or environment variables. Their values are credentials, and are in the vault. */
    secretNames: z.array(z.string().regex(/^[^\s=:]+$/, 'must be a name with no space, “=” or “:”')).optional(),
  }),
)
export type ToolServer = z.output<typeof toolServerSchema>

/** Names and values, by the result of `getSecretScope`. */
export type ToolSecrets = Record<string, HeaderList>

export const customAgentSchema = z.lazy(() =>
  z.object({
    name: requiredText,
    skill: requiredText,
    instructions: z.string().trim(),
    streaming: z.boolean(),
    /** Ids of the agents that it may delegate to. */
    delegates: z.array(z.string()),
    replies: z.array(scriptedReplySchema).optional(),
    tables: z.array(z.object({ path: requiredText })).optional(),
    notesDirectory: optionalText,
    servers: z.array(toolServerSchema).optional(),
  }),
)
export type CustomAgent = z.output<typeof customAgentSchema>

/** The server's name in a trace and in an error: a URL's host, or a command's script, package or program. */
export function getServerLabel({ transport, target }: ToolServer): string {
  if (transport === 'http') return URL.parse(target)?.host ?? target
  const [program = '', ...args] = target.match(/"[^"]*"|'[^']*'|\S+/g) ?? []
  // Any other argument may be a secret.
  const word = args.find((argument) =>
    /\.(?:[cm]?[jt]s|py|jar)["']?$|^(?:@[\w.-]+\/[\w.@-]+|mcp-[a-z-]+)$/.test(argument),
  )
  return (word ?? program).replace(/["']/g, '').replace(/^.*[\\/]/, '')
}

/** A stored secret is used only with the origin or the command that it was entered for. */
export function getSecretScope({ transport, target, directory }: ToolServer): string {
  return JSON.stringify(transport === 'http' ? [URL.parse(target)?.origin] : [target.trim(), directory?.trim() ?? ''])
}

export function getServerPermission({ transport, target, directory, secretNames }: ToolServer): Permission {
  if (transport === 'http') return { kind: 'server', url: target }
  return { kind: 'command', command: target, directory, environmentNames: secretNames }
}

export function listCustomAgentPermissions(custom: CustomAgent): Permission[] {
  const { servers = [], tables = [], notesDirectory, delegates } = custom
  // A delegate that is neither an id nor a URL is read as a card file.
  const cardPaths = delegates.filter((delegate) => /[./\\]/.test(delegate) && !/^https?:\/\//i.test(delegate))
  const permissions = [
    ...servers.map(getServerPermission),
    ...[...tables.map(({ path }) => path), ...cardPaths].map((path): Permission => ({ kind: 'file', path })),
  ]
  return notesDirectory ? [...permissions, { kind: 'directory', path: notesDirectory }] : permissions
}
