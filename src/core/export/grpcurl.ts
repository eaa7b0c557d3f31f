import { formatGrpcAddress } from '../protocol/grpc'
import type { WireRequest } from '../protocol/http'
import { formatBodyCommand, quoteShellArgument } from './shell'

/** Metadata that grpcurl writes itself, or that applies only to the recorded call. */
const OMITTED_METADATA_PATTERN = /^(host|content-(type|length)|te|user-agent|traceparent|grpc-.*)$/i

/** grpcurl gets the message types by server reflection, unless the user adds `-proto a2a.proto`. */
export function formatGrpcurlCommand({ url, headers, body = '{}' }: WireRequest): string {
  const target = new URL(url)
  const lines = [target.protocol === 'https:' ? 'grpcurl' : 'grpcurl -plaintext']
  for (const [name, value] of headers)
    if (!OMITTED_METADATA_PATTERN.test(name)) lines.push(`-H ${quoteShellArgument(`${name}: ${value}`)}`)
  const bodyCommand = formatBodyCommand({ text: body })
  lines.push(bodyCommand ? '-d @' : `-d ${quoteShellArgument(body)}`)
  // After `--`, a host that starts with a hyphen is not an option.
  lines.push(`-- ${quoteShellArgument(formatGrpcAddress(target))} ${quoteShellArgument(target.pathname.slice(1))}`)
  const command = lines.join(' \\\n  ')
  return bodyCommand ? `${bodyCommand} |\n${command}` : command
}
