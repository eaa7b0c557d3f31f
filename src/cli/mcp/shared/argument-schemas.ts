// The arguments that several tools share. A model chooses them, so a path is checked before any action reads it.
import { existsSync, statSync } from 'node:fs'
import * as z from 'zod'
import { parseHeaderLine } from '../../../core/protocol/header-line'
import { bindings, versions } from '../../../core/protocol/model'
import { parseFilePath } from '../../../host/agent-registry/card-sources/card-file'
import type { AgentConnection } from '../../actions/shared/agent-connection'
import { PRINTABLE_ASCII } from '../../terminal/options'

/** Reading a device or a pipe can block the server, or consume its protocol messages. */
function isSpecialFile(source: string): boolean {
  const path = parseFilePath(source)
  if (!existsSync(path ?? source)) return false
  const stats = statSync(path ?? source)
  return !stats.isFile() && !stats.isDirectory()
}

/** A string that may be a path. */
export const sourceSchema = z
  .string()
  .min(1)
  .refine((source) => !isSpecialFile(source), 'must not be a device, a pipe or a socket')

export const agentSchema = sourceSchema.describe(
  'A full URL, the path of an Agent Card file, or the id of an agent in Baton, such as "hello" or "after-sales"',
)

export const traceSchema = sourceSchema.describe('A trace id, or the path of a Baton trace or a HAR file')

const headersSchema = z
  .record(z.string(), z.string().regex(PRINTABLE_ASCII, 'must be one line of ASCII'))
  .refine(
    (headers) => Object.keys(headers).every((name) => parseHeaderLine(`${name}:`)?.[0] === name),
    'has a key that is not a header name',
  )

export const connectionShape = {
  headers: headersSchema.optional().describe('HTTP headers for the agent’s origin, for this call only'),
  protocol: z.enum(versions).optional().describe('Overrides the A2A version that the card selects'),
  binding: z.enum(bindings).optional().describe('Overrides the binding that the card selects'),
  extensions: z.array(z.string()).optional().describe('The URIs of the extensions to request'),
}

export function toConnection(input: z.output<z.ZodObject<typeof connectionShape>>): Omit<AgentConnection, 'agent'> {
  const { headers = {}, protocol, binding, extensions } = input
  return { headers: Object.entries(headers), overrides: { version: protocol, binding, extensions } }
}
