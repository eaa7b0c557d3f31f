import { eventTerms } from './event-terms'
import { defineTerm, type GlossaryTerm } from './term'

const webhookTerm = defineTerm(
  '4.3.1',
  'A webhook that the agent should post this task’s updates to.',
  '智能体应向其推送该任务更新的 webhook。',
)
const partsTerm = defineTerm(
  '4.1.6',
  'The content, as a list of parts. Each is text, a file or structured data.',
  '内容，由 Part 列表组成。每个 Part 是文本、文件或结构化数据。',
)
const fileBytesTerm = defineTerm('4.1.6', 'The file itself, in base64.', '文件本身，以 base64 编码。')
const fileUrlTerm = defineTerm(
  '4.1.6',
  'Where the file can be fetched. Its bytes are not in the message.',
  '文件的获取地址。文件内容不在消息里。',
)
const fileNameTerm = defineTerm('4.1.6', 'A name for the file, chosen by the sender.', '文件名，由发送方指定。')
const mediaTypeTerm = defineTerm(
  '4.1.6',
  'What kind of content this is, such as text/markdown or image/png.',
  '内容的类型，例如 text/markdown 或 image/png。',
)
const taskIdTerm = defineTerm(
  '3.4.2',
  'Names one task. The agent generates it; a client sends it back to continue or query that task.',
  '标识一个任务。它由智能体生成；客户端只是带回它，用来继续或查询该任务。',
)
const webhookIdTerm = defineTerm('4.3.1', 'Names one of a task’s webhooks.', '标识任务的某一个 webhook。')
const webhookUrlTerm = defineTerm('4.3.1', 'The address that notifications are posted to.', '接收推送通知的地址。')

