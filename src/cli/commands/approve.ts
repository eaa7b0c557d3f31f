import { isatty } from 'node:tty'
import type { Command } from 'commander'
import type { PendingApproval } from '../actions/approve-agent'
import { createInputError } from '../actions/shared/input-error'
import { runCommand, type OutputOptions } from '../terminal/run-command'

interface ApproveCommandOptions extends OutputOptions {
  code?: string
}

export function registerCommand(program: Command): void {
  program
    .command('approve')
    .description('review and approve the commands, files and servers of an imported agent')
    .argument('<agent>', 'the agent’s id')
    .option('--code <code>', 'approve without a prompt, with the code that was printed below the list')
    .option('--json', 'print one JSON value')
    .action(runApproveCommand)
}

async function formatPermissions({ id, permissions }: PendingApproval): Promise<string> {
  const { describePermission } = await import('../../core/host-api/permissions')
  const lines = permissions.flatMap(describePermission).map(({ label, value }) => `  ${label.en}: ${value}`)
  return [`The agent “${id}” asks to do this with your user account:`, ...lines].join('\n')
}

async function confirmApproval(approval: PendingApproval, { code, json }: ApproveCommandOptions): Promise<boolean> {
  if (code === approval.code) return true
  if (code !== undefined)
    throw createInputError(`The code ${code} is not that of the agent’s current list. Run the command without --code.`)
  if (json || !isatty(0)) return false
  const { promptForLine } = await import('../terminal/prompt')
  const question = `${await formatPermissions(approval)}\nApprove? [y/N]`
  return /^y(?:es)?$/i.test((await promptForLine(question, new AbortController().signal))?.trim() ?? '')
}

async function runApproveCommand(name: string, options: ApproveCommandOptions): Promise<void> {
  const { getPendingApproval } = await import('../actions/approve-agent')
  await runCommand(options, async (getHost) => {
    const approval = await getPendingApproval(getHost, name)
    const { id, permissions, code } = approval
    if (permissions.length === 0 || (await confirmApproval(approval, options))) {
      await approval.approve()
      return { json: { id, approved: true, permissions }, text: `“${id}” is approved.`, outcome: 'completed' }
    }
    const text = `${await formatPermissions(approval)}\nNothing was approved. To approve this list, add --code ${code}`
    return { json: { id, approved: false, permissions, code }, text, outcome: 'waiting' }
  })
}
