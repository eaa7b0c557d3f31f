import type { ToolAnnotations } from '@modelcontextprotocol/server'
import type * as z from 'zod'
import type { HostProvider } from '../../actions/shared/with-host'
import type { ResultMask } from './result-mask'

export interface ToolContext {
  /** The host of this call alone. */
  getHost: HostProvider
  /** Aborts when the client cancels the call or disconnects. */
  signal: AbortSignal
  /** The whole result is masked with it after `execute`. */
  mask: ResultMask
  /** `message` is not masked, so it must contain no text from an agent. */
  reportProgress(message: string, total?: number): void
}

export interface Tool<Schema extends z.ZodObject = z.ZodObject> {
  name: string
  description: string
  inputSchema: Schema
  annotations: ToolAnnotations
  /** True if `execute` returns a page of an earlier result, which is masked and bounded already. */
  isPage?: boolean
  /** Returns the fields of the JSON result. A rejection becomes a tool error. */
  execute(input: z.output<Schema>, context: ToolContext): Promise<object>
}

/** Infers the type of the input from `inputSchema`. */
export const defineTool = <Schema extends z.ZodObject>(tool: Tool<Schema>): Tool => tool
