import { Option, type Command } from 'commander'
import { formatPrintableJson } from '../../core/common/control-characters'
import { parseJson } from '../../core/common/json'
import { getPartsText, type Part } from '../../core/protocol/model'
import type { SendMessageParams, SendMessageResult } from '../actions/send-message'
import { createInputError } from '../actions/shared/input-error'
import {
  addAttachmentOptions,
  addConversationOptions,
  addSaveOption,
  getSendMode,
  type SaveOptions,
} from '../terminal/message-options'
import { addConnectionOptions, collectValues, toAgentConnection, type ConnectionOptions } from '../terminal/options'
import { printAuthorizationRequest, printProgress } from '../terminal/output'
import type { RequestOptions } from '../terminal/request-options'
import { runCommand } from '../terminal/run-command'
import { createInterruptSignal } from '../terminal/signals'

/** The first 80 code points, so that the title does not end in half of a surrogate pair. */
const TITLE_PATTERN = /^.{1,80}/su

const EMPTY_STREAM_HINT =
  'Baton did not send the message again, because the agent may have acted on it. If the agent cannot stream, use --no-stream.'

const HOSTED_WAIT_NOTICE =
  'This agent runs inside the command and would stop with it, so --no-wait waits for the task. To leave a task running, start baton agent and give its URL.'

/** The options that build the request, and so conflict with a request that is given whole. */
const REQUEST_OPTION_NAMES = [
  'file',
  'data',
  'part',
  'task',
  'context',
  'reference',
  'metadata',
  'requestMetadata',
  'push',
  'wait',
]

interface SendCommandOptions extends ConnectionOptions, RequestOptions, SaveOptions {
  push?: boolean
  rawRequest?: string
  printRequest?: boolean
}

export function registerCommand(program: Command): void {
  const command = program
    .command('send')
    .description('send one message to an agent, and wait for the result')
    .argument('<agent>', 'a hosted agent’s id, a URL, or a card file')
    .argument('[text]', 'the message; - reads it from standard input')
  addAttachmentOptions(command)
  addConversationOptions(command)
    .option('--reference <id>', 'refer to an earlier task; may be repeated', collectValues)
    .option('--request-metadata <json>', 'set the request’s metadata to this JSON object')
    .option('--push', 'also request push notifications, to a receiver on loopback')
    .addOption(new Option('--no-wait', 'print the task’s id as soon as it has one').conflicts(['push', 'save']))
    .addOption(
      new Option('--request-payload <file>', 'send this SendMessageRequest: a file, JSON or -').conflicts(
        REQUEST_OPTION_NAMES,
      ),
    )
    .addOption(
      new Option('--print-request', 'print the request’s body, and do not send it').conflicts(['push', 'save']),
    )
    .addOption(
      new Option('--raw-request <file>', 'send this body as written: a file, JSON or -').conflicts([
        ...REQUEST_OPTION_NAMES,
        'requestPayload',
        'printRequest',
        'save',
      ]),
    )
  addSaveOption(command)
  addConnectionOptions(command).action(runSendCommand)
}

async function runSendCommand(
  agent: string,
  textArgument: string | undefined,
  options: SendCommandOptions,
): Promise<void> {
  if (textArgument !== undefined && (options.requestPayload ?? options.rawRequest) !== undefined)
    throw createInputError('The text cannot be used with --request-payload or --raw-request, which hold the message.')
  const { readJsonSource, readSendRequest } = await import('../terminal/request-options')
  if (options.rawRequest !== undefined) return runRawRequest(agent, await readJsonSource(options.rawRequest), options)

  const { tenant, ...request } = await readSendRequest(textArgument, options)
  if (request.returnImmediately && options.stream)
    throw createInputError('--no-wait, or returnImmediately in a payload, cannot be used with --stream.')
  const params = {
    ...toAgentConnection(agent, { tenant, ...options }),
    ...request,
    traceTitle: createTraceTitle(request.message.parts),
    mode: getSendMode(options),
  }
  if (options.printRequest) return printRequestBody(params, options)
  return sendAndPrintTask(params, options, textArgument === '-' || options.requestPayload === '-')
}

async function printRequestBody(params: SendMessageParams, options: SendCommandOptions): Promise<void> {
  const { buildRequestBody } = await import('../actions/raw-request')
  await runCommand(options, async (getHost) => {
    const json = parseJson(await buildRequestBody(getHost, { ...params, signal: createInterruptSignal() }))
    return { json, text: formatPrintableJson(json, 2), outcome: 'completed' }
  })
}

async function runRawRequest(agent: string, body: string, options: SendCommandOptions): Promise<void> {
  const [{ sendRawRequest }, { createTaskPrinter }, { toTaskOutput }] = await Promise.all([
    import('../actions/raw-request'),
    import('../terminal/task-printer'),
    import('../terminal/task-output'),
  ])
  await runCommand(options, async (getHost) => {
    const params = { ...toAgentConnection(agent, options), body, mode: getSendMode(options) }
    const result = await sendRawRequest(getHost, { ...params, signal: createInterruptSignal() })
    if ('responseBody' in result) return { json: result, text: result.responseBody, outcome: 'completed' }
    const taskPrinter = options.json ? undefined : createTaskPrinter()
    taskPrinter?.onSettled?.(result.task)
    taskPrinter?.printSummary(result)
    return toTaskOutput(result)
  })
}

async function sendAndPrintTask(
  params: SendMessageParams,
  options: SendCommandOptions,
  hasReadStdin: boolean,
): Promise<void> {
  const [{ sendMessage }, { createTaskPrinter }, { toTaskOutput }, { promptForConfirmation }] = await Promise.all([
    import('../actions/send-message'),
    import('../terminal/task-printer'),
    import('../terminal/task-output'),
    import('../terminal/tool-output'),
  ])
  const waitsForResult = !params.returnImmediately
  await runCommand(options, async (getHost) => {
    const taskPrinter = options.json ? undefined : createTaskPrinter()
    const signal = createInterruptSignal()
    const canPrompt = process.stderr.isTTY && process.stdin.isTTY && !hasReadStdin && waitsForResult
    const sendResult = await sendMessage(getHost, {
      ...params,
      usePush: options.push,
      outputDirectory: options.save,
      signal,
      progressListener: taskPrinter && waitsForResult ? taskPrinter : { onFinding: printAuthorizationRequest },
      onHostedWait: () => printProgress(HOSTED_WAIT_NOTICE),
      async askConfirmation(confirmations) {
        if (!canPrompt || !taskPrinter) return undefined
        taskPrinter.startTurn()
        return promptForConfirmation(confirmations, signal)
      },
    })
    const result = addEmptyStreamHint(sendResult)
    const printedTaskId = waitsForResult || result.isMessageReply ? undefined : result.task.id
    if (!waitsForResult && !printedTaskId) taskPrinter?.onSettled?.(result.task)
    taskPrinter?.printSummary(result)
    return { ...toTaskOutput(result, { acceptsRunning: !waitsForResult }), text: printedTaskId ?? '' }
  })
}

const createTraceTitle = (parts: Part[]): string | undefined => TITLE_PATTERN.exec(getPartsText(parts).trim())?.[0]

function addEmptyStreamHint(result: SendMessageResult): SendMessageResult {
  const { task, hasEmptyStream } = result
  if (!hasEmptyStream || !task.problem) return result
  const problem = { ...task.problem, en: `${task.problem.en} ${EMPTY_STREAM_HINT}` }
  return { ...result, task: { ...task, problem } }
}
