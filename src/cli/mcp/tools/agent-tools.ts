// The tools that call one agent.
import * as z from 'zod'
import { parseJsonDocument } from '../../../core/common/json-document'
import { parsePartInput } from '../../../core/protocol/message-input'
import { textPart, type Part } from '../../../core/protocol/model'
import { createDecisionPart } from '../../../core/protocol/tool-confirmation'
import { getPendingConfirmations } from '../../../core/trace/task-question'
import { parseFilePath } from '../../../host/agent-registry/card-sources/card-file'
import { inspectAgentCard, inspectCardFile, toCardReportJson } from '../../actions/inspect-card'
import { runChecks, toCheckReportJson } from '../../actions/run-checks'
import { sendTurn } from '../../actions/send-turn'
import { createInputError } from '../../actions/shared/input-error'
import { toTaskResultJson } from '../../actions/shared/task-result'
import { getSendMode } from '../../terminal/message-options'
import { agentSchema, connectionShape, toConnection } from '../shared/argument-schemas'
import { defineTool } from '../shared/tool'

const jsonObjectSchema = z.record(z.string(), z.unknown())
const idSchema = z.string().trim().min(1).optional()

const readCardTool = defineTool({
  name: 'read_card',
  description: 'Reads the Agent Card of an A2A agent, and lists its deviations from the specification.',
  inputSchema: z.strictObject({ agent: agentSchema, ...connectionShape }),
  annotations: { readOnlyHint: true },
  async execute(input, { getHost, signal }) {
    const { agent } = input
    const path = parseFilePath(agent)
    const report = path
      ? await inspectCardFile(getHost, { path })
      : await inspectAgentCard(getHost, { agent, ...toConnection(input), signal })
    return toCardReportJson(report)
  },
})

const sendMessageSchema = z.strictObject({
  agent: agentSchema,
  text: z.string().optional().describe('The text of the message'),
  data: z
    .union([jsonObjectSchema, z.string()])
    .optional()
    .describe('A data part: an object, or JSON text, which keeps the digits of long numbers'),
  parts: z.array(jsonObjectSchema).optional().describe('Further parts, as A2A 1.0 or 0.3 writes them'),
  metadata: jsonObjectSchema.optional().describe('The metadata of the message'),
  taskId: idSchema.describe('The waiting task that the message answers'),
  contextId: idSchema.describe('The context to continue'),
  traceId: idSchema.describe('The trace of the previous turn, so that one trace records the whole conversation'),
  stream: z.boolean().optional().describe('Whether to stream. By default the card decides'),
  ...connectionShape,
})

function createMessageParts({ text, data, parts = [] }: z.output<typeof sendMessageSchema>): Part[] {
  const messageParts: Part[] = text?.trim() ? [textPart(text)] : []
  if (data !== undefined)
    messageParts.push({ kind: 'data', data: typeof data === 'string' ? parseJsonDocument(data, 'data') : data })
  messageParts.push(...parts.map((part) => parsePartInput(part)))
  if (messageParts.length === 0) throw createInputError('The message is empty. Give text, data or parts.')
  return messageParts
}

const sendMessageTool = defineTool({
  name: 'send_message',
  description:
    'Sends a message to an A2A agent, and waits until its task ends or asks for input. To continue the conversation, pass the contextId and traceId of the result, and also its taskId if the state is input-required or auth-required. If the result has approvalParts, sending them as parts approves the agent’s tool calls. read_trace shows the traffic of traceId.',
  inputSchema: sendMessageSchema,
  annotations: { readOnlyHint: false, openWorldHint: true },
  async execute(input, { getHost, signal, reportProgress }) {
    const { agent, text, metadata, taskId, contextId, traceId, stream } = input
    const message = { parts: createMessageParts(input), metadata, taskId, contextId }
    reportProgress('Sending the message.')
    const result = await sendTurn(getHost, {
      agent,
      ...toConnection(input),
      message,
      mode: getSendMode({ stream }),
      title: text?.trim() || agent,
      traceId,
      signal,
      progressListener: {
        onStatus: (state) => reportProgress(`The task is ${state}.`),
        onText: ({ length }) => reportProgress(`Received ${length} characters.`),
        onFinding: () => {},
      },
    })
    const approvalParts = getPendingConfirmations(result.task).map((request) => createDecisionPart(request, true))
    return {
      traceId: result.traceId,
      ...toTaskResultJson(result),
      approvalParts: approvalParts.length > 0 ? approvalParts : undefined,
    }
  },
})

const checkAgentTool = defineTool({
  name: 'check_agent',
  description: 'Tests whether an A2A agent does what its card claims. It sends up to two real messages.',
  inputSchema: z.strictObject({
    agent: agentSchema,
    text: z.string().min(1).optional().describe('The message to send. The default is the card’s first example'),
    timeoutSeconds: z.int().min(1).max(99_999).optional().describe('How long a task may run. The default is 60'),
    ...connectionShape,
  }),
  annotations: { readOnlyHint: false, openWorldHint: true },
  async execute(input, { getHost, signal, reportProgress }) {
    const { agent, text, timeoutSeconds } = input
    const report = await runChecks(getHost, {
      agent,
      ...toConnection(input),
      text,
      timeoutSeconds,
      signal,
      onCheck: ({ title, result }) => reportProgress(`${title.en}: ${result}`),
    })
    return toCheckReportJson(report)
  },
})

export const agentTools = [readCardTool, sendMessageTool, checkAgentTool]
