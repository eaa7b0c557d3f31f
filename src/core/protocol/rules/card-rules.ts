// Rules about the contents of an Agent Card.
import type { RuleEntry } from './rule-entry'

export const cardRules = {
  'card-field-missing': {
    severity: 'warning',
    section: '4.4.1. AgentCard',
    en: [
      'The card has no {path}.',
      'Every version requires this field, and strict clients refuse a card without it.',
      'Add the field to the card.',
    ],
    zh: ['名片缺少 {path}。', '每个协议版本都要求这个字段，严格的客户端会拒绝缺少它的名片。', '在名片中补上该字段。'],
  },
  'card-version': {
    severity: 'warning',
    section: '3.6 Versioning',
    en: [
      'The card says version “{seen}”, but is laid out as in {version}.',
      'Clients choose method names and spellings by this value. It is the version of A2A, not of the agent.',
      'Declare the protocol version that the endpoint supports.',
    ],
    zh: [
      '名片声明的版本是“{seen}”，但结构属于 {version}。',
      '客户端根据这个值选择方法名和字段写法。它指的是 A2A 的版本，而不是智能体自身的版本。',
      '填写端点实际使用的协议版本。',
    ],
  },
  'card-version-patch': {
    severity: 'info',
    section: '3.6 Versioning',
    en: [
      'The protocol version “{seen}” has a patch number.',
      'From 1.0 on only major and minor count, and a client that compares strings will not match this.',
      'Write “1.0”.',
    ],
    zh: [
      '协议版本“{seen}”带有修订号。',
      '从 1.0 起只看主版本号和次版本号，按字符串比较的客户端会匹配不上。',
      '写成“1.0”。',
    ],
  },
  'card-version-newer': {
    severity: 'info',
    section: '3.6 Versioning',
    en: [
      'An interface has protocol version {seen}, which Baton does not support.',
      'Each minor version is a separate protocol. Baton prefers any other interface, and otherwise asks this one for 1.0.',
      'Also declare a 1.0 interface.',
    ],
    zh: [
      '有接口的协议版本为 {seen}，Baton 不支持该版本。',
      '每个次版本都是独立的协议。Baton 优先使用其他接口；没有其他接口时，会向它请求 1.0。',
      '同时声明一个 1.0 接口。',
    ],
  },
  'card-mode': {
    severity: 'info',
    section: '4.4.1. AgentCard',
    en: [
      '“{seen}” is not a media type.',
      'Clients match input and output modes as media types.',
      'Write a full type, such as text/plain or application/json.',
    ],
    zh: [
      '“{seen}”不是媒体类型。',
      '客户端按媒体类型匹配输入和输出模式。',
      '写出完整类型，例如 text/plain 或 application/json。',
    ],
  },
  'card-skill-repeated': {
    severity: 'warning',
    section: '4.4.5. AgentSkill',
    en: [
      'Two skills have the id “{seen}”.',
      'A skill’s id must be unique within the card.',
      'Give each skill its own id.',
    ],
    zh: ['有两个技能的 id 都是“{seen}”。', '技能的 id 必须唯一。', '为每个技能设置不同的 id。'],
  },
  'card-scheme-unreadable': {
    severity: 'warning',
    section: '4.5.1. SecurityScheme',
    en: [
      'The security scheme “{seen}” is of no known kind.',
      'A client cannot tell which credential to send, or where to put it.',
      'Declare an API key, HTTP, OAuth2, OpenID Connect or mutual TLS scheme.',
    ],
    zh: [
      '安全方案“{seen}”不属于任何已知类型。',
      '客户端无法得知该发送什么凭据、放在哪里。',
      '声明 API 密钥、HTTP、OAuth2、OpenID Connect 或双向 TLS 方案。',
    ],
  },
  'card-scheme-undeclared': {
    severity: 'warning',
    section: '4.4.1. AgentCard',
    en: [
      'The card requires “{seen}”, which is not among its security schemes.',
      'A requirement refers to a scheme by name.',
      'Add the scheme to securitySchemes, or correct the name.',
    ],
    zh: [
      '名片要求使用“{seen}”，但安全方案中没有它。',
      '安全要求通过名称引用安全方案。',
      '在 securitySchemes 中添加该方案，或更正名称。',
    ],
  },
  'card-extension-required': {
    severity: 'info',
    section: '4.6.1. Extension Declaration',
    en: [
      'The agent requires the extension {seen}.',
      'It may refuse a client that does not ask for this extension.',
      'Add the URI to the connection’s extensions, and send what the extension defines.',
    ],
    zh: [
      '智能体要求使用扩展 {seen}。',
      '未声明该扩展的客户端可能会被拒绝。',
      '把该 URI 加入连接的扩展列表，并按扩展的约定发送内容。',
    ],
  },
  'card-signed': {
    severity: 'info',
    section: '8.4.3. Signature Verification',
    en: [
      'The card is signed. Reading it does not verify the signature.',
      'A signature shows who issued the card only once it is checked against a key that you trust.',
      'Verify it in the inspector, or with baton card --verify.',
    ],
    zh: [
      '名片带有签名，但读取名片并不会验证签名。',
      '只有用你信任的密钥验证之后，签名才能说明名片由谁签发。',
      '在检查器中验证，或运行 baton card --verify。',
    ],
  },
  'card-signature-invalid': {
    severity: 'error',
    section: '8.4.3. Signature Verification',
    en: [
      'The signature could not be verified: {cause}',
      'The card may have changed since it was signed, or was signed with another key.',
      'Do not trust the card until its owner signs it again.',
    ],
    zh: [
      '签名未能通过验证：{cause}',
      '名片可能在签名后被改动过，或者签名用的是另一把密钥。',
      '在所有者重新签名之前，不要信任这张名片。',
    ],
  },
  'endpoint-missing': {
    severity: 'error',
    section: '8.3.1. Supported Interfaces Declaration',
    en: [
      'The card names no endpoint.',
      'A client cannot tell where to send. Baton tries the address that the card came from.',
      'Put the agent’s public address in supportedInterfaces, or in url before 1.0.',
    ],
    zh: [
      '名片没有给出端点。',
      '客户端无法得知该往哪里发送。Baton 会尝试名片所在的地址。',
      '把智能体的公开地址写入 supportedInterfaces（1.0 之前写入 url）。',
    ],
  },
  'endpoint-relative': {
    severity: 'warning',
    section: '4.4.6. AgentInterface',
    en: [
      'The endpoint “{seen}” is not an absolute HTTP address.',
      'Most clients use the value unchanged, and fail. Baton resolves it against the card’s address.',
      'Give the whole address, with scheme and host.',
    ],
    zh: [
      '端点“{seen}”不是完整的 HTTP 地址。',
      '多数客户端会原样使用这个值，因而失败。Baton 会以名片地址为基准解析它。',
      '给出包含协议和主机名的完整地址。',
    ],
  },
  'endpoint-local': {
    severity: 'warning',
    section: '4.4.6. AgentInterface',
    en: [
      'The endpoint {seen} is reachable only from the agent’s own machine.',
      'This is where the server listens, not where clients reach it. Baton uses the host that served the card.',
      'Configure the agent’s public address separately from its listen address.',
    ],
    zh: [
      '端点 {seen} 只在智能体所在的机器上有意义。',
      '这是服务器的监听地址，而不是客户端的访问地址。Baton 会改用提供名片的主机。',
      '把智能体的公开地址与监听地址分开配置。',
    ],
  },
  'endpoint-wrong': {
    severity: 'warning',
    section: '8.3.1. Supported Interfaces Declaration',
    en: [
      'The card names {seen}, but the agent answers at {used}.',
      'Behind a container or a proxy, an agent often does not know its external port, scheme or path.',
      'Put the address that clients use in the card.',
    ],
    zh: [
      '名片给出的是 {seen}，但智能体实际在 {used} 应答。',
      '在容器或代理之后，智能体往往不知道自己对外的端口、协议或路径。',
      '在名片中填写客户端实际使用的地址。',
    ],
  },
  'endpoint-unencrypted': {
    severity: 'info',
    section: '7.1. Protocol Security',
    en: [
      'The endpoint {seen} does not use HTTPS.',
      'Messages and credentials cross the network unencrypted.',
      'Serve the agent over HTTPS in production.',
    ],
    zh: ['端点 {seen} 没有使用 HTTPS。', '消息和凭据会以明文在网络中传输。', '在生产环境中使用 HTTPS。'],
  },
  'binding-name': {
    severity: 'warning',
    section: '4.4.6. AgentInterface',
    en: [
      'The binding “{seen}” is spelled {binding}.',
      'Clients compare the name exactly, and skip an interface whose binding they do not know.',
      'Write JSONRPC, HTTP+JSON or GRPC.',
    ],
    zh: [
      '绑定“{seen}”应写作 {binding}。',
      '客户端会逐字比较绑定名称，并跳过不认识的接口。',
      '写成 JSONRPC、HTTP+JSON 或 GRPC。',
    ],
  },
  'binding-unsupported': {
    severity: 'info',
    section: '8.3.2. Client Protocol Selection',
    en: [
      'The card offers only {seen}. Baton supports JSON-RPC, HTTP+JSON and gRPC.',
      'An agent may offer any binding, but a client needs one that it knows.',
      'Turn on one of these at the agent, or override the endpoint and binding if it has one already.',
    ],
    zh: [
      '名片只提供 {seen}，而 Baton 使用 JSON-RPC、HTTP+JSON 和 gRPC。',
      '智能体可以提供任意绑定，但客户端需要其中有自己支持的一种。',
      '在智能体上启用其中一种绑定；如果已经启用，请手动指定端点和绑定。',
    ],
  },
} satisfies Record<string, RuleEntry>