/** Keyed by `parent.key`, by `key` for any parent, or by `.key` for a top-level field. */
export const payloadFieldTerms: Record<string, GlossaryTerm> = {
  jsonrpc: defineTerm(
    '9.3',
    'Marks the envelope as JSON-RPC 2.0. It is not the version of A2A.',
    '表明外层是 JSON-RPC 2.0，并不是 A2A 的版本。',
  ),
  '.id': defineTerm(
    '9.3',
    'In a JSON-RPC envelope, pairs a response with its request. Over REST, where there is no envelope, it is the task’s id.',
    '在 JSON-RPC 外层中，用来把响应与请求对应起来。REST 没有外层，此时它是任务的 id。',
  ),
  method: defineTerm(
    '5.3',
    'The operation asked for. 0.3 writes message/send where 1.0 writes SendMessage.',
    '要执行的操作。0.3 写作 message/send，1.0 写作 SendMessage。',
  ),
  '.params': defineTerm('9.3', 'The operation’s arguments.', '该操作的参数。'),
  result: defineTerm(
    '9.4',
    'What the agent answers. A response has either this or an error.',
    '智能体的答复。响应中要么有它，要么有 error。',
  ),
  error: eventTerms.error,
  'error.code': defineTerm(
    '5.4',
    'Says which error it is, for programs. A2A’s own JSON-RPC codes start at -32001; over REST this is the HTTP status.',
    '供程序判断是哪种错误。A2A 自己的 JSON-RPC 错误码从 -32001 开始；在 REST 中则是 HTTP 状态码。',
  ),
  'error.message': defineTerm('3.3.2', 'The error in words, for people.', '给人看的错误说明。'),
  'error.status': defineTerm(
    '11.6',
    'The kind of error by name, such as NOT_FOUND.',
    '错误类别的名称，例如 NOT_FOUND。',
  ),
  'error.data': defineTerm(
    '9.5',
    'More about the error, such as the field at fault.',
    '错误的详细信息，例如出错的字段。',
  ),
  'error.details': defineTerm(
    '11.6',
    'More about the error, such as its A2A reason.',
    '错误的详细信息，例如对应的 A2A 原因。',
  ),
  kind: defineTerm(
    'A.2.1',
    'How 0.3 says what an object is. 1.0 drops it, and tells by the name of the member that holds the object.',
    '0.3 用它说明对象的种类。1.0 取消了它，改由承载对象的字段名来区分。',
  ),

  task: eventTerms.task,
  message: defineTerm(
    '4.1.4',
    'One conversation turn between client and agent, made of parts.',
    '客户端与智能体之间的一轮对话，由若干 Part 组成。',
  ),
  statusUpdate: eventTerms['status-update'],
  artifactUpdate: eventTerms['artifact-update'],
  id: taskIdTerm,
  taskId: taskIdTerm,
  contextId: defineTerm(
    '3.4.1',
    'Groups tasks and messages into one conversation. A new task can share it with earlier ones.',
    '把多个任务和消息归入同一场对话。新任务可以与之前的任务共用它。',
  ),
  status: defineTerm(
    '4.1.2',
    'The task’s current status: a state, with an optional message and timestamp.',
    '任务的现状：一个状态，可能还有消息和时间。',
  ),
  state: defineTerm('4.1.3', 'The task’s current state in its life cycle.', '任务在生命周期中所处的位置。'),
  'status.message': defineTerm(
    '4.1.2',
    'The agent’s message about this state: progress, a question, or why it failed. Results belong in artifacts.',
    '智能体对该状态的说明：进度、提问或失败原因。结果应放在产物里。',
  ),
  timestamp: defineTerm(
    '5.6.1',
    'When the status was recorded, by the agent’s clock, in UTC.',
    '记录该状态的时间，取自智能体的时钟，为 UTC。',
  ),
  history: defineTerm(
    '3.2.4',
    'The task’s messages so far. An agent need not keep them all.',
    '该任务至今的消息。智能体不必全部保留。',
  ),
  final: defineTerm(
    '4.2.1',
    'In 0.3, marks the last event of a stream. 1.0 has no such field: the stream just closes.',
    '在 0.3 中标记流的最后一个事件。1.0 没有这个字段，流直接关闭。',
  ),

  messageId: defineTerm(
    '4.1.4',
    'Names this message. Its sender generates it, and an agent may use it to detect a duplicate.',
    '标识这条消息，由发送方生成；智能体可以据此识别重复发送。',
  ),
  role: defineTerm(
    '4.1.5',
    'Who sent it. “User” is the client, even when that is another agent.',
    '消息由谁发出。user 指客户端，即使客户端本身也是智能体。',
  ),
  referenceTaskIds: defineTerm(
    '3.4.3',
    'Earlier tasks that this message builds on. It is how a follow-up points at a finished task.',
    '这条消息所依据的早先任务。追问就是靠它指向已结束的任务。',
  ),
  extensions: defineTerm(
    '4.6.2',
    'The URIs of the extensions that contributed to this object.',
    '参与生成该对象的扩展的 URI。',
  ),
  metadata: defineTerm(
    '3.2.5',
    'Free-form key-value data. The protocol carries them and gives them no meaning.',
    '自由格式的附加信息。协议只负责传递，不规定其含义。',
  ),
  parts: partsTerm,
  content: partsTerm,
  text: defineTerm('4.1.6', 'A text part’s content.', '文本 Part 的内容。'),
  data: defineTerm(
    '4.1.6',
    'A data part’s content: JSON for a program to read, in a shape that the two sides agree on.',
    '数据 Part 的内容：供程序读取的 JSON，结构由双方约定。',
  ),
  file: defineTerm(
    'A.2.1',
    'A file part as 0.3 writes it. 1.0 puts raw or url straight on the part.',
    '0.3 写法的文件 Part。1.0 把 raw 或 url 直接放在 Part 上。',
  ),
  raw: fileBytesTerm,
  bytes: fileBytesTerm,
  'parts.url': fileUrlTerm,
  'file.uri': fileUrlTerm,
  filename: fileNameTerm,
  'file.name': fileNameTerm,
  mediaType: mediaTypeTerm,
  mimeType: mediaTypeTerm,

  artifacts: defineTerm(
    '3.7',
    'The task’s results. Messages carry the conversation; artifacts carry the output.',
    '任务的结果。消息承载对话，产物承载输出。',
  ),
  artifact: defineTerm('4.1.7', 'One result of the task, or a piece of it.', '任务的一个结果，或其中一段。'),
  artifactId: defineTerm(
    '4.1.7',
    'Names the artifact within its task. Pieces with the same id belong together.',
    '在任务内标识该产物。id 相同的片段属于同一个产物。',
  ),
  name: defineTerm('4.4.1', 'A name for people to read.', '给人看的名称。'),
  'artifact.name': defineTerm('4.1.7', 'The artifact’s name, for people.', '给人看的产物名称。'),
  'artifacts.name': defineTerm('4.1.7', 'What this result is called, for people.', '给人看的结果名称。'),
  append: defineTerm(
    '4.2.2',
    'True adds these parts to the artifact of the same id. False, or left out, replaces the artifact.',
    '为 true 时把这些 Part 追加到同 id 的产物；为 false 或省略时重新开始。',
  ),
  lastChunk: defineTerm(
    '4.2.2',
    'True on the last chunk of this artifact. The task itself may continue.',
    '在该产物的最后一段上为 true。任务本身可能还在继续。',
  ),

  configuration: defineTerm('3.2.2', 'How the client wants this message handled.', '客户端希望如何处理这条消息。'),
  acceptedOutputModes: defineTerm(
    '3.2.2',
    'The media types that the client can take in reply.',
    '客户端能接收的回复媒体类型。',
  ),
  blocking: defineTerm(
    '3.2.2',
    'In 0.3, true asks the agent to hold its response until the task ends or pauses. 1.0 has the inverse field, returnImmediately.',
    '在 0.3 中，true 表示等任务结束或暂停后再响应。1.0 改为含义相反的 returnImmediately。',
  ),
  returnImmediately: defineTerm(
    '3.2.2',
    'True asks for the task at once, unfinished. By default the response waits until it ends or pauses.',
    'true 表示立即返回尚未完成的任务。默认要等任务结束或暂停。',
  ),
  historyLength: defineTerm(
    '3.2.4',
    'The most messages of history to return. Zero asks for none.',
    '最多返回多少条历史消息。0 表示不要。',
  ),
  pushNotificationConfig: webhookTerm,
  taskPushNotificationConfig: webhookTerm,
  'pushNotificationConfig.url': webhookUrlTerm,
  'taskPushNotificationConfig.url': webhookUrlTerm,
  'params.url': webhookUrlTerm,
  'result.url': webhookUrlTerm,
  token: defineTerm(
    '4.3.1',
    'A value that comes back with each notification, so that the receiver knows it is expected.',
    '随每条通知带回的值，接收方据此确认通知是自己要的。',
  ),
  authentication: defineTerm(
    '4.3.2',
    'How the agent authenticates to the webhook.',
    '智能体向 webhook 证明身份的方式。',
  ),
  tasks: eventTerms['task-list'],
  pageSize: defineTerm('3.1.4', 'The most tasks on one page.', '每页最多包含的任务数。'),
  pageToken: defineTerm(
    '3.1.4',
    'Asks for the page that an earlier response pointed to.',
    '请求上一次响应所指向的那一页。',
  ),
  nextPageToken: defineTerm(
    '3.1.4',
    'Leads to the next page. It is empty on the last.',
    '用于获取下一页。最后一页时为空。',
  ),
  totalSize: defineTerm('3.1.4', 'How many tasks match, over all pages.', '所有页合计有多少个任务符合条件。'),
  statusTimestampAfter: defineTerm(
    '3.1.4',
    'Lists only the tasks whose status was set at or after this time.',
    '只列出状态在该时间或之后更新过的任务。',
  ),
  configs: defineTerm('3.1.9', 'The webhooks registered for the task.', '该任务已注册的 webhook。'),
  pushNotificationConfigId: webhookIdTerm,
  'configs.id': webhookIdTerm,
  'pushNotificationConfig.id': webhookIdTerm,
  'taskPushNotificationConfig.id': webhookIdTerm,
  'configs.url': webhookUrlTerm,
  includeArtifacts: defineTerm(
    '3.1.4',
    'Whether listed tasks carry their results. By default they do not.',
    '列出的任务是否带上结果。默认不带。',
  ),
}

