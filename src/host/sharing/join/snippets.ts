// Programs that send one message to a shared agent and print the response. They need only a standard library.
import { randomUUID } from 'node:crypto'
import { rpcCodec } from '../../../agents/server/card/served-codecs'
import { quoteShellArgument } from '../../../core/export/shell'
import type { HeaderList } from '../../../core/protocol/http'
import { textPart, type Message } from '../../../core/protocol/model'

export interface Snippet {
  id: 'curl' | 'python' | 'java'
  label: string
  code: string
}

interface SnippetOptions {
  /** The JSON-RPC endpoint. */
  url: string
  token: string
  text: string
  isStreaming: boolean
}

interface SnippetRequest {
  url: string
  headers: HeaderList
  /** Indented JSON. */
  body: string
  messageId: string
}

/** A JSON string is also a string literal of Python and of Java. */
const quoteString = (text: string): string => JSON.stringify(text)

const indentLines = (text: string, width: number): string =>
  ' '.repeat(width) + text.replaceAll('\n', `\n${' '.repeat(width)}`)

function formatCurl({ url, headers, body }: SnippetRequest): string {
  const headerOptions = headers.map((header) => `-H ${quoteShellArgument(header.join(': '))}`)
  return [`curl -N ${quoteShellArgument(url)}`, ...headerOptions, `-d ${quoteShellArgument(body)}`].join(' \\\n  ')
}

function formatPython({ url, headers, body, messageId }: SnippetRequest): string {
  return `import json
import uuid
from urllib.request import Request, urlopen

url = ${quoteString(url)}
headers = ${JSON.stringify(Object.fromEntries(headers), null, 2)}
body = ${body.replace(quoteString(messageId), 'str(uuid.uuid4())')}

with urlopen(Request(url, json.dumps(body).encode(), headers)) as response:
  for line in response:
    print(line.decode().rstrip())`
}

function formatJava({ url, headers, body, messageId }: SnippetRequest): string {
  const bodyTemplate = body.replaceAll('\\', '\\\\').replaceAll('%', '%%').replace(messageId, '%s')
  const headerCalls = headers.map(([name, value]) => `.header(${quoteString(name)}, ${quoteString(value)})`)
  return `import module java.net.http;

void main() throws Exception {
  var body = """
${indentLines(bodyTemplate, 4)}""".formatted(UUID.randomUUID());
  var request = HttpRequest.newBuilder(URI.create(${quoteString(url)}))
${indentLines(headerCalls.join('\n'), 4)}
    .POST(HttpRequest.BodyPublishers.ofString(body))
    .build();
  try (var client = HttpClient.newHttpClient()) {
    client.send(request, HttpResponse.BodyHandlers.ofLines()).body().forEach(IO::println);
  }
}`
}

export function createSnippets({ url, token, text, isStreaming }: SnippetOptions): Snippet[] {
  const message: Message = { messageId: randomUUID(), role: 'user', parts: [textPart(text)] }
  const encoded = rpcCodec.encodeRequest({ operation: isStreaming ? 'stream' : 'send', message }, { endpoint: url }, 1)
  const request: SnippetRequest = {
    url,
    headers: [['Authorization', `Bearer ${token}`], ...encoded.headers],
    body: JSON.stringify(JSON.parse(encoded.body!), null, 2),
    messageId: message.messageId,
  }
  return [
    { id: 'curl', label: 'curl', code: formatCurl(request) },
    { id: 'python', label: 'Python', code: formatPython(request) },
    { id: 'java', label: 'Java', code: formatJava(request) },
  ]
}
