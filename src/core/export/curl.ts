import { getRequestBody, getResendHeaders } from '../trace/format/body'
import type { OriginalBytes } from '../trace/format/record'
import { getHeaderValue, type WireRequest } from '../protocol/http'
import { formatBodyCommand, quoteShellArgument } from './shell'

/** Headers that curl writes itself, or that apply only to the recorded request. */
const OMITTED_HEADER_PATTERN = /^(host|content-length|connection|transfer-encoding|accept-encoding|traceparent)$/i
/** A valid header name. curl would treat a name that starts with `@` as a file to read. */
const HEADER_NAME_PATTERN = /^[\w!#$%&'*+.^`|~-]+$/

function formatMethodOption(method: string, hasBody: boolean): string {
  // With `--request HEAD`, curl would wait for a response body.
  if (method === 'HEAD') return ' --head'
  const impliedMethod = hasBody ? 'POST' : 'GET'
  return method === impliedMethod ? '' : ` --request ${quoteShellArgument(method)}`
}

export function formatCurlCommand(request: WireRequest & OriginalBytes): string {
  const { method, url, headers, body = '', base64 } = request
  // curl rejects a body together with `--head`.
  const hasBody = Boolean(body || base64) && method !== 'HEAD'
  const methodOption = formatMethodOption(method, hasBody)
  const lines = [`curl --no-buffer --globoff${methodOption} --url ${quoteShellArgument(url)}`]
  for (const [name, value] of getResendHeaders(request)) {
    if (!HEADER_NAME_PATTERN.test(name) || OMITTED_HEADER_PATTERN.test(name)) continue
    // `Name;` is curl's syntax for a header with an empty value.
    const header = value ? `${name}: ${value}` : `${name};`
    lines.push(`--header ${quoteShellArgument(header)}`)
  }
  // An empty value removes the form media type that curl adds to a body by default.
  if (hasBody && getHeaderValue(headers, 'content-type') === undefined) lines.push(`--header 'Content-Type:'`)
  const bodyCommand = hasBody ? formatBodyCommand(getRequestBody(request)) : undefined
  if (hasBody) lines.push(bodyCommand ? '--data-binary @-' : `--data-raw ${quoteShellArgument(body)}`)
  const command = lines.join(' \\\n  ')
  return bodyCommand ? `${bodyCommand} |\n${command}` : command
}