/** Keyed by lower-case header name. */
export const headerTerms: Record<string, GlossaryTerm> = {
  'a2a-version': defineTerm(
    '3.6',
    'The protocol version that the client uses. A request without it is read as 0.3.',
    '客户端使用的协议版本。没有这个请求头时按 0.3 处理。',
  ),
  'a2a-extensions': defineTerm(
    '3.2.6',
    'The URIs of the extensions that the client wants to use.',
    '客户端希望使用的扩展的 URI。',
  ),
  'x-a2a-extensions': defineTerm(
    '3.2.6',
    'The 0.3 name of the A2A-Extensions header.',
    'A2A-Extensions 请求头在 0.3 中的名称。',
  ),
  authorization: defineTerm(
    '7.3',
    'The client’s credential. A2A carries it in HTTP, not in the message.',
    '客户端的凭据。A2A 通过 HTTP 传递它，而不放在消息里。',
  ),
  'content-type': defineTerm(
    '9.1',
    'JSON is one whole body; text/event-stream is a stream of Server-Sent Events; application/grpc is protobuf, which Baton shows as JSON.',
    'JSON 表示一个完整的正文；text/event-stream 表示 SSE 事件流；application/grpc 表示 protobuf，Baton 以 JSON 形式显示。',
  ),
  'grpc-status': defineTerm(
    '10.6',
    'The outcome of a gRPC call, sent after its messages. 0 is OK; the HTTP status is 200 even for an error.',
    'gRPC 调用的结果，在所有消息之后发送。0 表示成功；即使出错，HTTP 状态也是 200。',
  ),
}
