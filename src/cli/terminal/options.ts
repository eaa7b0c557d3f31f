// Options and option parsers that several commands use.
import { InvalidArgumentError, Option, type Command } from 'commander'
import { parseHeaderLine } from '../../core/protocol/header-line'
import type { HeaderList } from '../../core/protocol/http'
import { bindings, versions, type Binding, type Version } from '../../core/protocol/model'
import type { AgentTraceParams } from '../actions/shared/agent-trace'
import { createInputError } from '../actions/shared/input-error'
import { addAuthenticationOptions, toAuthenticationParams, type AuthenticationOptions } from './authentication-options'
import type { OutputOptions } from './run-command'
import { addTraceFileOptions, toTraceCopyOptions, type TraceFileOptions } from './trace-file'

const MAX_PORT = 65_535
export const PRINTABLE_ASCII = /^[\t -~]*$/

export interface ConnectionOptions extends OutputOptions, TraceFileOptions, AuthenticationOptions {
  header?: string[]
  endpoint?: string
  protocol?: Version
  binding?: Binding
  tenant?: string
  extension?: string[]
  idleTimeout?: number
}

/** The parser of an option that may be repeated. */
export const collectValues = (value: string, previous: string[] = []): string[] => [...previous, value]

export function parsePort(text: string): number {
  if (/^\d+$/.test(text.trim()) && Number(text) <= MAX_PORT) return Number(text)
  throw new InvalidArgumentError(`A port is a number from 0 to ${MAX_PORT}.`)
}

export function parseSeconds(text: string): number {
  if (/^\s*\d{1,5}\s*$/.test(text) && Number(text) > 0) return Number(text)
  throw new InvalidArgumentError('Give a whole number of seconds, from 1 to 99999.')
}

/** The options that `toAgentConnection` reads, except those for a trace file. */
export function addAgentOptions(command: Command): Command {
  command
    .option('-H, --header <"Name: value">', 'send a header, to the agent’s origin only; may be repeated', collectValues)
    .option('--endpoint <url>', 'override the endpoint URL in the card')
    .addOption(new Option('--protocol <version>', 'use this protocol version').choices(versions))
    .addOption(new Option('--binding <binding>', 'use this binding').choices(bindings))
    .option('--tenant <id>', 'override the tenant in the card; needs A2A 1.0')
    .option('--extension <uri>', 'request an extension; may be repeated', collectValues)
    .option('--idle-timeout <seconds>', 'how long the agent may send nothing, also for its card', parseSeconds)
  addAuthenticationOptions(command)
  return command
}

export const addConnectionOptions = (command: Command): Command =>
  addTraceFileOptions(addAgentOptions(command)).option('--json', 'print one JSON value')

/** This is not a commander parser, because commander's error message includes the value, which may be a secret. */
export function parseHeaderOption(line: string): HeaderList[number] {
  const header = parseHeaderLine(line)
  if (!header || !PRINTABLE_ASCII.test(line.trimStart()))
    throw createInputError('--header takes "Name: value", on one line and in ASCII.')
  return header
}

export function toAgentConnection(agent: string, options: ConnectionOptions): AgentTraceParams {
  return {
    agent,
    headers: options.header?.map(parseHeaderOption),
    overrides: {
      endpoint: options.endpoint,
      version: options.protocol,
      binding: options.binding,
      tenant: options.tenant,
      extensions: options.extension,
      idleSeconds: options.idleTimeout,
    },
    traceCopy: toTraceCopyOptions(options),
    ...toAuthenticationParams(options),
  }
}
