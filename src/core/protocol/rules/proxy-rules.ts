// What a tap or the watch proxy changed, or could not record.
import type { RuleEntry } from './rule-entry'

export const proxyRules = {
  'fault-injected': {
    severity: 'info',
    en: [
      'The tap applied a fault to this call: {faults}.',
      'The trace shows the response that the caller received, which may differ from the agent’s.',
      'Switch the tap’s faults off to see the agent’s own behaviour.',
    ],
    zh: [
      '旁路对这次调用注入了故障：{faults}。',
      '追踪记录显示的是调用方收到的响应，可能与智能体发出的不同。',
      '关闭旁路的故障开关，即可看到智能体本来的行为。',
    ],
  },
  'request-held': {
    severity: 'info',
    en: [
      'The tap held this request at its breakpoint.',
      'The call’s duration includes the time for which it was held.',
      'Remove the tap’s breakpoint to forward requests at once.',
    ],
    zh: ['旁路在断点处暂停了这个请求。', '这次调用的耗时包含暂停的时间。', '移除旁路的断点，请求就会立即转发。'],
  },
  'request-edited': {
    severity: 'info',
    en: [
      'This request was edited at the tap’s breakpoint.',
      'The caller’s own request is an earlier call in the trace, which was not forwarded.',
      'Select that call to see what the caller sent.',
    ],
    zh: [
      '这个请求在旁路的断点处被修改过。',
      '调用方原本的请求是追踪记录中更早的一次调用，它没有被转发。',
      '选择那次调用，即可查看调用方发送的内容。',
    ],
  },
  'body-not-recorded': {
    severity: 'info',
    en: [
      'The request’s body is larger than 32 MB. Baton forwarded it without recording it.',
      'A trace holds at most 32 MB of one request, but a proxy must not change the call.',
      'To see such a message in a trace, send its files by URL.',
    ],
    zh: [
      '请求体超过了 32 MB。Baton 已将其转发，但未记录。',
      '追踪记录最多保存一个请求的 32 MB 内容，而代理不应改变调用本身。',
      '如需在追踪记录中看到这类消息，请改用 URL 传递其中的文件。',
    ],
  },
  'tunnel-not-recorded': {
    severity: 'info',
    en: [
      'The calls to {origin} pass through a tunnel, so their content is not recorded. To record them, add “--tap {origin} --port PORT” to baton watch, and give the program the tap’s URL.',
      'Baton installs no certificate and does not decrypt HTTPS. A tap makes the HTTPS connection itself, so it can record the calls.',
      'Start a tap for this server, and use the tap’s URL as the program’s base URL.',
    ],
    zh: [
      '发往 {origin} 的调用经由隧道传输，其内容未被记录。如需记录，请为 baton watch 加上“--tap {origin} --port 端口”，并让程序使用旁路的 URL。',
      'Baton 不安装证书，也不解密 HTTPS。旁路会自己建立 HTTPS 连接，因此能够记录这些调用。',
      '为该服务器开一个旁路，并把旁路的 URL 设为程序的 Base URL。',
    ],
  },
  'http2-not-recorded': {
    severity: 'info',
    en: [
      'The calls to {origin} use only HTTP/2, as gRPC does, so their content is not recorded. To record them, make the program use the agent’s JSON-RPC or HTTP+JSON interface.',
      'The watch proxy passes HTTP/2 through a tunnel, and a tap does not serve it.',
      'Use another binding in the program, or send the same message from Baton, which records its own gRPC calls.',
    ],
    zh: [
      '发往 {origin} 的调用只使用 HTTP/2（gRPC 即是如此），其内容未被记录。如需记录，请让程序改用智能体的 JSON-RPC 或 HTTP+JSON 接口。',
      '监视代理经由隧道转发 HTTP/2，而旁路不提供 HTTP/2 服务。',
      '在程序中改用其他绑定，或从 Baton 发送同样的消息；Baton 会记录自己的 gRPC 调用。',
    ],
  },
} satisfies Record<string, RuleEntry>
