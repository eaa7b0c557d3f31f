// Rules about discovery, connections, and the capabilities that a card declares.
import type { RuleEntry } from './rule-entry'

export const connectionRules = {
  'card-not-found': {
    severity: 'info',
    section: '8.2. Discovery Mechanisms',
    en: [
      'There is no card at {url} (HTTP 404).',
      'The card is at /.well-known/agent-card.json since 0.3, and was at agent.json before. Baton tries both.',
      'Serve the card at /.well-known/agent-card.json.',
    ],
    zh: [
      '{url} 上没有名片（HTTP 404）。',
      '从 0.3 起名片位于 /.well-known/agent-card.json，此前是 agent.json。Baton 会两个都试。',
      '在 /.well-known/agent-card.json 提供名片。',
    ],
  },
  'no-card': {
    severity: 'error',
    section: '8.2. Discovery Mechanisms',
    en: [
      '{cause}',
      'A client reads an agent’s endpoint, version and capabilities from its card.',
      'Paste the card’s full address, or give the endpoint by hand.',
    ],
    zh: ['{cause}', '客户端通过名片得知智能体的端点、版本和能力。', '粘贴名片的完整地址，或手动指定端点。'],
  },
  'card-missing': {
    severity: 'warning',
    section: '8.2. Discovery Mechanisms',
    en: [
      '{url} is an A2A endpoint, but it has no card.',
      'Baton sends messages to it without streaming. Other clients need the card to find the agent and its abilities.',
      'Serve the card at /.well-known/agent-card.json.',
    ],
    zh: [
      '{url} 是 A2A 端点，但没有名片。',
      'Baton 会以非流式方式向它发送消息。其他客户端需要名片才能发现该智能体及其能力。',
      '在 /.well-known/agent-card.json 提供名片。',
    ],
  },
  'card-by-rpc': {
    severity: 'warning',
    section: '8.2. Discovery Mechanisms',
    en: [
      'The card was available only by calling agent/getCard.',
      'That method is in no version of A2A, so other clients will not find this agent.',
      'Serve the card at /.well-known/agent-card.json.',
    ],
    zh: [
      '只能通过调用 agent/getCard 取得名片。',
      '任何 A2A 版本都没有这个方法，其他客户端将无法发现该智能体。',
      '在 /.well-known/agent-card.json 提供名片。',
    ],
  },
  unreachable: {
    severity: 'error',
    section: '8.3.1. Supported Interfaces Declaration',
    en: [
      '{cause}',
      'The request did not arrive, so the agent did no work.',
      'Check that the agent is running, and that its card names the address that clients use.',
    ],
    zh: ['{cause}', '请求没有送达，智能体没有做任何工作。', '确认智能体正在运行，且名片中写的是客户端实际使用的地址。'],
  },
  redirect: {
    severity: 'info',
    section: '8.3.1. Supported Interfaces Declaration',
    en: [
      'The agent redirects to {url} (HTTP {status}).',
      'Many clients do not follow a redirect of a POST, or turn it into a GET.',
      'Put the final URL in the card, with or without a trailing slash as the server requires.',
    ],
    zh: [
      '智能体重定向到 {url}（HTTP {status}）。',
      '许多客户端不会跟随 POST 的重定向，或者会把它改成 GET。',
      '在名片中写最终地址，末尾斜杠要与服务器一致。',
    ],
  },
  'credential-needed': {
    severity: 'info',
    section: '7.4. Server Authentication Responsibilities',
    en: [
      'The agent refused the request with {status}. {challenge}',
      '401 means that a credential is missing or wrong; 403, that it does not allow this. Credentials go in HTTP headers, not in the message.',
      'Add the credential that the card’s security schemes ask for.',
    ],
    zh: [
      '智能体以 {status} 拒绝了请求。{challenge}',
      '401 表示凭据缺失或有误，403 表示凭据无权执行此操作。凭据放在 HTTP 头中，而不是消息里。',
      '按名片中安全方案的要求添加凭据。',
    ],
  },
  'credential-withheld': {
    severity: 'warning',
    section: '7.3. Client Authentication Process',
    en: [
      'The credential was not sent to {path}.',
      'A credential belongs to the origin that it was entered for, and the card or a redirect led to another.',
      'If you trust that origin, grant it the credential in the agent’s connection.',
    ],
    zh: [
      '凭据没有发送给 {path}。',
      '凭据只属于输入它时对应的源，而名片或重定向指向了另一个源。',
      '如果你信任该源，请在智能体的连接设置中授权它使用凭据。',
    ],
  },
  'http-error': {
    severity: 'warning',
    section: '3.3.2. Error Handling',
    en: [
      'The answer is an HTTP error, not an A2A one: {cause}',
      'It may come from a proxy or a web framework, before the request reached the agent.',
      'Check the endpoint’s path, then the logs of the server and of any proxy.',
    ],
    zh: [
      '返回的是 HTTP 错误，而不是 A2A 错误：{cause}',
      '它可能来自代理或 Web 框架，请求也许根本没有到达智能体。',
      '先检查端点路径，再查看服务器和代理的日志。',
    ],
  },
  'grpc-error': {
    severity: 'warning',
    section: '10.6. Error Handling',
    en: [
      'The call ended with a gRPC status that is not an A2A error: {cause}',
      'It may come from a proxy or from the gRPC library, and not from the agent’s own code.',
      'Check the server’s limits and timeouts, then the logs of the server and of any proxy.',
    ],
    zh: [
      '调用以一个不属于 A2A 错误的 gRPC 状态结束：{cause}',
      '它可能来自代理或 gRPC 库，而不是智能体自己的代码。',
      '先检查服务器的各项上限和超时，再查看服务器和代理的日志。',
    ],
  },
  'agent-error': {
    severity: 'info',
    section: '3.3.2. Error Handling',
    en: [
      'The agent answered with an error: {cause}',
      'An error refuses one request. It is not the same as a task that failed.',
      'Read the agent’s message and code, and correct the request.',
    ],
    zh: [
      '智能体返回了错误：{cause}',
      '错误表示这一次请求被拒绝，与任务失败不是一回事。',
      '根据智能体给出的信息和错误码调整请求。',
    ],
  },
  'version-refused': {
    severity: 'warning',
    section: '3.6.2 Server Responsibilities',
    en: [
      'The agent refused protocol {claimed}, so Baton used {used}.',
      'Clients take the version from the card, and most do not try another.',
      'Declare the version that the endpoint supports.',
    ],
    zh: [
      '智能体拒绝了协议 {claimed}，Baton 已改用 {used}。',
      '客户端以名片中的版本为准，多数不会再尝试其他版本。',
      '声明端点实际使用的版本。',
    ],
  },
  'streaming-refused': {
    severity: 'warning',
    section: '3.3.4. Capability Validation',
    en: [
      'The agent refused to stream, so Baton used a plain send.',
      'A client streams when the card says capabilities.streaming. A card is a claim, not proof.',
      'Implement streaming, or set capabilities.streaming to false.',
    ],
    zh: [
      '智能体拒绝了流式请求，Baton 已改用普通发送。',
      '名片声明 capabilities.streaming 时客户端就会使用流式请求。名片只是声明，不是证明。',
      '实现流式响应，或把 capabilities.streaming 设为 false。',
    ],
  },
  'claim-untrue': {
    severity: 'error',
    section: '3.3.4. Capability Validation',
    en: [
      '{check}: {cause}',
      'Clients rely on the card and on the operations that every agent must have.',
      'Make the agent do what the specification says, or take the claim out of the card.',
    ],
    zh: [
      '{check}：{cause}',
      '客户端依赖名片中的声明，以及每个智能体都必须支持的操作。',
      '让智能体按规范行事，或从名片中去掉该声明。',
    ],
  },
  'slow-answer': {
    severity: 'info',
    section: '3.3.3. Asynchronous Processing',
    en: [
      'The agent took {seconds} s to start answering.',
      'That is allowed, but a client with a short timeout disconnects while the task is still running.',
      'Stream, or return the task at once and let the client poll.',
    ],
    zh: [
      '智能体过了 {seconds} 秒才开始应答。',
      '这是允许的，但超时较短的客户端会在任务仍在进行时放弃。',
      '使用流式响应，或立即返回任务让客户端轮询。',
    ],
  },
  'answer-lost': {
    severity: 'warning',
    section: '3.3.1. Idempotency',
    en: [
      'The message received no response: {cause}',
      'The agent may still have processed the message, so Baton does not send the message again.',
      'Ask the agent for the task before you repeat the message.',
    ],
    zh: [
      '消息没有得到应答：{cause}',
      '智能体可能已经执行了任务，所以 Baton 不会重发这条消息。',
      '重发之前，先向智能体查询该任务。',
    ],
  },
  'call-unauthorized': {
    severity: 'info',
    section: '7.4. Server Authentication Responsibilities',
    en: [
      'The call had no valid bearer token, so the agent rejected it and Baton did not record its body.',
      'Baton records no body of a call without a valid token, so that such a caller cannot fill the disk.',
      'Send the header Authorization: Bearer TOKEN.',
    ],
    zh: [
      '该调用没有有效的 Bearer 令牌，智能体已将其拒绝，Baton 未记录其正文。',
      'Baton 不记录没有有效令牌的调用的正文，以免此类调用方占满磁盘。',
      '发送请求头 Authorization: Bearer TOKEN。',
    ],
  },
  'calls-omitted': {
    severity: 'warning',
    en: [
      'This agent has rejected many calls without a valid token. Baton now records only one of them per minute.',
      'Baton limits the records of calls without a valid token, so that such a caller cannot fill the disk.',
      'Stop the caller, or give it the token.',
    ],
    zh: [
      '该智能体已拒绝大量没有有效令牌的调用。Baton 现在每分钟只记录其中一次。',
      'Baton 会限制没有有效令牌的调用的记录数量，以免此类调用方占满磁盘。',
      '停止该调用方，或为其提供令牌。',
    ],
  },
  'error-redacted': {
    severity: 'warning',
    en: [
      'The student was not sent the cause of this error: {cause}',
      'An error’s text can contain paths, addresses and environment values, so a student gets a fixed text instead.',
      'Fix the cause in the agent or in its settings, and ask the student to send the message again.',
    ],
    zh: [
      '此错误的原因未发送给学生：{cause}',
      '错误文本可能含有路径、地址和环境变量的值，因此学生只会收到一段固定的文本。',
      '在智能体或其设置中排除该原因，然后请学生重新发送消息。',
    ],
  },
} satisfies Record<string, RuleEntry>
