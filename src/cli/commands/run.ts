import { Option, type Command } from 'commander'
import { formatAnswer } from '../terminal/answer'
import {
  addAuthenticationOptions,
  toAuthenticationParams,
  type AuthenticationOptions,
} from '../terminal/authentication-options'
import { addAttachmentOptions, type AttachmentOptions } from '../terminal/message-options'
import { collectValues } from '../terminal/options'
import { formatFinding, printAuthorizationRequest, printProgress } from '../terminal/output'
import { getTaskOutcome, runCommand, type OutputOptions } from '../terminal/run-command'
import { addTraceFileOptions, toTraceCopyOptions, type TraceFileOptions } from '../terminal/trace-file'
import { createInterruptSignal } from '../terminal/signals'

interface RunCommandOptions extends OutputOptions, TraceFileOptions, AttachmentOptions, AuthenticationOptions {
  input?: string
  authNode?: string[]
}

export function registerCommand(program: Command): void {
  const command = program
    .command('run')
    .description('run a flow, by name or file')
    .argument('<flow>', 'a flow’s name, such as research-and-write, or a flow file')
    .option('--input <text>', 'the text of the flow’s input')
  addAttachmentOptions(command)
  addAuthenticationOptions(command)
  command.addOption(
    new Option('--auth-node <id>', 'the node whose agent gets the sign-in or the certificate; may be repeated')
      .argParser(collectValues)
      .helpGroup('Authentication:'),
  )
  addTraceFileOptions(command).option('--json', 'print one JSON value').action(runFlowCommand)
}

async function runFlowCommand(flow: string, options: RunCommandOptions): Promise<void> {
  const [{ runFlow, toRunFlowJson }, { promptForLine }, { readMessageParts }, { formatToolLine }] = await Promise.all([
    import('../actions/run-flow'),
    import('../terminal/prompt'),
    import('../actions/shared/message-parts'),
    import('../terminal/tool-output'),
  ])
  const attachments = await readMessageParts({
    dataTexts: options.data,
    partTexts: options.part,
    filePaths: options.file,
  })
  await runCommand(options, async (getHost) => {
    const signal = createInterruptSignal()
    const result = await runFlow(getHost, {
      flow,
      input: options.input ?? '',
      attachments,
      ...toAuthenticationParams(options),
      authNodeIds: options.authNode,
      traceCopy: toTraceCopyOptions(options),
      signal,
      onStep: ({ node, state }) => printProgress(`${node}: ${state}`),
      onReasoning: (node, reasoning) => printProgress(`${node}: reasoning: ${reasoning.trim()}`),
      onToolPart: (node, toolPart) => printProgress(`${node}: ${formatToolLine(toolPart)}`),
      onFinding: printAuthorizationRequest,
      askQuestion: process.stdin.isTTY ? (question) => promptForLine(question, signal) : undefined,
    })
    for (const finding of result.findings)
      if (finding.severity !== 'info' && finding.text.en !== result.error) printProgress(formatFinding(finding))
    if (result.error) printProgress(result.error)
    return { json: toRunFlowJson(result), text: formatAnswer(result).text, outcome: getTaskOutcome(result.run.state) }
  })
}
